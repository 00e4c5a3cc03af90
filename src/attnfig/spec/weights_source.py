"""The keys that say where real weights and their tokens come from."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, model_validator

from attnfig.errors import Mark, Problem
from attnfig.spec.common import Model
from attnfig.spec.fields import (
    FileOrValues,
    Listed,
    OneOf,
    TextField,
    count_in,
    listed,
    located,
    to_text,
)
from attnfig.spec.forms import bounded, described, list_of, parser, with_keys
from attnfig.spec.nodes import in_place_of, mark_of
from attnfig.spec.tokens import read_if_file

_LAST = 100_000

to_count = partial(count_in, 0, 10**9)
COUNT = bounded(0, 10**9, whole=True)
Count = Annotated[int, parser(to_count, COUNT)]


class Columns(Model):
    query: TextField = Field(description="The column of the queries: tokens, or positions from 0.")
    key: TextField = Field(description="The column of the keys: tokens, or positions from 0.")
    weight: TextField = Field(description="The column of the weights.")
    layer: TextField | None = Field(None, description="The column of the layers' numbers.")
    head: TextField | None = Field(None, description="The column of the heads' numbers.")

    def by_role(self) -> dict[str, str]:
        return {role: str(name) for role in self.keys() if (name := getattr(self, role)) is not None}

    @model_validator(mode="after")
    def _are_distinct(self) -> Columns:
        names = list(self.by_role().values())
        if twice := [name for name in names if names.count(name) > 1]:
            raise Problem(f'the column "{twice[0]}" is named twice')
        return self


class Data(Model):
    shorthand = "path"
    file: FileOrValues = Field(description="The file that holds the weights.")
    array: TextField | None = Field(
        None, description="The array, if the file holds several. Nested names are joined with dots."
    )
    axes: list[OneOf[Literal["layer", "batch", "head", "query", "key"]]] | None = Field(
        None, description="What each axis of the array is. By default it is assumed from their number."
    )
    layer_numbers: Listed[Count] | None = Field(
        None, description="The model's numbers for the file's layers, in their order, if it holds only some."
    )
    head_numbers: Listed[Count] | None = Field(
        None, description="The model's numbers for the file's heads, in their order, if it holds only some."
    )
    columns: Columns | None = Field(
        None, description="The columns of a table with one weight to a row. Pairs that it lacks are masked."
    )

    @model_validator(mode="after")
    def _says_it_once(self) -> Data:
        named = self.columns.by_role() if self.columns else {}
        for role, key in (("key", "axes"), ("layer", "layer_numbers"), ("head", "head_numbers")):
            if role in named and getattr(self, key) is not None:
                raise Problem(
                    f'"columns" already says what "{key}" would', self.location_of(key), f"remove {key}"
                )
        return self

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        if isinstance(data, list) and all(isinstance(row, list) for row in data):
            raise Problem('"data" is a file, not a list', hint='numbers go under "weights"')
        return data if isinstance(data, dict) else in_place_of(data, {"file": data})


class TokenPart(NamedTuple):
    """A run of a list of tokens, with both its ends. They count from 0, or from the end with -1."""

    source: list[str] | str
    """The tokens, or the name of the array that holds them."""
    first: int
    last: int
    mark: Mark | None

    def of(self, tokens: list[str]) -> list[str]:
        count = len(tokens)
        for end in (self.first, self.last):
            if not -count <= end < count:
                hint = f"the list has {count} tokens, counted from 0, and both ends are included"
                raise Problem(f"there is no token {end}", self.mark, hint)
        first, last = self.first % count, self.last % count
        if first > last:
            raise Problem(f'"from" is token {first}, which comes after "to", token {last}', self.mark)
        return tokens[first : last + 1]


def _part(value: dict[str, Any]) -> TokenPart:
    given = {key: entry for key, entry in value.items() if entry is not None}
    if given.keys() - {"from", "to"} not in ({"array"}, {"file"}):
        hint = "a mapping has array or file, and may have from and to"
        raise Problem("expected a list of tokens, a file, or {array: NAME}", hint=hint)
    first, last = (
        located(partial(count_in, -_LAST, _LAST), given[key]) if key in given else default
        for key, default in (("from", 0), ("to", -1))
    )
    source = to_text(given["array"]) if "array" in given else read_if_file(to_text(given["file"]))
    return TokenPart(source, first, last, mark_of(value))


def _tokens(value: Any) -> list[list[str]] | TokenPart:
    """The tokens of each input, or where they are kept."""
    if isinstance(value, dict):
        return _part(value)
    given = listed(read_if_file(value))
    is_batch = given and all(isinstance(entry, list) and len(entry) > 1 for entry in given)
    return [[located(to_text, token) for token in tokens] for tokens in (given if is_batch else [given])]


_END = bounded(-_LAST, _LAST, whole=True)
_ENDS = {
    "from": described("The first token to take, counted from 0, or from the end with -1.", _END),
    "to": described("The last token to take.", _END),
}
_ARRAY = with_keys(
    {"array": described("The array in the data file that holds the tokens.", "text"), **_ENDS}, "array"
)
_FILE = with_keys({"file": described("A file of tokens.", "path"), **_ENDS}, "file")
Tokens = Annotated[
    list[list[str]] | TokenPart, parser(_tokens, list_of("text", list_of("text")), "path", _ARRAY, _FILE)
]
