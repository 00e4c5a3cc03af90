"""Opens the weights that a spec names."""

from __future__ import annotations

from attnfig.data.attention import Attention, Request, open_attention
from attnfig.errors import Report
from attnfig.spec.fields import source_of
from attnfig.spec.nodes import InMemory
from attnfig.spec.weights import Weights


def open_weights(spec: Weights, report: Report) -> Attention:
    attention = open_attention(_request(spec), report)
    file = spec.data.file if spec.data and not spec.data.axes else None
    source = file.values if isinstance(file, InMemory) else None
    if hasattr(source, "detach") and getattr(source, "ndim", 0) == 4:
        hint = 'pass all of outputs.attentions, or data={"file": tensor, "axes": [...]}'
        report.warn("a lone tensor of 4 axes is read as layers, but may be a batch of one layer", hint=hint)
    return attention


def _request(spec: Weights) -> Request:
    given = spec.tokens is not None or (spec.queries is not None and spec.key_tokens is not None)
    if spec.data is None:
        assert spec.weights is not None
        values = spec.weights.values
        return Request(values, spec.location_of("weights"), tokens_given=given)
    data = spec.data
    is_square = spec.tokens is not None and (spec.queries, spec.key_tokens, spec.query_offset) == (None,) * 3
    return Request(
        source_of(data.file),
        data.mark,
        data.array,
        data.axes,
        data.layer_numbers,
        data.head_numbers,
        tokens_given=given,
        columns=data.columns.by_role() if data.columns else None,
        is_square=is_square,
        drawn=_only_ones(spec),
    )


def _only_ones(spec: Weights) -> dict[str, int]:
    """The batch, layer and head that are drawn, for each of these axes on which the spec picks just one."""
    only = {} if spec.batch is None else {"batch": spec.batch}
    for axis, pick in (("layer", spec.layer), ("head", spec.head)):
        if pick and pick.members and len(pick.members) == 1:
            number, layer = pick.members[0]
            only |= {axis: number} if layer is None else {axis: number, "layer": layer}
    return only
