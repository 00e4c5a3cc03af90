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
from attnfig.diagrams.weights.maps import prepare
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report
from attnfig.layout import colorbar
from attnfig.layout.context import Context, Drawing
from attnfig.layout.matrix.marks import lining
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
    for key in ("drop", "crop", "merge", "mask"):
        if key in spec.model_fields_set:
            raise Problem(
                f'an overlay takes no "{key}"', spec.place(key), "prefix_tokens leaves out the first tokens"
            )
    maps = prepare(spec.model_copy(update={"renormalize": False}), select(spec, report), report, spec.focus)
    row = maps.maps[0].values[maps.focus or 0]
    prefix, shape = _layout(spec, len(row), report)
    values = row[prefix:].reshape(shape)
    image = read_image(*spec.image) if spec.image else Image.new("RGB", shape[::-1], "white")
    if spec.image is None:
        report.note("no image is given, so the patches are drawn alone", spec.mark, "add image: and its path")
    if not 0.8 < image.width / image.height * shape[0] / shape[1] < 1.25:
        report.note(
            "the patches are not square in this image, so it is taken to have been stretched",
            spec.place("patches"),
        )
    remarks = maps.heading(spec.index_base)
    if len(maps.queries.kept) > 1:
        remarks.append(f"The query is token {maps.focus or 0}.")
    if prefix:
        amount = f"{row[:prefix].sum():.2f}".replace("0.00", "under 0.01")
        what = "the first token" if prefix == 1 else f"the first {prefix} tokens"
        remarks.append(f"Left out: {what}, with a weight of {amount}.")
    if spec.renormalize:
        values = values / (values.sum() or 1)
        remarks.append("The weights are renormalized to sum to 1.")
    patch = (maps.focus or 0) - prefix if len(maps.queries.kept) == len(row) else -1
    return Content(
        spec, image, values, patch if patch >= 0 else None, scale_for([values], spec.color_scale), remarks
    )


def _layout(spec: Overlay, n_keys: int, report: Report) -> tuple[int, tuple[int, int]]:
    """How many tokens come before the patches, and the patches' rows and columns."""
    side = math.isqrt(max(1, n_keys - (spec.prefix_tokens or 0)))
    rows, columns = spec.patches or (side, side)
    prefix = n_keys - rows * columns if spec.prefix_tokens is None else spec.prefix_tokens
    # With neither key, more tokens than a class token and a few registers means that the grid is no square.
    plausible = spec.patches or spec.prefix_tokens is not None or prefix <= 5
    if prefix < 0 or prefix + rows * columns != n_keys or not plausible:
        given = f"{max(prefix, 0)} + {rows} × {columns}" if plausible else "a square of patches"
        hint = "give prefix_tokens, and patches: [ROWS, COLUMNS]"
        raise Problem(f"there are {n_keys} keys, not {given}", spec.place("patches"), hint)
    if spec.patches is None or spec.prefix_tokens is None:
        report.note(f"assumed prefix_tokens: {prefix} and patches: [{rows}, {columns}]", spec.place("image"))
    return prefix, (rows, columns)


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
