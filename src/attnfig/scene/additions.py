"""The author's own source, which is drawn after a scene."""

from __future__ import annotations

from collections.abc import Mapping

from attnfig.scene.geometry import Box
from attnfig.scene.primitives import Addition, Path, Scene, Shape, Style, named_shapes, owned

_UNSEEN = Style("unseen")


def with_additions(
    scenes: list[Scene], sources: Mapping[str, str | None], in_every_frame: bool
) -> list[Scene]:
    """The finished figure and its frames. A frame that hides the additions still has their room."""
    finished = _places(scenes[0])
    added = []
    for number, scene in enumerate(scenes):
        # The parts of a sweep may move from frame to frame.
        places = tuple((finished | _places(scene) if in_every_frame else finished).values())
        shown = in_every_frame or number in (0, len(scenes) - 1)
        given = ((language, source) for language, source in sources.items() if source and source.strip())
        added.append(scene._replace(additions=tuple(Addition(*text, places, shown) for text in given)))
    return added


def _places(scene: Scene) -> dict[str, Shape]:
    """A shape for every id. That of a group is the box round its shapes and their labels, or its own ink."""
    shapes = named_shapes(scene.items)
    boxes: dict[str, list[Box]] = {}
    for leaf, owners in owned(scene.items):
        if owners and not (isinstance(leaf, Path) and leaf.net):
            for id in owners if owners[0] in shapes else owners[:1]:
                boxes.setdefault(id, []).append(leaf.box)
    return {id: Shape(id, Box.around(boxes[id]), _UNSEEN) for id in boxes if " " not in id} | shapes
