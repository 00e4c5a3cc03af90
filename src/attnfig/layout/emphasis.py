"""`emphasize`: the named parts keep their color and gain weight, and the rest turns gray."""

from __future__ import annotations

import math

from attnfig.layout.context import Context, Drawing
from attnfig.scene import Color, Grid, Leaf, Path, Picture, Shape, Strokes, Style, Text, leaves
from attnfig.themes.color import gray, mix

_HEAVIER = 1.6
ATTENDANT = " sign"
"""Ends the owner of a sign or a heading, which fades with a part but is not of it."""


class Backdrop(Grid):
    """Cells whose colors are not needed to read them, so that they can fade like any fill."""

    __slots__ = ()


class Rules(Strokes):
    """Lines between cells, which are faint already."""

    __slots__ = ()


def emphasized(drawing: Drawing, ids: list[str], context: Context) -> Drawing:
    theme = context.theme
    kept = {part for id in ids for part in (id, *drawing.members.get(id, ()))}
    shapes, ids_drawn = drawing.shapes(), drawing.ids()
    # A joint is as bright as the wires that meet in it, and a fan is bright or faded as a whole.
    nets = {p.net for p in drawing.paths() if p.start in kept or p.end in kept}
    joints = {point for p in drawing.paths() if p.net in nets for point in (p.points[0], p.points[-1])}
    # A matrix keeps its colors if a part of it is emphasized, and text on it keeps its contrast in any case.
    lit = kept | {shapes[id].owner for id in kept if id in shapes}
    grids = {
        part.owner
        for part in leaves(drawing.items)
        if isinstance(part, Grid) and not isinstance(part, Backdrop)
    }
    for id in shapes:
        if id not in kept:
            context.paints[id] = "block"
        elif context.paints.get(id, "block") == "block" and shapes[id].style == theme.block("block"):
            context.paints[id] = "accent"

    def faded(style: Style, name: str) -> Style:
        if style.stroke == theme.background:
            # A halo only parts a thing from what is behind it, and the fill within it is all the ink.
            fill = style.fill and theme.edge("faded")
            return style._replace(name=f"faded-{style.name}", fill=fill) if fill else style
        fill = style.fill and (theme.background if name == "frame" else theme.fill("faded"))
        return style._replace(name=f"faded-{name}", fill=fill, stroke=style.stroke and theme.edge("faded"))

    def recolored(part: Leaf) -> Leaf:
        owner = part.owner and part.owner.removesuffix(ATTENDANT)
        if isinstance(part, Text):
            stays = owner in kept or part.owner in grids or owner not in shapes
            return part if stays else part._replace(color=theme.muted)
        if isinstance(part, Path):
            bright = part.net in nets if part.net else owner in kept
            return part if bright else part._replace(style=faded(part.style, "wire" if part.net else "sign"))
        if isinstance(part, Grid):
            stays = part.owner in lit or part.owner not in shapes
            share = 0.2 if isinstance(part, Backdrop) else 1
            palette = (mix(theme.fill("faded").hex, gray(color), share) for color in part.palette)
            return part if stays else part._replace(palette=tuple(palette))
        if isinstance(part, Rules) and part.owner not in lit:
            return part._replace(style=faded(part.style, "rules"), opacity=max(part.opacity, 0.5))
        if isinstance(part, Strokes):
            stays = part.owner in lit or part.owner not in ids_drawn
            return part if stays else part._replace(style=faded(part.style, "strokes"))
        if isinstance(part, Picture):
            return part
        if (part.id or part.owner) in kept:
            return _stressed(part, context)
        if part.id is None and part.owner is None:
            bright = part.outline != "circle" or any(
                math.dist(part.box.center, point) < 0.1 for point in joints
            )
            if not bright and part.style.stroke == theme.background:
                return part._replace(style=faded(part.style, "dot"))
            return part if bright else part._replace(style=Style("faded-dot", theme.edge("faded")))
        if (fill := part.style.fill) and not part.style.stroke:
            # A fill with no outline stands for a value, so it keeps its lightness.
            return part._replace(style=part.style._replace(fill=Color(f"gray-{fill.name}", gray(fill.hex))))
        label = part.label and part.label._replace(color=theme.muted)
        style = (
            faded(part.style, "frame" if part.body == "frame" else "block")
            if part.style.stroke
            else part.style
        )
        return part._replace(style=style, label=label)

    return drawing.mapped(recolored)


def _stressed(shape: Shape, context: Context) -> Shape:
    """A block with no color of its own takes the accent, or it would look like the gray ones."""
    style = (
        context.theme.block("accent")
        if context.paints.get(shape.id or shape.owner or "") == "accent"
        else shape.style
    )
    if style.stroke is None:
        # A tile of a mosaic has no outline of its own.
        return shape._replace(style=context.theme.highlight(0)) if shape.body == "trim" else shape
    return shape._replace(style=style._replace(name=f"stressed-{style.name}", width=style.width * _HEAVIER))
