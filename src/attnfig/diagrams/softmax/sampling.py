"""A row of bars for each temperature, with what top-k and top-p cut off."""

from __future__ import annotations

import numpy as np

from attnfig.compute.scale import Matrix
from attnfig.compute.softmax import Distribution, distribution
from attnfig.diagrams.softmax.chart import Content, round_top, scores_row, share_text
from attnfig.diagrams.softmax.model import Softmax
from attnfig.diagrams.tables import table_of
from attnfig.errors import Report
from attnfig.layout.elements.bars.chart import BarChart
from attnfig.layout.elements.bars.terms import Bar, BarRow

_MOST_BARS, _OF_MANY = 16, 10


def sampling_chart(spec: Softmax, scores: Matrix, tokens: list[str] | None, report: Report) -> Content:
    found = [distribution(scores, one, spec.top_k, spec.top_p) for one in spec.temperature]
    cuts = [
        f"top-${key[-1]}$\N{NO-BREAK SPACE}{value:,.10g}"
        for key in ("top_k", "top_p")
        if (value := getattr(spec, key))
    ]
    shown, remarks = np.arange(len(scores)), []
    if len(scores) > _MOST_BARS:
        shown = np.argsort(-scores, kind="stable")[:_OF_MANY]
        remarks.append(f"Shown: the {_OF_MANY} highest of {len(scores):,} scores.")
    if cuts and all(one.kept.all() for one in found):
        report.note("no token is cut", spec.location_of("top_k" if spec.top_k else "top_p"))
    elif cuts:
        remarks.append("What is kept is renormalized to sum to 1.")
    top = round_top([one.probabilities for one in found])
    rows = [scores_row(scores[shown], spec.decimals)]
    for temperature, one in zip(spec.temperature, found, strict=True):
        bars = [_bar(one, n, spec.decimals) for n in shown.tolist()]
        kept = f"{one.kept.sum():,} kept, with\n{_share(one)} of all" if cuts else ""
        rows.append(BarRow("probabilities", f"$T$ = {temperature:g}", bars, "weight", top, kept))
    rows[1] = rows[1]._replace(arrow=", ".join([r"softmax($x \,/\, T$)", *cuts]))
    columns = [tokens[n] if tokens else str(n + spec.index_base) for n in shown]
    labels = [f"{temperature:g}" for temperature in spec.temperature]
    tables = {
        "scores": table_of(scores[None], None, tokens),
        "probabilities": table_of(np.array([one.probabilities for one in found]), labels, tokens),
    }
    key = {"former": "probability before the cut"}
    return Content(BarChart(rows, columns, key, [*remarks, "Results are rounded."]), tables)


def _share(found: Distribution) -> str:
    """Of the probability that is kept. Rounding must not hide a cut."""
    text = f"{found.uncut[found.kept].sum():.0%}"
    return "over 99%" if text == "100%" and found.uncut[~found.kept].any() else text


def _bar(found: Distribution, token: int, decimals: int) -> Bar:
    probability, uncut = found.probabilities[token], found.uncut[token]
    if not found.kept[token]:
        return Bar(None, "cut", uncut)
    return Bar(probability, share_text(probability, decimals))
