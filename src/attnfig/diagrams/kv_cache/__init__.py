"""`kv-cache`: one decoding step, in which only the new tokens are projected."""

from __future__ import annotations

import numpy as np

from attnfig.compute import seeded
from attnfig.compute.attention import attend
from attnfig.compute.scale import Matrix
from attnfig.diagrams.kv_cache.model import KvCache
from attnfig.diagrams.worked import Content, worked_kind
from attnfig.diagrams.worked.inputs import Inputs, as_input, check_amount, in_range, token_labels
from attnfig.errors import Problem, Report
from attnfig.layout.elements.sheet.terms import TIMES, Block, Dimension, Region, Section, Sheet, Tint, arrow

_CACHED = 0.4


def resolve(spec: KvCache, report: Report) -> Content:
    inputs = Inputs(report, spec.seed)
    inputs.read({"Q": spec.Q, "K": spec.K, "V": spec.V})
    inputs.state("length", len(spec.tokens or ()) or None, "there are {} tokens", spec.location_of("tokens"))
    inputs.state("length", spec.length, "length is {}", spec.location_of("length"))
    inputs.state("d_head", spec.d_head, "d_head is {}", spec.location_of("d_head"))
    inputs.fit(K=("length", "d_head"), V=("length", "d_v"), Q=("n_queries", "d_head"))
    length = inputs.settle("length", (4 if spec.cached is None else spec.cached) + 1)
    d_head = inputs.settle("d_head", 4)
    cached, d_v = length - 1 if spec.cached is None else spec.cached, inputs.settle("d_v", d_head)
    if cached >= length:
        message = f"{inputs.source_of('length')} and {cached} are cached, so none is new"
        raise Problem(message, spec.location_of("cached"), f"write cached: {length - 1}")
    n_new = length - cached
    if inputs.settle("n_queries", n_new) not in (n_new, length):
        message = f"the shapes do not fit: {inputs.source_of('n_queries')} and {inputs.source_of('length')}"
        hint = f"give Q a row for each of them, or for the {n_new} new"
        raise Problem(message, spec.location_of("Q"), hint)
    check_amount(length * (d_head + d_v + 3 * n_new), spec.mark, "use smaller sizes")
    queries = inputs.get("Q", (n_new, d_head), seeded.vectors)[-n_new:]
    keys = inputs.get("K", (length, d_head), seeded.vectors)
    values = inputs.get("V", (length, d_v), seeded.vectors)
    with in_range(spec.mark):
        head = attend(queries, keys, values, np.arange(length) <= np.arange(cached, length)[:, None])

    labels = token_labels(spec.tokens, spec.clean)
    # The mask is a staircase over the new tokens, so its first steps and its last are kept.
    fresh = range(cached, length) if n_new <= 6 else (*range(cached, cached + 4), length - 2)
    every = Dimension(length, labels, (cached, max(0, cached - 1), *fresh[1:]), 12, first=0)
    new = Dimension(n_new, labels and labels[cached:], (*range(1, 4), n_new - 2), 12, first=cached)

    def stored(id: str, paint: str, matrix: Matrix) -> Block:
        block = Block(id, f"${id}$", every, Dimension(matrix.shape[1]), matrix, paint)
        return as_input(block)._replace(
            tint=lambda row, _: Tint(paint, _CACHED) if row < cached else Tint(paint, stands_out=True),
            outlined=Region(range(cached, length)),
        )

    k, v = stored("K", "key", keys), stored("V", "value", values)
    q = Block("Q", "$q$" if n_new == 1 else "$Q$", new, k.columns, queries, "query", outlined=Region())
    q = as_input(q)._replace(tint=lambda *_: Tint("query", stands_out=True))
    sides = new._replace(nouns=("query", "queries")), every._replace(nouns=("key", "keys"))
    weights = Block("weights", "weights", *sides, head.weights, "attention", is_weights=True)
    output = Block("output", "output", new, v.columns, head.output)
    steps = arrow(rf"$\div \sqrt{{{d_head}}}$", *["mask"] * (n_new > 1), "softmax")
    turned = k.transposed(r"$K^\top$")._replace(is_transposed=True)
    section = Section("", [[q, TIMES, turned, steps, *weights.times(v, gives=output)]])
    old = [(Tint(role, _CACHED), f"cached {role}s") for role in ("key", "value") if cached]
    old_in_gray = [(Tint("key", _CACHED), "cached")] if cached else []
    key = [*old, (None, "new in this step")]
    gray_key = [*old_in_gray, (Tint("key", stands_out=True), "new in this step")]
    growth = f"The cache grows from {cached} to {length} positions."
    remarks = [growth, *(inputs.remarks() if spec.view == "numbers" else ())]
    sheet = Sheet([section], spec.view, spec.decimals, remarks, key, gray_key, has_cells=True)
    return Content(sheet, [q, k, v, weights, output])


KIND = worked_kind(KvCache, resolve)
