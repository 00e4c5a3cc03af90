"""The own keys of each kind that draws real weights."""

from __future__ import annotations

import math
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from attnfig.errors import Problem
from attnfig.models.common import Model
from attnfig.models.fields import (
    LISTED,
    Decimals,
    FileField,
    LabelField,
    Number,
    Switch,
    choice,
    integer,
    to_number,
    to_switch,
)
from attnfig.models.forms import described, parser, ref, with_keys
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


_ABOVE = described("Prints only the values whose absolute size is above this.", "number")
_HEATMAP = {"title": "keys of a heatmap", "allOf": [ref("kind.heatmap")]}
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
    axis: Annotated[Literal["query", "key"], choice(Literal["query", "key"])] = Field(
        description="The axis that the bracket runs along."
    )
    first: TokenChoice = Field(alias="from", description="Its first token.")
    to: TokenChoice = Field(description="Its last token.")
    label: LabelField = Field(description="The label on the bracket.")


CellChoices = Annotated[list[CellChoice], Field(max_length=200), LISTED]
Spans = Annotated[list[Span], Field(max_length=200), LISTED]


class Heatmap(Weights):
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    show_values: Threshold = Field(
        math.inf, description="Prints the weights in their cells: all, or those above an absolute value."
    )
    decimals: Decimals = Field(2, description="The decimals of a printed weight.")
    highlight: CellChoices = Field([], description="Cells, rows or columns to outline.")
    spans: Spans = Field([], description="Brackets along an axis.")
    transpose: Switch = Field(False, description="Draws keys as rows.")
    minus: Annotated[Mapping, parser(_overrides, _HEATMAP)] | None = Field(
        None, description="Another map to subtract, as overrides of this spec's keys, such as {head: 9}."
    )


class Lines(Weights):
    view: Annotated[View, choice(View)] = Field(
        "columns", description="Lines between two columns of tokens, or arcs over one row."
    )
    focus: TokenChoice | None = Field(None, description="The one query to draw. By default all.")
    min_weight: Number = Field(0, description="Draws lines only from this weight up.")
    top_k: Annotated[int, integer(1, 10**6)] | None = Field(
        None, description="Draws lines only to so many of each query's strongest keys."
    )
    show_values: Threshold | None = Field(
        None, description="Prints the focus's weights, as it does by default."
    )
    decimals: Decimals = Field(2, description="The decimals of a printed weight.")


class HeadChoice(Model):
    layer: Count | None = Field(None, description="The layer, counted from 0.")
    head: Count | None = Field(None, description="The head, counted from 0.")
    label: LabelField | None = Field(None, description="What the outline means.")


class HeadGrid(Weights):
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    highlight: Annotated[list[HeadChoice], LISTED] = Field(
        [], max_length=200, description="Heads to outline."
    )


class ShadedText(Weights):
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    focus: TokenChoice | None = Field(
        None, description="The query whose weights shade the text. One row of weights needs none."
    )


class Overlay(Weights):
    image: FileField | None = Field(
        None,
        description="The image as the model saw it, after any cropping. Without one, only patches are drawn.",
    )
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    focus: TokenChoice | None = Field(None, description="The query. By default the first token.")
    prefix_tokens: Count | None = Field(None, description="How many tokens come before the patches.")
    patches: list[Annotated[int, integer(1, 8192)]] | None = Field(
        None,
        min_length=2,
        max_length=2,
        description="The rows and the columns of patches. By default a square.",
    )
    show_image: Switch = Field(True, description="Sets the plain image beside the overlay.")


class SelfAttentionOfData(Weights):
    focus: TokenChoice = Field(description="The query whose row is drawn.")
    show_values: Switch = Field(False, description="Prints each weight.")
    decimals: Decimals = Field(2, description="The decimals of a printed weight.")
    labels: Labels | None = Field(None, description="Replaces the figure's labels.")
