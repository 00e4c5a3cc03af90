"""`transformer`: the whole model, from a few keys or from its config.json, rewritten as a flow."""

from __future__ import annotations

from attnfig.diagrams import flow
from attnfig.diagrams.tables import Table
from attnfig.diagrams.transformer import facts, overviews, sheet, sublayers
from attnfig.diagrams.transformer.counts import Counts, counts
from attnfig.diagrams.transformer.described import architecture
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import Keys
from attnfig.errors import Problem, Report

_VIEWS = {
    "sublayers": sublayers.expand,
    "stack": overviews.stack,
    "tokens": overviews.tokens,
    "sheet": sheet.expand,
}


def rewrite(spec: Transformer, report: Report) -> flow.Rewritten:
    if spec.tokens and spec.detail != "tokens":
        hint = "or give the sentence as input"
        raise Problem('"tokens" needs detail: tokens', spec.location_of("tokens"), hint)
    model = architecture(spec, report)
    keys = _VIEWS[spec.detail](spec, model)
    is_sheet = spec.detail == "sheet"
    remarks = [*model.remarks, *(facts.remarks(spec, model) if is_sheet else ())]
    if remarks and spec.show_small_print:
        _add_remarks(keys, " ".join(remarks), is_sheet and spec.is_slide and model.is_countable)
    table = Table([*Counts._fields], ["value"], [[n] for n in counts(model)]) if model.is_countable else None
    return flow.Rewritten(keys, table and {"model": table}, remarks)


def _add_remarks(keys: Keys, text: str, under_counts: bool) -> None:
    """A sheet on a slide has no height to spare under it, but has some under its counts."""
    if not under_counts:
        body = {key: keys.pop(key) for key in ("stack", "grid", "column_gap") if key in keys}
        keys["stack"] = [{"id": "figure", **body}]
    at = "counts" if under_counts else "figure"
    keys["marks"] = [{"at": at, "form": "none", "label": text, "side": "bottom", "color": "muted"}]


KIND = flow.preset(Transformer, rewrite)
