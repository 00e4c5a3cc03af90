"""`emphasize`: the named parts keep their color and gain weight, and the rest turns gray."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace

from attnfig.layout.frame import Frame, is_public, wires_in
from attnfig.layout.passes.parts import share_cells
from attnfig.layout.text_colors import in_one_color
from attnfig.scene import (
    Color,
    Grid,
    Item,
    Leaf,
    Path,
    Picture,
    Shape,
    Strokes,
    Style,
    Text,
    leaves,
    named_shapes,
)
from attnfig.themes import Theme
from attnfig.themes.color import gray, mix

_HEAVIER = 1.6


class Backdrop(Grid):
    """Cells whose colors are not needed to read them, so that they can fade like any fill."""

    __slots__ = ()


class Rules(Strokes):
    """Lines between cells, which are faint already."""

    __slots__ = ()


def emphasize(figure: Frame, ids: Collection[str], theme: Theme) -> Frame:
    return _Emphasis(figure, set(ids), theme).frame(figure, None, False)


def _has_colors(frame: Frame) -> bool:
    return any(isinstance(item, Grid | Picture) and not isinstance(item, Backdrop) for item in frame.items)


class _Emphasis:
    def __init__(self, figure: Frame, named: set[str], theme: Theme) -> None:
        self.named, self.theme, self.shapes = named, theme, named_shapes([figure])
        self.neutral = {theme.block(paint) for paint in ("block", "norm", "scale", "mask", "layer")}
        frames = list(figure.frames())
        self.kept = {
            inner.id for frame in frames if frame.id in named for inner in frame.frames() if inner.id
        }
        self.kept_blocks = [frame.id for frame in frames if frame.id and frame.is_block and frame.id in named]
        # A joint is as bright as the wires that meet in it, and a fan is bright or faded as a whole.
        wires = wires_in([figure])
        self.nets = {wire.net for wire in wires if wire.start in self.kept or wire.end in self.kept}
        self.nets |= {
            wire.net for wire in wires_in(frame for frame in frames if frame.id in named and frame.is_wire)
        }
        self.joints = {point for w in wires if w.net in self.nets for point in (w.points[0], w.points[-1])}
        self.lit = self.kept | {frame.id for frame in frames if frame.id and self._holds_named(frame)}
        # A bar always has the colors of its cells, so each keeps them for the other's sake.
        lit = [frame for frame in frames if frame.scale and frame.id in self.lit]
        self.lit_scales = {frame.scale for frame in lit}
        self.scales_of_kept_bars = {frame.scale for frame in lit if _is_bar(frame)}
        self.on_colors = {frame.id for frame in frames if _has_colors(frame) and not _is_bar(frame)}

    def _holds_named(self, frame: Frame) -> bool:
        """A matrix keeps its colors for a highlight or a head in it. Named cells have their own."""
        inner = (item for item in frame.items if isinstance(item, Frame) and not item.is_block)
        return any(part.id in self.named for one in inner for part in one.frames())

    def frame(self, frame: Frame, owner: str | None, is_kept: bool) -> Frame:
        """`owner` is the part that the frame lies in, or else the one that it is about."""
        is_attendant = bool(frame.after) and not is_public(frame.id)
        owner = frame.id or (frame.after[0] if frame.after else owner)
        is_kept = is_kept or frame.id in self.kept or (is_attendant and bool(self.kept & set(frame.after)))
        scales = self.lit_scales if _is_bar(frame) else self.scales_of_kept_bars
        is_lit = (
            is_kept
            or ((bool(frame.lattice) or is_attendant) and owner in self.lit and not frame.is_block)
            or frame.scale in scales
        )
        # A block with no color of its own takes the accent, or it would look like the gray ones.
        shape = self.shapes.get(frame.id or "")
        is_accent = is_kept and shape is not None and shape.style in self.neutral
        # A block's own copy of the colors would lie in gray over those of a kept block that it crosses.
        is_across = (
            frame.is_block and not is_kept and any(share_cells(frame.id or "", id) for id in self.kept_blocks)
        )
        items: list[Item] = []
        for item in frame.items:
            if is_across and isinstance(item, Grid | Picture):
                continue
            if isinstance(item, Frame):
                items.append(self.frame(item, owner, is_kept))
            elif (
                isinstance(item, Shape)
                and is_kept
                and item.body != "joint"
                and not (is_attendant and _is_dot(item))
            ):
                items.append(self._stressed(item, is_accent))
            elif isinstance(item, Path) and is_kept and (item.closed or frame.is_wire) and item.style.stroke:
                items.append(
                    item._replace(
                        style=item.style._replace(
                            name=f"stressed-{item.style.name}", width=item.style.width * _HEAVIER
                        )
                    )
                )
            elif isinstance(item, Strokes) and frame.after and not frame.id:
                # A sample in a legend also explains the lines that stay.
                items.append(item)
            else:
                items += (self._leaf(leaf, owner, is_kept, is_lit) for leaf in leaves([item]))
        return replace(
            frame, items=items, paint="accent" if is_accent else frame.paint if is_kept else "block"
        )

    def _stressed(self, shape: Shape, is_accent: bool) -> Shape:
        style = self.theme.block("accent") if is_accent else shape.style
        if style.stroke:
            return shape._replace(
                style=style._replace(name=f"stressed-{style.name}", width=style.width * _HEAVIER)
            )
        # A cell or a token has no outline of its own.
        return (
            shape._replace(style=self.theme.highlight(0))
            if shape.body in ("trim", "mark") and shape.id in self.named
            else shape
        )

    def _leaf(self, leaf: Leaf, owner: str | None, is_kept: bool, is_lit: bool) -> Leaf:
        theme = self.theme
        if isinstance(leaf, Text):
            # Text on colors keeps its contrast in any case, and so does what belongs to no shape.
            stays = is_kept or owner in self.on_colors or owner not in self.shapes
            return leaf if stays else in_one_color(leaf, theme.muted)
        if isinstance(leaf, Path):
            is_bright = leaf.net in self.nets if leaf.net else is_kept
            return (
                leaf
                if is_bright
                else leaf._replace(style=self._faded(leaf.style, "wire" if leaf.net else "sign"))
            )
        if isinstance(leaf, Shape):
            return self._faded_shape(leaf, owner)
        if is_lit or owner is None:
            return leaf
        if isinstance(leaf, Grid):
            share = 0.2 if isinstance(leaf, Backdrop) else 1
            return leaf._replace(
                palette=tuple(mix(theme.fill("faded").hex, gray(hex), share) for hex in leaf.palette)
            )
        if isinstance(leaf, Picture):
            return _in_gray(leaf)
        if isinstance(leaf, Rules):
            return leaf._replace(style=self._faded(leaf.style, "rules"), opacity=max(leaf.opacity, 0.5))
        return leaf._replace(style=self._faded(leaf.style, "strokes"))

    def _faded_shape(self, shape: Shape, owner: str | None) -> Shape:
        style = shape.style
        if shape.body == "joint" and any(math.dist(shape.box.center, point) < 0.1 for point in self.joints):
            return shape
        if _is_dot(shape):
            return shape._replace(style=Style("faded-dot", self.theme.edge("faded")))
        if owner is None or shape.body == "joint":
            return shape
        if style.fill and not style.stroke:
            # A fill with no outline stands for a value, so it keeps its lightness.
            return shape._replace(
                style=style._replace(fill=Color(f"gray-{style.fill.name}", gray(style.fill.hex)))
            )
        style = self._faded(style, "frame" if shape.body == "frame" else "block") if style.stroke else style
        return shape._replace(style=style, label=shape.label and in_one_color(shape.label, self.theme.muted))

    def _faded(self, style: Style, name: str) -> Style:
        theme = self.theme
        if style.stroke == theme.background:
            # A halo only parts a thing from what is behind it, and the fill within it is all the ink.
            return (
                style._replace(name=f"faded-{style.name}", fill=theme.edge("faded")) if style.fill else style
            )
        fill = style.fill and (theme.background if name == "frame" else theme.fill("faded"))
        return style._replace(name=f"faded-{name}", fill=fill, stroke=style.stroke and theme.edge("faded"))


def _is_dot(shape: Shape) -> bool:
    return shape.outline == "circle" and not (shape.id or shape.style.stroke)


def _is_bar(frame: Frame) -> bool:
    return bool(frame.scale) and _has_colors(frame) and not frame.lattice


def _in_gray(picture: Picture) -> Picture:
    from attnfig.scene.images import as_jpeg, as_png, decoded

    encode = as_png if picture.format == "png" else as_jpeg
    return picture._replace(file=encode(decoded(picture.file).convert("L").convert("RGB")))
