"""The online softmax: a row of bars for each block, beside the running maximum and sum."""

from __future__ import annotations

import numpy as np

from attnfig.compute.scale import Matrix
from attnfig.compute.softmax import Running, online
from attnfig.diagrams.softmax.chart import Content, as_given, round_top, scores_row, share_text
from attnfig.diagrams.softmax.model import Softmax
from attnfig.diagrams.tables import table_of
from attnfig.errors import Problem
from attnfig.layout.elements.bars.chart import BarChart
from attnfig.layout.elements.bars.terms import Bar, BarRow, Tally
from attnfig.layout.numerals import number_text

MAX_SCORES, MAX_BLOCKS = 64, 16


def online_chart(spec: Softmax, size: int, scores: Matrix, tokens: list[str] | None) -> Content:
    _check(spec, size, len(scores))
    steps, decimals = online(scores, size), spec.decimals
    probabilities = np.exp(scores - steps[-1].maximum) / steps[-1].total
    names = [f"block {number + spec.index_base}" for number in range(len(steps))]
    rows = [scores_row(scores, decimals)]
    for name, before, step in zip(names, [steps[0], *steps], steps, strict=False):
        bars = [_bar(scores[n], n in step.block, before, step, decimals) for n in range(step.block.stop)]
        rows.append(BarRow("terms", name, bars, "weight", 1))
    rows[1] = rows[1]._replace(arrow=r"$\exp(x - m)$")
    bars = [Bar(one, share_text(one, decimals)) for one in probabilities]
    last = BarRow("probabilities", "softmax", bars, "weight", round_top([probabilities]))
    rows.append(last._replace(arrow=r"divide by the last sum $\ell$"))

    maxima, totals = np.array([(step.maximum, step.total) for step in steps]).T
    highest = as_given(maxima, decimals)
    changes = []
    for number, step in enumerate(steps[1:]):
        old, new = (text.replace("$", "") for text in highest[number : number + 2])
        power = f"{old}-({new})" if step.maximum < 0 else f"{old}-{new}"
        rescaling = [rf"$\times \, e^{{{power}}}$"] * (step.factor < 1)
        changes.append("\n".join([*rescaling, f"$+$ {number_text(step.added, decimals)}"]))
    tallies = [
        Tally("maximum", "max\n$m$", "terms", highest, [""] * len(changes)),
        Tally(
            "sum",
            "sum\n$\\ell$",
            "terms",
            [number_text(total, decimals) for total in totals.tolist()],
            changes,
        ),
    ]
    tables = {
        "scores": table_of(scores[None], None, tokens),
        "maximum": table_of(maxima[:, None], names),
        "sum": table_of(totals[:, None], names),
        "probabilities": table_of(probabilities[None], ["1"], tokens),
    }
    key = {"pale": "already in the sum", "former": "before the maximum rose"}
    dividers = [step.block.start for step in steps[1:]]
    return Content(BarChart(rows, tokens or (), key, ["Results are rounded."], tallies, dividers), tables)


def _bar(score: float, is_new: bool, before: Running, step: Running, decimals: int) -> Bar:
    term = np.exp(score - step.maximum)
    former = None if is_new or step.factor == 1 else np.exp(score - before.maximum)
    return Bar(term, share_text(term, decimals), former, is_pale=not is_new)


def _check(spec: Softmax, size: int, length: int) -> None:
    for key in (key for key in ("temperature", "top_k", "top_p") if key in spec.model_fields_set):
        hint = "the online softmax is the plain one; draw the sampling in a second figure"
        raise Problem(f'give "block" or "{key}", not both', spec.location_of(key), hint)
    if length > MAX_SCORES:
        message = f"there are {length:,} scores; the limit with a block is {MAX_SCORES}"
        raise Problem(message, spec.location_of("scores"))
    if (n_blocks := -(-length // size)) > MAX_BLOCKS:
        message = f"the scores make {n_blocks} blocks; the limit is {MAX_BLOCKS}"
        raise Problem(message, spec.location_of("block"), "use a larger block")
