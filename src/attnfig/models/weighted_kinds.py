"""The own keys of each kind that draws real weights."""

from __future__ import annotations

import math
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from attnfig.errors import Problem
from attnfig.models.common import Model
from attnfig.models.fields import (
    Decimals,
    FileField,
    LabelField,
    Number,
    Switch,
    choice,
    count_in,
    listed,
    to_number,
    to_switch,
)
from attnfig.models.nodes import Mapping
from attnfig.models.self_attention import Labels
from attnfig.models.tokens import TokenChoice
from attnfig.models.weights import ColorScale, Count, Weights

View = Literal["columns", "arcs"]


def _threshold(value: Any) -> float:
    """The size above which a value is printed."""
    if not isinstance(value, dict):
        return -math.inf if to_switch(value) else math.inf
    if list(value) != ["above"]:
        raise Problem("expected true, false or {above: NUMBER}")
    return to_number(value["above"])


def _overrides(value: Any) -> Mapping:
    if not isinstance(value, Mapping):
        raise Problem(
            "expected the keys that differ in the other map", hint="write {head: 3} or {data: FILE}"
        )
    return value


Threshold = Annotated[float, PlainValidator(_threshold)]


class CellChoice(Model):
    """One cell, or with one of the two left out, a whole row or column."""

    query: TokenChoice | None = None
    key: TokenChoice | None = None
    label: LabelField | None = None

    @model_validator(mode="after")
    def _names_something(self) -> CellChoice:
        if not (self.query or self.key):
            raise Problem("a highlight needs a query, a key or both")
        return self


class Span(Model):
    axis: Annotated[Literal["query", "key"], choice(Literal["query", "key"])]
    first: TokenChoice = Field(alias="from")
    to: TokenChoice
    label: LabelField


CellChoices = Annotated[list[CellChoice], Field(max_length=200), BeforeValidator(listed)]
Spans = Annotated[list[Span], Field(max_length=200), BeforeValidator(listed)]


class Heatmap(Weights):
    color_scale: ColorScale | None = None
    show_values: Threshold = Field(math.inf, description="true, or {above: NUMBER}.")
    decimals: Decimals = 2
    highlight: CellChoices = Field([], description="Cells, rows or columns to outline.")
    spans: Spans = Field([], description="Brackets along an axis.")
    transpose: Switch = Field(False, description="Draws keys as rows.")
    minus: Annotated[Mapping, PlainValidator(_overrides)] | None = Field(
        None, description="Another map, as overrides."
    )


class Lines(Weights):
    view: Annotated[View, choice(View)] = "columns"
    focus: TokenChoice | None = None
    min_weight: Number = 0
    top_k: Annotated[int, PlainValidator(count_in(1, 10**6))] | None = Field(
        None, description="Lines for each query."
    )
    show_values: Threshold | None = Field(
        None, description="Prints the focus's weights, as it does by default."
    )
    decimals: Decimals = 2


class HeadChoice(Model):
    layer: Count | None = None
    head: Count | None = None
    label: LabelField | None = None


class HeadGrid(Weights):
    color_scale: ColorScale | None = None
    highlight: Annotated[list[HeadChoice], BeforeValidator(listed)] = Field([], max_length=200)


class ShadedText(Weights):
    color_scale: ColorScale | None = None
    focus: TokenChoice | None = None


class Overlay(Weights):
    image: FileField | None = Field(None, description="Without one, the patches are drawn alone.")
    color_scale: ColorScale | None = None
    focus: TokenChoice | None = Field(None, description="By default the first token.")
    prefix_tokens: Count | None = Field(None, description="How many tokens come before the patches.")
    patches: list[Annotated[int, PlainValidator(count_in(1, 8192))]] | None = Field(
        None, min_length=2, max_length=2, description="Rows and columns."
    )
    show_image: Switch = Field(True, description="Sets the plain image beside the overlay.")


class SelfAttentionOfData(Weights):
    focus: TokenChoice
    show_values: Switch = False
    decimals: Decimals = 2
    labels: Labels | None = None
