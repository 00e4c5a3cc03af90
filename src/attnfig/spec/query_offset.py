"""The key `query_offset`: where the queries stand among the keys, in every kind that has a `mask`."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from attnfig.errors import Mark, Problem, Report
from attnfig.spec.fields import count_in, to_text
from attnfig.spec.forms import bounded, choices, parser

Offset = int | Literal["end"]


def _offset(value: Any) -> Offset:
    text = to_text(value).strip().lower()
    if text == "end":
        return "end"
    if not text.lstrip("+")[:1].isdigit():
        raise Problem(f'expected a position from 0, or end, not "{value}"')
    return count_in(0, 10**9, value)


QueryOffset = Annotated[
    Annotated[Offset, parser(_offset, bounded(0, 10**9, whole=True), choices("end"))] | None,
    Field(description="The position of the first query among the keys, or end for the last ones."),
]


def first_position(offset: Offset, n_queries: int, n_keys: int, mark: Mark | None, report: Report) -> int:
    last = n_keys - n_queries
    if last < 0 and offset != 0:
        message = (
            f"there are more queries than keys ({n_queries:,} and {n_keys:,}), so they are no part of them"
        )
        raise Problem(message, mark, "leave out query_offset")
    if offset != "end" and offset > max(last, 0):
        message = f"from position {offset:,}, the queries run past the last key, which is {n_keys - 1:,}"
        raise Problem(message, mark, f"query_offset is at most {last:,} here")
    if last <= 0:
        report.note('there are no fewer queries than keys, so "query_offset" changes nothing', mark)
    return last if offset == "end" else offset


def offset_remark(offset: int, n_queries: int) -> list[str]:
    if offset == 0:
        return []
    if n_queries == 1:
        return [f"The query is at position {offset}."]
    return [f"The queries are at positions {offset} to {offset + n_queries - 1}."]
