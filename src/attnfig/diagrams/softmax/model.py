"""The keys of `softmax`."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.common import Figure
from attnfig.spec.fields import LISTED, Decimals, Switch, number_in, to_number
from attnfig.spec.forms import bounded, parser
from attnfig.spec.matrices import MatrixSource, Size, TokenList

MAX_TEMPERATURES = 8
_COLDEST, _HOTTEST = 1e-6, 10**6


def _temperature(value: Any) -> float:
    if to_number(value) <= 0:
        hint = "the scores are divided by it; for the greedy choice write top_k: 1"
        raise Problem(f"a temperature has to be above 0, not {value}", hint=hint)
    return number_in(_COLDEST, _HOTTEST, value)


def _top_p(value: Any) -> float:
    if not 0 < (share := to_number(value)) <= 1:
        raise Problem(f"top_p is a probability above 0 and at most 1, not {value}", hint="write top_p: 0.9")
    return share


_Temperature = Annotated[float, parser(_temperature, lambda: bounded(_COLDEST, _HOTTEST))]


class Softmax(Figure):
    to_shrink = "give fewer scores or temperatures, or a larger block"
    defines_parts = frozenset({"scores", "tokens", "temperature", "block"})

    scores: MatrixSource = Field(description="One row of scores or logits.")
    tokens: TokenList | None = Field(None, description="A token for each score, as a list or a file.")
    clean: Switch = Field(True, description="Whether to strip the tokenizer's markers from the tokens.")
    temperature: Annotated[list[_Temperature], Field(min_length=1, max_length=MAX_TEMPERATURES), LISTED] = (
        Field(
            [1.0],
            description="What the scores are divided by; 1 by default. Each of a list gets a row of bars.",
        )
    )
    top_k: Size | None = Field(None, description="Keeps so many of the highest scores, and any that tie.")
    top_p: Annotated[float, parser(_top_p, lambda: bounded(0, 1))] | None = Field(
        None, description="Keeps the fewest likeliest tokens whose probabilities add up to this."
    )
    block: Size | None = Field(None, description="Draws the online softmax, with so many scores at a time.")
    decimals: Decimals = Field(2, description="The decimals of a printed result.")
