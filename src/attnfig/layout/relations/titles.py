"""Slides an axis title along its axis, out of the way of a wire to a token or a row behind it."""

from __future__ import annotations

from itertools import pairwise, product

from attnfig.layout.frame import Frame, extent, wires_in
from attnfig.scene import Box, Shape, Text, leaves
from attnfig.scene.primitives import polyline

_FURTHEST = 80


def with_titles_aside(figure: Frame) -> Frame:
    if not any(frame.is_axis_title for frame in figure.frames()):
        return figure
    runs = [run for wire in wires_in([figure]) for run in pairwise(polyline(wire))]

    def is_cut(box: Box) -> bool:
        return any(box.is_cut_by(*run) for run in runs)

    def aside(title: Frame) -> Frame:
        text = next(leaves([title]), None) if title.is_axis_title else None
        if not isinstance(text, Text) or not is_cut(extent([text]).grown(1)):
            return title
        others = [
            leaf.box
            for leaf in leaves([figure])
            if leaf != text and (isinstance(leaf, Text) or (isinstance(leaf, Shape) and leaf.body == "solid"))
        ]
        frames = [leaf.box for leaf in leaves([figure]) if isinstance(leaf, Shape) and leaf.body == "frame"]
        others += (Box.through(*edge).grown(0.5) for frame in frames for edge in frame.edges())
        for margin, shift in product((2.5, 0.5), sorted(range(-_FURTHEST, _FURTHEST), key=abs)):
            moved = title.moved(0, shift) if text.turned else title.moved(shift, 0)
            box = extent([moved])
            if not is_cut(box.grown(margin)) and not any(map(box.overlaps, others)):
                return moved
        return title

    return figure.rebuilt(aside)
