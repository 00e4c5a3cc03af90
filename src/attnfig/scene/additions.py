"""The author's own source, which is drawn after a scene."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from attnfig.scene.geometry import Box
from attnfig.scene.primitives import Addition, Path, Scene, Shape, Style, leaves

_UNSEEN = Style("unseen")


def with_additions(
    scenes: list[Scene],
    sources: Mapping[str, str | None],
    members: Mapping[str, list[str]],
    in_every_frame: bool,
) -> list[Scene]:
    """The finished figure and its frames. A frame that hides the additions still has their room."""
    finished = scenes[0]
    places = tuple(_places(finished, members))
    return [
        scene._replace(
            additions=tuple(
                Addition(language, source, places, in_every_frame or number in (0, len(scenes) - 1))
                for language, source in sources.items()
                if source and source.strip()
            )
        )
        for number, scene in enumerate(scenes)
    ]


def _places(scene: Scene, members: Mapping[str, list[str]]) -> Iterable[Shape]:
    """A shape for every id. That of a group is the box round its members and their labels."""
    parts = list(leaves(scene.items))
    shapes = {part.id: part for part in parts if isinstance(part, Shape) and part.id}
    yield from shapes.values()
    owned: dict[str, list[Box]] = {id: [shape.box] for id, shape in shapes.items()}
    for part in parts:
        if part.owner and not (isinstance(part, Path) and part.net):
            owned.setdefault(part.owner, []).append(part.box)
    for id, names in members.items():
        boxes = [box for name in names or [id] for box in owned.get(name, ())]
        if boxes and id not in shapes:
            yield Shape(id, Box.around(boxes), _UNSEEN)
