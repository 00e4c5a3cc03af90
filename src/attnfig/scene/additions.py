"""The author's own source, which is drawn after a scene."""

from __future__ import annotations

from collections.abc import Mapping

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
    finished = _places(scenes[0], members)
    added = []
    for number, scene in enumerate(scenes):
        # The parts of a sweep may move from frame to frame.
        places = tuple((finished | _places(scene, members) if in_every_frame else finished).values())
        shown = in_every_frame or number in (0, len(scenes) - 1)
        given = ((language, source) for language, source in sources.items() if source and source.strip())
        added.append(scene._replace(additions=tuple(Addition(*text, places, shown) for text in given)))
    return added


def _places(scene: Scene, members: Mapping[str, list[str]]) -> dict[str, Shape]:
    """A shape for every id. That of a group is the box round its members and their labels."""
    parts = list(leaves(scene.items))
    shapes = {part.id: part for part in parts if isinstance(part, Shape) and part.id}
    owned: dict[str, list[Box]] = {id: [shape.box] for id, shape in shapes.items()}
    for part in parts:
        if part.owner and not (isinstance(part, Path) and part.net):
            owned.setdefault(part.owner, []).append(part.box)
    for id, names in members.items():
        boxes = [box for name in names or [id] for box in owned.get(name, ())]
        if boxes and id not in shapes:
            shapes[id] = Shape(id, Box.around(boxes), _UNSEEN)
    return shapes
