"""The keys of `heatmap`."""

from __future__ import annotations

import math
from typing import Annotated, Any

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.common import Model
from attnfig.spec.fields import Decimals, Switch, real
from attnfig.spec.forms import parser, ref
from attnfig.spec.marks import CellChoices, Spans, Threshold
from attnfig.spec.nodes import Mapping
from attnfig.spec.tokens import Token
from attnfig.spec.weights import ColorScale, Weights


def _overrides(value: Any) -> Mapping:
    if not isinstance(value, Mapping):
        raise Problem(
            "expected the keys that differ in the other map", hint="write {head: 3} or {data: FILE}"
        )
    return value


_HEATMAP = {"title": "keys of a heatmap", "allOf": [ref("kind.heatmap")]}


class NumericAxis(Model):
    step: Annotated[float, real(1e-9, 1e9)] = Field(1, description="How much one position is.")
    unit: Token = Field("", description="The unit, for the axis's title.")


class Heatmap(Weights):
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    show_values: Threshold = Field(
        math.inf, description="Prints the weights in their cells: all, or those above an absolute value."
    )
    decimals: Decimals = Field(2, description="The decimals of a printed weight.")
    highlight: CellChoices = Field([], description="Cells, rows or columns to outline.")
    spans: Spans = Field([], description="Brackets along an axis.")
    transpose: Switch = Field(False, description="Draws keys as rows.")
    key_axis: NumericAxis | None = Field(
        None, description="Numbers along the keys, in place of their tokens."
    )
    query_axis: NumericAxis | None = Field(None, description="The same for the queries.")
    minus: Annotated[Mapping, parser(_overrides, _HEATMAP)] | None = Field(
        None, description="Another map to subtract, as overrides of this spec's keys, such as {head: 9}."
    )
