"""Lays the weights over the image."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

from attnfig.diagrams.overlay.blending import laid_over
from attnfig.diagrams.overlay.resolve import Content
from attnfig.layout.context import Context
from attnfig.layout.elements.cells import Cells
from attnfig.layout.elements.nodes import lined, painted
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.guides.color_bar import ColorBar
from attnfig.layout.guides.legend import Legend
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.palette import shades_of
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.layout.signs import sign_remark
from attnfig.scene import Box, Picture, Shape
from attnfig.scene.geometry import OUTWARD
from attnfig.scene.images import as_jpeg, as_png
from attnfig.text.label import parse_label

_SIDE, _NARROWEST, _WIDEST, _GAP = 150.0, 20.0, 420.0, 6.0
_MOST_ACROSS = 5
_PIXELS_TO_A_POINT = 5
_ENLARGED_TO = 672
"""The longer side of a small image, in pixels. More would only smooth the weights further."""


class OverlayElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        spec, image, maps, names, patch, scale, remarks = self.content
        theme, scale, shape = context.theme, context.shared_scale or scale, next(iter(maps.values())).shape
        aspect = image.height / image.width
        n_columns = _n_columns(len(maps), bool(spec.image and spec.show_image))
        across = n_columns + bool(spec.image and spec.show_image)
        usual_side = min(_SIDE, _WIDEST / across) / max(1, aspect)
        widest = usual_side if context.room == math.inf else context.width_to_fill / across
        image = image.convert("L").convert("RGB") if theme.is_gray else image
        size = _size_in_pixels(image, shape, max(widest, _NARROWEST) / context.in_units(1))
        pixels = image.tobytes()
        under = _resized(pixels, image.size, size) if spec.image else None
        heads = [Cells.shaded(id, shades_of(values, scale), scale, context) for id, values in maps.items()]
        encode = as_jpeg if under else as_png
        overlays = [encode(laid_over(under, size, one, spec.view)) for one in heads]
        bare = None
        if spec.image and (spec.show_image or context.singles_out):
            # Its size does not follow the room, since panels share it only if it is the same in all.
            bare = _photograph(pixels, image.size, _size_in_pixels(image, shape, math.inf))
        plain = bare if spec.show_image else None
        # The query's patch is marked on the weights, so it is early only where the image stands in for them.
        first = ["focus"] if patch is not None and not plain else []
        order = [first, [heads[0].id or "", "color-bar"]] if bare else [[heads[0].id or ""], ["color-bar"]]
        order += ([id] for id in [*maps][1:])
        is_named = len(heads) > 1 or bool(plain and not context.is_panel)
        # Among panels, the image stands as far from the first map as the maps do from each other.
        gap = context.panel_gap if context.is_panel and len(heads) == 1 else _GAP

        def drawn(side: float) -> Frame:
            one, pitch = Box(0, 0, side, side * aspect), side * aspect + gap + context.small
            boxes = [
                one.moved(n % n_columns * (side + gap), n // n_columns * pitch) for n in range(len(heads))
            ]
            frames, whole, beside = list[Frame](), Box.around(boxes), one.moved(-side - gap, 0)
            for cells, box, overlay in zip(heads, boxes, overlays, strict=True):
                frame = cells.drawn(
                    box, context, theme.rule(), colors=[Picture(box, overlay)], comment="Image"
                )
                if patch is not None:
                    frame = frame.plus(
                        _focus(Lattice.over(box, *shape).cell(*divmod(patch, shape[1])), not frames, context)
                    )
                frames.append(replace(frame, stand_in=[Picture(box, bare)] if bare and not plain else []))
            items = frames if len(frames) == 1 else [Frame(frames, "weights")]
            if plain:
                picture = Picture(beside, plain), Shape("image", beside, theme.rule())
                items.append(
                    Frame(picture, "image", lattice=Lattice.over(beside, *shape), shared_side="left")
                )
            if is_named:
                items += [_name("image", "image", beside, context)] if plain else []
                items += (
                    _name(id, name, box, context) for id, name, box in zip(maps, names, boxes, strict=True)
                )
            masked = next(filter(None, (cells.masked_entries(context) for cells in heads)), [])
            bar = ColorBar.beside(whole._replace(bottom=one.bottom), scale)
            guides = bar, Legend(masked), SmallPrint(remarks + sign_remark(scale, theme))
            axis = Box.around([whole, beside]).center.x if plain and is_named else whole.center.x
            return Frame(items, axis=axis, floor=whole.bottom, guides=guides, order=order)

        return fit_to_width(drawn, usual_side, across, context)


def _n_columns(n_heads: int, has_image: bool) -> int:
    """As few rows as keep the pictures large, and those evenly filled."""
    return math.ceil(n_heads / math.ceil(n_heads / (_MOST_ACROSS - has_image)))


def _size_in_pixels(image: Image.Image, shape: tuple[int, ...], points: float) -> tuple[int, int]:
    """Sharp in print at a width of so many points, and with a whole number of pixels to a patch."""
    scale = min(_PIXELS_TO_A_POINT * points / image.width, max(1, _ENLARGED_TO / max(image.size)))
    width, height = (math.ceil(side * scale / n) * n for side, n in zip(image.size, shape[::-1], strict=True))
    return width, height


def _focus(patch: Box, is_first: bool, context: Context) -> Frame:
    style = painted(context.theme.highlight(0), "focus", context)
    return Frame(lined(Shape("focus" if is_first else None, patch, style, body="trim"), context), "focus")


def _name(id: str, text: str, box: Box, context: Context) -> Frame:
    name = context.paragraph(parse_label(text[0].upper() + text[1:]), size=context.small)
    return Frame([name.beside(box, OUTWARD["top"], 2, context.theme.ink)], after=[id])


@lru_cache(4)
def _resized(pixels: bytes, own_size: tuple[int, int], size: tuple[int, int]) -> Image.Image:
    """This and the next are remembered, since each panel asks for them in each attempt at a layout."""
    return Image.frombytes("RGB", own_size, pixels).resize(size, Image.Resampling.BICUBIC)


@lru_cache(4)
def _photograph(pixels: bytes, own_size: tuple[int, int], size: tuple[int, int]) -> bytes:
    return as_jpeg(_resized(pixels, own_size, size))
