"""The keys of `head-scores`."""

from __future__ import annotations

import math
from typing import Any, Literal, get_args

from pydantic import Field, model_validator

from attnfig.compute.head_scores import ScoreName
from attnfig.diagrams.head_grid.model import HeadChoice
from attnfig.errors import Problem
from attnfig.spec.common import Model
from attnfig.spec.fields import Decimals, Listed, OneOf, one_of
from attnfig.spec.forms import choices
from attnfig.spec.marks import Threshold
from attnfig.spec.matrices import MatrixSource
from attnfig.spec.nodes import in_place_of
from attnfig.spec.tokens import TokenChoice
from attnfig.spec.weights import ColorScale, Weights

_OF_WEIGHTS = ("score", "layer", "head", "batch", "tokens", "queries", "keys", "clean", "query_offset")
_OF_MAPS = ("mask", "merge", "groups", "drop", "crop", "renormalize")


class Score(Model):
    """The weight that one query gives one key."""

    shorthand = choices(*get_args(ScoreName))
    name: str | None = Field(None, alias="<name>")
    query: TokenChoice | None = Field(None, description="The query.")
    key: TokenChoice | None = Field(None, description="The key.")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return data
        return in_place_of(data, {"<name>": one_of(get_args(ScoreName), data)})

    @model_validator(mode="after")
    def _is_whole(self) -> Score:
        if not (self.name or (self.query and self.key)):
            raise Problem("this score needs both a query and a key")
        return self


class HeadScores(Weights):
    score: Score | None = Field(
        None, description="What to compute from the weights, as a mean over the queries."
    )
    values: MatrixSource | None = Field(
        None, description="A ready table in place of weights: a row for each layer, or a file of them."
    )
    view: OneOf[Literal["map", "layers"]] = Field(
        "map", description="A map of layers by heads, or a point for each head and the mean of each layer."
    )
    color_scale: ColorScale | None = Field(
        None, description="How scores become colors. In the view layers, the name and the ends of their axis."
    )
    show_values: Threshold = Field(
        math.inf, description="Prints the scores in their cells: all, or those above an absolute value."
    )
    decimals: Decimals = Field(2, description="The decimals of a printed score.")
    highlight: Listed[HeadChoice] = Field([], max_length=200, description="Heads to outline.")

    @model_validator(mode="after")
    def _has_one_source(self) -> HeadScores:
        sources = [key for key in ("values", "data", "weights") if getattr(self, key) is not None]
        if len(sources) != 1:
            hint = "give data and a score, or a ready table as values"
            raise Problem(
                f'give "{sources[0]}" or "{sources[1]}", not both' if sources else "there are no scores",
                hint=hint,
            )
        if self.values is None and self.score is None:
            hint = f"the scores are {', '.join(get_args(ScoreName))} and {{query: ..., key: ...}}"
            raise Problem('"score" is missing', hint=hint)
        self._refuse(_OF_MAPS, "a score is of the model's own weights")
        if self.values:
            self._refuse(_OF_WEIGHTS, "the table is drawn as it is; color_scale: {label: ...} names it")
        if self.view == "layers":
            self._refuse(("show_values", "decimals"), "only the view map prints values")
            if self.color_scale and (self.color_scale.map or self.color_scale.type != "linear"):
                raise Problem(
                    "the view layers has a linear axis, and no colors", self.location_of("color_scale")
                )
        return self

    def _refuse(self, keys: tuple[str, ...], reason: str) -> None:
        for key in (key for key in keys if self.as_written.get(key) is not None):
            raise Problem(f'"{key}" has no use here', self.location_of(key), reason)
