"""Settles the patches of an overlay, and their weights."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PIL import Image

from attnfig.compute.scale import Matrix, Scale
from attnfig.data.images import image_of
from attnfig.diagrams.overlay.model import Overlay
from attnfig.diagrams.tables import Table, table_of
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.left_out import amount_in
from attnfig.diagrams.weights.maps import Maps, distinct_names, prepare, renormalized, renormalizing_remark
from attnfig.diagrams.weights.patches import patches_of
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report
from attnfig.layout.guides.small_print import sentence
from attnfig.spec.fields import source_of

MAX_HEADS = 48


class Content(NamedTuple):
    spec: Overlay
    image: Image.Image
    maps: dict[str, Matrix]
    """The weight of each patch, by the id of its head. A single head is `weights`."""
    names: list[str]
    patch: int | None
    """The query, if it is a patch itself."""
    scale: Scale
    remarks: list[str]


def resolve(spec: Overlay, report: Report) -> Content:
    for key in ("drop", "crop", "merge", "groups", "mask", "query_offset"):
        if key in spec.model_fields_set:
            hint = "prefix_tokens and patches say which keys are drawn, and focus which query"
            raise Problem(f'an overlay takes no "{key}"', spec.location_of(key), hint)
    selection = select(spec, report, several=True)
    if (count := len(selection.layers) * len(selection.heads)) > MAX_HEADS:
        raise Problem(f"these are {count:,} heads; the limit is {MAX_HEADS}", spec.location_of("head"))
    maps = prepare(spec.model_copy(update={"renormalize": False}), selection, report, spec.focus)
    query = maps.focus or 0
    rows = np.stack([one.values[query] for one in maps.maps])
    image = image_of(source_of(spec.image), spec.location_of("image")) if spec.image else None
    grid = patches_of(spec, maps.keys, image.width / image.height if image else None, report)
    values = rows[:, grid.places]
    if image is None:
        image = Image.new("RGB", (grid.columns, grid.rows), "white")
        report.note("no image is given, so the patches are drawn alone", spec.mark, "add image: and its path")
    base = spec.index_base
    names = distinct_names(maps.maps, base) if count > 1 else ["attention"]
    remarks = sentence(
        one for one in maps.maps[0].phrases(base) if all(one in other.phrases(base) for other in maps.maps)
    )
    if len(maps.queries.kept) > 1:
        if spec.focus is None and not np.nan_to_num(values).any():
            hint = "add focus: and a token that comes after the image"
            raise Problem("the first token, which is the query by default, sees no patch", spec.mark, hint)
        remarks.append(f"Query: token {maps.queries.entries[query].positions[0]}.")
    remarks += _left_out(rows, names, grid.places, maps)
    if spec.renormalize:
        values = renormalized(values, maps.has_masked_scores, spec)
        remarks.append(renormalizing_remark([values]))
    is_patch = len(maps.queries.kept) == rows.shape[1] and query in grid.places
    patch = query - grid.prefix if is_patch else None
    remarks += ["Smoothed."] * (spec.view != "cells")
    ids = [one.key for one in maps.maps] if count > 1 else ["weights"]
    by_id = dict(zip(ids, values.reshape(-1, grid.rows, grid.columns), strict=True))
    return Content(spec, image, by_id, names, patch, _scale([*by_id.values()], spec), remarks)


def _scale(maps: list[Matrix], spec: Overlay) -> Scale:
    scale = scale_for(maps, spec.color_scale)
    if spec.view != "spotlight":
        return scale
    if scale.map or scale.diverging:
        what = 'takes no "map"' if scale.map else "cannot show negative values"
        raise Problem(
            f"a spotlight is only light, so it {what}", spec.location_of("view"), "use view: smooth"
        )
    return scale._replace(map="gray")


def _left_out(rows: Matrix, names: list[str], patches: range, maps: Maps) -> list[str]:
    before, after = patches.start, rows.shape[1] - patches.stop
    if before and after:
        what = f"{before + after} tokens, {before} before the patches and {after} after"
    elif count := before or after:
        what = f"the {'first' if before else 'last'} {'token' if count == 1 else f'{count} tokens'}"
    else:
        return []
    is_maximum = maps.maps[0].is_maximum and before + after > 1
    amount = amount_in([np.delete(row, patches)[None] for row in rows], names, maps.is_signed, is_maximum)
    return [f"Left out: {what} ({amount})."]


def tables(content: Content) -> dict[str, Table]:
    return {
        id if id == "weights" else f"weights/{id}": table_of(values) for id, values in content.maps.items()
    }
