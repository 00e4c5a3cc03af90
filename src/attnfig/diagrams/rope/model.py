"""The keys of `rope`."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from attnfig.diagrams.worked.rotary import Base, Pairs
from attnfig.errors import Problem
from attnfig.spec.common import Figure
from attnfig.spec.fields import Decimals, count_in, located
from attnfig.spec.forms import bounded, parser
from attnfig.spec.matrices import MatrixSource

MAX_POSITION = 10**8


def _positions(value: Any) -> tuple[int, int]:
    if not isinstance(value, list) or len(value) != 2:
        raise Problem("expected two positions, the query's and the key's", hint="write positions: [3, 1]")
    m, n = (located(lambda one: count_in(0, MAX_POSITION, one), one) for one in value)
    return m, n


def _schema() -> dict[str, Any]:
    return {"type": "array", "items": bounded(0, MAX_POSITION, whole=True), "minItems": 2, "maxItems": 2}


class Rope(Figure):
    to_shrink = "give shorter vectors"
    defines_parts = frozenset({"Q", "K"})

    Q: MatrixSource = Field(description="The query of one head, as one row.")
    K: MatrixSource = Field(description="The key, as one row of the same length.")
    positions: Annotated[tuple[int, int], parser(_positions, _schema)] = Field(
        description="The position of the query and that of the key, counted from 0."
    )
    base: Base = 10000.0
    pairs: Pairs = "halves"
    decimals: Decimals = Field(2, description="The most decimals that a result is printed with.")
