"""The keys of `self-attention`."""

from __future__ import annotations

import re
from typing import Annotated, Any

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.common import Figure, Model
from attnfig.spec.fields import ELLIPSES, SCORE, Decimals, Switch, to_number, to_score, to_text
from attnfig.spec.forms import bounded, parser
from attnfig.spec.nodes import Scalar, mark_of
from attnfig.spec.tokens import OR_FILE, Token, TokenChoice
from attnfig.text.label import Label, parse_formula, parse_label, split_maths

MAX_INPUTS = 500


def filled(template: str, index: str, query: str) -> Label:
    """The label with `#1` as the input's index and `#2` as the query's. An index is maths."""

    def in_maths(slot: re.Match[str]) -> str:
        value = index if slot[0] == "#1" else query
        before, after = slot.string[slot.start() - 1 : slot.start()], slot.string[slot.end() :][:1]
        bare = len(value) == 1 and not re.search(r"\\[A-Za-z]+$", slot.string[: slot.start()])
        return value if bare or (before, after) == ("{", "}") else f"{{{value}}}"

    def in_text(slot: re.Match[str]) -> str:
        value = index if slot[0] == "#1" else query
        return value if value.isdecimal() else f"${value}$"

    mark = mark_of(template)
    pieces = (
        f"${re.sub('#[12]', in_maths, piece)}$" if is_maths else re.sub("#[12]", in_text, piece)
        for is_maths, piece in split_maths(template, mark)
    )
    return parse_label("".join(pieces), mark)


def _template(value: Any) -> Scalar:
    text = to_text(value)
    if re.search(r"\$[^$]*(?<!\\)#[03-9]", text):
        raise Problem("a label has only #1, the input's index, and #2, the query's")
    filled(text, "i", "j")
    return text


def _index(value: Any) -> Scalar:
    text = to_text(value)
    index = Scalar.at(text.strip("$ "), text.mark)
    if not index or len(index) > 100:
        raise Problem("an index is a number or a short formula, such as 1, j or t-1")
    if index not in ELLIPSES:
        parse_formula(index, text.mark)
    return index


def _weight(value: Any) -> float:
    if not 0 <= (weight := _one_number(value)) <= 1:
        raise Problem(f"a weight lies between 0 and 1, not {value}", hint="use scores for raw numbers")
    return weight


def _score(value: Any) -> float:
    return _one_number(value) if isinstance(value, list) else to_score(value)


def _one_number(value: Any) -> float:
    if isinstance(value, list):
        raise Problem("expected a number, not a list", hint="of a matrix, give only the row of the focus")
    return to_number(value)


Template = Annotated[str, parser(_template, "label")]


class Labels(Model):
    """In each, #1 is the input's index and #2 the query's. An empty one is left out."""

    input: Template = Field(r"$\vec e_{#1}$", description="Each input.")
    score: Template = Field(r"$a_\phi$", description="The block that scores an input.")
    weight: Template | None = Field(None, description="Each weight.")
    value: Template = Field(r"$f_\psi$", description="The block that makes an input's value.")
    product: Template | None = Field(None, description="The circle that multiplies a weight and a value.")
    sum: Template = Field(r"$\Sigma$", description="The circle that sums the products.")
    output: Template = Field(r"$\vec e_{#2}^{\,\prime}$", description="The output.")
    query_wire: Template = Field("query", description="The caption of the query's wire.")
    key_wire: Template = Field("key", description="The caption of a key's wire.")
    value_wire: Template = Field("value", description="The caption of a value's wire.")
    weight_wire: Template | None = Field(None, description="The caption of a weight's wire.")


class SelfAttention(Figure):
    to_shrink = "give fewer tokens or indices, with ... for the rest"
    defines_parts = frozenset({"indices", "tokens", "focus"})

    indices: list[Annotated[str, parser(_index, "text")]] | None = Field(
        None,
        min_length=1,
        max_length=MAX_INPUTS,
        description="The inputs' subscripts as maths, with ... for a gap. By default [1, ..., j, ..., n].",
    )
    tokens: Annotated[list[Token], OR_FILE] | None = Field(
        None,
        min_length=1,
        max_length=MAX_INPUTS,
        description="Words as the inputs, or a file of them. They are numbered from 1.",
    )
    focus: TokenChoice | None = Field(None, description="The input that asks. By default, the middle one.")
    weights: list[Annotated[float, parser(_weight, bounded(0, 1))]] | None = Field(
        None, description="A weight for each input, used as given."
    )
    scores: list[Annotated[float, parser(_score, SCORE)]] | None = Field(
        None, description="A score for each input. A softmax gives the weights, and -inf masks one."
    )
    show_values: Switch = Field(False, description="Prints each weight.")
    decimals: Decimals = Field(2, description="The decimals of a printed weight.")
    labels: Labels | None = Field(None, description="Replaces the figure's labels.")
