"""Lays the weights over the image."""

from __future__ import annotations

import io
import math
from dataclasses import replace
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
from attnfig.text.label import parse_label

_SIDE, _GAP = 150.0, 6.0
_LEAST_PIXELS = 672


class OverlayElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        spec, image, values, patch, scale, remarks = self.content
        theme, (n_rows, n_columns), scale = context.theme, values.shape, context.shared_scale or scale
        image = image.convert("L").convert("RGB") if theme.is_gray else image
        cells = Cells.shaded("weights", shades_of(values, scale), scale, context)
        aspect = image.height / image.width
        width, height = (
            math.ceil(max(side, _LEAST_PIXELS * side / max(image.size)) / n) * n
            for side, n in zip(image.size, (n_columns, n_rows), strict=True)
        )
        image = image.resize((width, height), Image.Resampling.BICUBIC)
        overlay = _png(laid_over(image if spec.image else None, (width, height), cells, spec.view))
        shows_bare = spec.image and (spec.show_image or context.singles_out)
        bare = _png(image) if shows_bare else None
        plain = bare if spec.show_image else None
        # The query's patch is marked on the weights, so it is early only where the image stands in for them.
        first = ["focus"] if patch is not None and not plain else []
        order = [first, ["weights", "color-bar"]] if bare else [["weights"], ["color-bar"]]

        # Among panels, the image stands as far from the first map as the maps do from each other.
        gap = context.panel_gap if context.is_panel else _GAP

        def drawn(side: float) -> Frame:
            box = Box(0, 0, side, side * aspect)
            frame = cells.drawn(box, context, theme.rule(), colors=[Picture(box, overlay)], comment="Image")
            lattice, beside = Lattice.over(box, n_rows, n_columns), box.moved(-side - gap, 0)
            if patch is not None:
                style = painted(theme.highlight(0), "focus", context)
                focus = Shape("focus", lattice.cell(*divmod(patch, n_columns)), style, body="trim")
                frame = frame.plus(Frame(lined(focus, context), "focus"))
            items = [replace(frame, stand_in=[Picture(box, bare)] if bare and not plain else [])]
            if plain:
                picture = Picture(beside, plain), Shape("image", beside, theme.rule())
                patches = Lattice.over(beside, n_rows, n_columns)
                items.append(Frame(picture, "image", lattice=patches, shared_side="left"))
            if plain and not context.is_panel:
                items += _name("image", "Image", beside, context), _name("weights", "Attention", box, context)
            small_print = SmallPrint(remarks + sign_remark(scale, theme))
            guides = ColorBar.beside(box, scale), Legend(cells.masked_entries(context)), small_print
            axis = -gap / 2 if plain and not context.is_panel else box.center.x
            return Frame(items, axis=axis, floor=box.bottom, guides=guides, order=order)

        return fit_to_width(drawn, _SIDE / max(1, aspect), 1 + bool(plain), context)


def _name(id: str, text: str, box: Box, context: Context) -> Frame:
    name = context.paragraph(parse_label(text), size=context.small)
    return Frame([name.beside(box, OUTWARD["top"], 2, context.theme.ink)], after=[id])


def _png(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()
