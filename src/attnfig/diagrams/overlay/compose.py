"""Lays the weights over the image."""

from __future__ import annotations

import io
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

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

_SIDE, _GAP = 150.0, 6.0
_COVER, _CONTOURS = 0.88, 0.55
"""The image shows mostly as contours, so that its own darkness is not read as weight."""
_LEAST_PIXELS = 672


class OverlayElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        spec, image, values, patch, scale, remarks = self.content
        theme, (n_rows, n_columns), scale = context.theme, values.shape, context.shared_scale or scale
        image = image.convert("L").convert("RGB") if theme.is_gray else image
        cells = Cells.shaded("weights", shades_of(values, scale), scale, context)
        colors = np.array([list(bytes.fromhex(color[1:])) for color in cells.palette], np.uint8)
        width, height = (
            math.ceil(max(side, _LEAST_PIXELS * side / max(image.size)) / n) * n
            for side, n in zip(image.size, (n_columns, n_rows), strict=True)
        )
        patches = Image.fromarray(colors[cells.shades]).resize((width, height), Image.Resampling.NEAREST)
        overlay = _png(_laid_over(image, patches, theme.ink.hex) if spec.image else patches)
        shows_bare = spec.image and (spec.show_image or context.singles_out)
        bare = _png(image.resize(patches.size)) if shows_bare else None
        plain = bare if spec.show_image else None
        # The query's patch is marked on the weights, so it is early only where the image stands in for them.
        first = ["focus"] if patch is not None and not plain else []
        order = [first, ["weights", "color-bar"]] if bare else [["weights"], ["color-bar"]]

        def drawn(side: float) -> Frame:
            box = Box(0, 0, side, side * image.height / image.width)
            frame = cells.drawn(box, context, theme.rule(), colors=[Picture(box, overlay)], comment="Image")
            lattice, beside = Lattice.over(box, n_rows, n_columns), box.moved(-side - _GAP, 0)
            if patch is not None:
                style = painted(theme.highlight(0), "focus", context)
                focus = Shape("focus", lattice.cell(*divmod(patch, n_columns)), style, body="trim")
                frame = frame.plus(Frame(lined(focus, context), "focus"))
            items = [replace(frame, stand_in=[Picture(box, bare)] if bare and not plain else [])]
            if plain:
                picture = Picture(beside, plain), Shape("image", beside, theme.rule())
                items.append(Frame(picture, "image", lattice=Lattice.over(beside, n_rows, n_columns)))
            small_print = SmallPrint(remarks + sign_remark(scale, theme))
            guides = ColorBar.beside(box, scale), Legend(cells.masked_entries(context)), small_print
            axis = -_GAP / 2 if plain else box.center.x
            return Frame(items, axis=axis, floor=box.bottom, guides=guides, order=order)

        return fit_to_width(drawn, _SIDE * image.width / max(image.size), 1 + bool(plain), context)


def _laid_over(image: Image.Image, patches: Image.Image, ink: str) -> Image.Image:
    gray = image.convert("L").resize(patches.size, Image.Resampling.BICUBIC)
    slopes = np.hypot(*np.gradient(np.asarray(gray.filter(ImageFilter.GaussianBlur(1)), float)))
    strength = np.clip(slopes / max(4, float(np.percentile(slopes, 97))), 0, 1) * _CONTOURS
    blended = Image.blend(gray.convert("RGB"), patches, _COVER)
    contours = Image.fromarray((strength * 255).astype(np.uint8))
    return Image.composite(Image.new("RGB", patches.size, ink), blended, contours)


def _png(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()
