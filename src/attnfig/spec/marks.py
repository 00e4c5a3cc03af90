"""The keys that mark a matrix: highlights, brackets and printed values."""

from __future__ import annotations

import math
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from attnfig.errors import Problem
from attnfig.spec.common import Model
from attnfig.spec.fields import LISTED, LabelField, OneOf, to_number, to_switch
from attnfig.spec.forms import described, parser, with_keys
from attnfig.spec.tokens import TokenChoice


def _threshold(value: Any) -> float:
    """The size above which a value is printed."""
    if not isinstance(value, dict):
        return -math.inf if to_switch(value) else math.inf
    if list(value) != ["above"]:
        raise Problem("expected true, false or {above: NUMBER}")
    return to_number(value["above"])


_ABOVE = described("Prints only the values whose absolute size is above this.", "number")
Threshold = Annotated[float, parser(_threshold, "switch", with_keys({"above": _ABOVE}, "above"))]


class CellChoice(Model):
    """One cell, or with one of the two left out, a whole row or column."""

    query: TokenChoice | None = Field(
        None, description="The cell's query. Without it, the key's whole column."
    )
    key: TokenChoice | None = Field(None, description="The cell's key. Without it, the query's whole row.")
    label: LabelField | None = Field(None, description="What the outline means.")

    @model_validator(mode="after")
    def _names_something(self) -> CellChoice:
        if not (self.query or self.key):
            raise Problem("a highlight needs a query, a key or both")
        return self


class Span(Model):
    axis: OneOf[Literal["query", "key"]] = Field(description="The axis that the bracket runs along.")
    first: TokenChoice = Field(alias="from", description="Its first token.")
    to: TokenChoice = Field(description="Its last token.")
    label: LabelField = Field(description="The label on the bracket.")


CellChoices = Annotated[list[CellChoice], Field(max_length=200), LISTED]
Spans = Annotated[list[Span], Field(max_length=200), LISTED]
