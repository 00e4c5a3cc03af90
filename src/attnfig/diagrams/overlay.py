"""`overlay`: the weights that one query gives to the patches of an image, laid over it."""

from __future__ import annotations

import io
import math
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from attnfig.compute.scale import Matrix, Scale
from attnfig.data.images import read_image
from attnfig.diagrams.tables import Table, table_of
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.left_out import amount_in
from attnfig.diagrams.weights.maps import Maps, prepare, renormalized, renormalizing_remark
from attnfig.diagrams.weights.patches import patches_of
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report
from attnfig.layout import colorbar
from attnfig.layout.context import Context, Drawing
from attnfig.layout.matrix.marks import lining
from attnfig.layout.matrix.ruling import hatching
from attnfig.layout.matrix.sizing import filling
from attnfig.layout.palette import palette_of, shades_of
from attnfig.layout.remarks import remarked
from attnfig.layout.signs import cell_dashes, sign_remark
from attnfig.models.weighted_kinds import Overlay
from attnfig.scene import Box, Group, Item, Picture, Shape

MODEL = Overlay

_SIDE, _GAP = 150.0, 6.0
_COVER, _CONTOURS = 0.88, 0.55
"""The image shows mostly as contours, so that its own darkness is not read as weight."""
_LEAST_PIXELS = 672


class Content(NamedTuple):
    spec: Overlay
    image: Image.Image
    values: Matrix
    patch: int | None
    """The query, if it is a patch itself."""
    scale: Scale
    remarks: list[str]


def resolve(spec: Overlay, report: Report) -> Content:
    for key in ("drop", "crop", "merge", "mask", "query_offset"):
        if key in spec.model_fields_set:
            hint = "prefix_tokens and patches say which keys are drawn, and focus which query"
            raise Problem(f'an overlay takes no "{key}"', spec.place(key), hint)
    maps = prepare(spec.model_copy(update={"renormalize": False}), select(spec, report), report, spec.focus)
    query = maps.focus or 0
    row = maps.maps[0].values[query]
    image = read_image(*spec.image) if spec.image else None
    grid = patches_of(spec, maps.keys, image.width / image.height if image else None, report)
    values = row[None, grid.places]
    if image is None:
        image = Image.new("RGB", (grid.columns, grid.rows), "white")
        report.note("no image is given, so the patches are drawn alone", spec.mark, "add image: and its path")
    remarks = maps.heading(spec.index_base)
    if len(maps.queries.kept) > 1:
        if spec.focus is None and not np.nan_to_num(values).any():
            hint = "add focus: and a token that comes after the image"
            raise Problem("the first token, which is the query by default, sees no patch", spec.mark, hint)
        remarks.append(f"The query is token {maps.queries.entries[query].positions[0]}.")
    remarks += _left_out(row, grid.places, maps)
    if np.isnan(values).any():
        remarks.append("Hatched patches are masked.")
    if spec.renormalize:
        values = renormalized(values, maps.has_masked_scores, spec)
        remarks.append(renormalizing_remark([values]))
    values = values.reshape(grid.rows, grid.columns)
    is_patch = len(maps.queries.kept) == len(row) and query in grid.places
    patch = query - grid.prefix if is_patch else None
    return Content(spec, image, values, patch, scale_for([values], spec.color_scale), remarks)


def _left_out(row: Matrix, patches: range, maps: Maps) -> list[str]:
    before, after = patches.start, len(row) - patches.stop
    if before and after:
        what = f"{before + after} tokens, {before} before the patches and {after} after"
    elif count := before or after:
        what = f"the {'first' if before else 'last'} {'token' if count == 1 else f'{count} tokens'}"
    else:
        return []
    is_maximum = maps.maps[0].is_maximum and before + after > 1
    amount = amount_in([np.delete(row, patches)[None]], [], maps.is_signed, is_maximum)
    return [f"Left out: {what}, {amount}."]


def tables(content: Content) -> dict[str, Table]:
    return {"weights": table_of(content.values)}


def draw(content: Content, context: Context) -> Drawing:
    spec, image, values, patch, scale, remarks = content
    theme, (n_rows, n_columns) = context.theme, values.shape
    image = image.convert("L").convert("RGB") if theme.is_gray else image
    shades = shades_of(values, scale)
    colors = np.array([list(bytes.fromhex(color[1:])) for color in palette_of(scale, theme)], np.uint8)
    size = tuple(
        math.ceil(max(side, _LEAST_PIXELS * side / max(image.size)) / n) * n
        for side, n in zip(image.size, (n_columns, n_rows), strict=True)
    )
    patches = Image.fromarray(colors[shades]).resize((size[0], size[1]), Image.Resampling.NEAREST)
    overlay = _png(_laid_over(image, patches, theme.ink.hex) if spec.image else patches)
    bare = _png(image.resize(patches.size)) if spec.image and (spec.show_image or spec.reveal) else None
    plain = bare if spec.show_image else None
    order: tuple[tuple[str, ...], ...] = (("weights",), ("color-bar",))
    if bare:
        # The query's patch is marked on the weights, so it is early only where the image stands in for them.
        order = (("focus",) if patch is not None and not plain else (), ("weights", "color-bar"))

    def drawn(side: float) -> Drawing:
        box = Box(0, 0, side, side * image.height / image.width)
        parts: list[Item] = [
            Picture(box, overlay, "weights"),
            Shape("weights", box, theme.rule(), body="frame"),
            *(hatching(box, np.isnan(values), context, "weights") if np.isnan(values).any() else ()),
            *cell_dashes(box, shades, scale, theme, "weights"),
        ]
        if bare and not plain:
            # The frames before the weights show the image in their place.
            parts.insert(0, Picture(box, bare, "weights#under"))
        if plain:
            beside = box.moved(-side - _GAP, 0)
            parts += [Picture(beside, plain, "image"), Shape("image", beside, theme.rule())]
        if patch is not None:
            width, height = box.width / n_columns, box.height / n_rows
            cell = Box(0, 0, width, height).moved(patch % n_columns * width, patch // n_columns * height)
            focus = Shape("focus", cell, theme.highlight(0), body="trim", owner="weights")
            parts += focus, *lining(focus, "focus", context)
        groups = [
            Group("Image", tuple(parts)),
            *([colorbar.beside(box, scale, context)] if scale.has_bar else []),
        ]
        axis = -_GAP / 2 if plain else box.center.x
        items = remarked(groups, remarks + sign_remark(scale, theme), axis, context)
        return Drawing(items, False, {}, {}, axis, box.bottom, order)

    return filling(drawn, _SIDE * image.width / max(image.size), 1 + bool(plain), context)


def _laid_over(image: Image.Image, patches: Image.Image, ink: str) -> Image.Image:
    gray = image.convert("L").resize(patches.size, Image.Resampling.BICUBIC)
    slopes = np.hypot(*np.gradient(np.asarray(gray.filter(ImageFilter.GaussianBlur(1)), float)))
    strength = np.clip(slopes / max(4, float(np.percentile(slopes, 97))), 0, 1) * _CONTOURS
    blended = Image.blend(gray.convert("RGB"), patches, _COVER)
    return Image.composite(
        Image.new("RGB", patches.size, ink), blended, Image.fromarray((strength * 255).astype(np.uint8))
    )


def _png(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()
