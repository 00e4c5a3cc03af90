"""The keys of the kinds that draw real weights: where they come from, and what is done to them."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from attnfig.compute.scale import ScaleType
from attnfig.errors import Problem, closest
from attnfig.spec.common import Figure, Model
from attnfig.spec.fields import (
    LabelField,
    Listed,
    Number,
    OneOf,
    Switch,
    inline_numbers,
    to_score,
    to_text,
)
from attnfig.spec.forms import parser
from attnfig.spec.mask_key import MASK_RULES, OptionalMask
from attnfig.spec.nodes import InMemory
from attnfig.spec.picks import HeadPick, LayerPick
from attnfig.spec.query_offset import QueryOffset
from attnfig.spec.tokens import Token, TokenChoice
from attnfig.spec.weights_source import Count, Data, Tokens

_scores = partial(inline_numbers, to_cell=to_score)


def _color_map(value: Any) -> str:
    from cmap import Catalog

    name, names = to_text(value), list(Catalog().short_keys())
    exact = {known.lower(): known for known in names} | {known: known for known in names}
    stem = name.removesuffix("_r")
    if (found := exact.get(stem) or exact.get(stem.lower())) is None:
        guess = closest(stem, names)
        hint = (
            f'did you mean "{guess}"? ' if guess else ""
        ) + "Some are viridis, magma, cividis, Blues and RdBu_r"
        raise Problem(f'there is no color map "{name}"', hint=hint)
    return found + name[len(stem) :]


_MAP = {"title": "a name", "type": "string", "examples": ["viridis", "magma", "cividis", "Blues", "RdBu_r"]}
Range = Annotated[list[TokenChoice], Field(min_length=2, max_length=2)]


class ColorScale(Model):
    type: OneOf[ScaleType] = Field("linear", description="How values are spaced along the scale.")
    min: Number | None = Field(None, description="The low end. By default it follows from the data.")
    max: Number | None = Field(None, description="The high end. By default it follows from the data.")
    map: Annotated[str, parser(_color_map, _MAP)] | None = Field(
        None,
        description="A color map of the cmap library, such as viridis or RdBu_r. By default the theme's.",
    )

    label: LabelField | None = Field(None, description="The name on the bar.")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        if isinstance(data, str):
            raise Problem("expected a mapping", hint=f"write {{type: {data}}} or {{map: {data}}}")
        return data


class Crop(Model):
    query: Range | None = Field(None, description="The first and the last query to keep.")
    key: Range | None = Field(None, description="The first and the last key to keep.")


class Weights(Figure):
    to_shrink = "leave out tokens with crop or drop"
    defines_parts = frozenset({
        "weights", "data", "file", "array", "axes", "layer_numbers", "head_numbers", "layer", "head", "batch",
        "tokens", "queries", "keys", "merge", "groups", "clean", "drop", "focus", "highlight", "query_offset",
        MASK_RULES,
    })  # fmt: skip

    weights: Annotated[InMemory, parser(_scores, "scores")] | None = Field(
        None, description="Numbers in place of data: a row, a matrix, or matrices by layer and head."
    )
    data: Data | None = Field(
        None, description="The file of weights: .npy, .npz, .pt, .safetensors, JSON or a table."
    )
    tokens: Tokens | None = Field(
        None,
        description="The tokens of both axes, or a list for each input. By default the data's, or positions.",
    )
    queries: Tokens | None = Field(
        None, description="The tokens of the queries, where they differ from the keys."
    )
    key_tokens: Tokens | None = Field(
        None, alias="keys", description="The tokens of the keys, where they differ from the queries."
    )
    layer: LayerPick | None = Field(
        None,
        description="A layer, from 0 or back from -1; a mean or max; or rollout. Some kinds take a list.",
    )
    head: HeadPick | None = Field(
        None,
        description="A head, from 0 or back from -1; L2/H3; a mean or max. Some kinds take a list.",
    )
    batch: Count | None = Field(None, description="Which input, counted from 0, if the data holds several.")
    mask: OptionalMask = None
    query_offset: QueryOffset = None
    clean: Switch = Field(True, description="false keeps the tokenizer's markers.")
    merge: OneOf[Literal["words"]] | None = Field(
        None, description="Joins the pieces of each word: it sums over keys and averages over queries."
    )
    groups: dict[Token, Range] = Field(
        {},
        max_length=200,
        description="Runs of tokens by name, each [FROM, TO], joined as merge joins words.",
    )
    drop: Listed[TokenChoice] = Field(
        [], description="Tokens to leave out; special stands for [CLS], [SEP] and their like."
    )
    crop: Crop | None = Field(None, description="Keeps a range of the queries, of the keys, or of both.")
    renormalize: Switch = Field(False, description="Makes each row sum to 1 again.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Weights:
        if self.weights is None and self.data is None:
            raise Problem("there are no weights", hint="give a file as data, or numbers as weights")
        if self.weights is not None and self.data is not None:
            raise Problem('give "weights" or "data", not both', self.location_of("weights"))
        return self
