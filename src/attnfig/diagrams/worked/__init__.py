"""What the kinds share that work through matrices: a sheet to draw, and the matrices behind it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from attnfig.diagrams import Kind
from attnfig.diagrams.tables import Table, table_of
from attnfig.diagrams.worked.inputs import Inputs
from attnfig.errors import Report
from attnfig.layout.elements.sheet.page import SheetElement
from attnfig.layout.elements.sheet.terms import Block, Sheet
from attnfig.spec.common import Figure

MOST_TERMS = 8
"""Of a sum that is written out."""


class Content(NamedTuple):
    sheet: Sheet
    matrices: Sequence[Block]
    """Whole and not transposed, whether they are drawn or not."""


def tables(content: Content) -> dict[str, Table]:
    return {
        block.id: table_of(block.values, block.rows.labels, block.columns.labels)
        for block in content.matrices
        if block.values is not None
    }


def may_shade(spec: Figure, inputs: Inputs) -> bool:
    return not (inputs.given or {"view", "decimals"} & spec.model_fields_set)


def worked_kind(model: type[Figure], resolve: Callable[[Any, Report], Content]) -> Kind:
    return Kind(model, resolve, lambda content: SheetElement(content.sheet), tables)
