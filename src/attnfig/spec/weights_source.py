"""The keys that say where real weights and their tokens come from."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.common import Model
from attnfig.spec.fields import (
    Listed,
    OneOf,
    TextField,
    count_in,
    listed,
    located,
    to_file,
    to_text,
)
from attnfig.spec.files import NamedFile
from attnfig.spec.forms import bounded, described, list_of, parser, with_keys
from attnfig.spec.nodes import InMemory, in_place_of
from attnfig.spec.tokens import read_if_file

to_count = partial(count_in, 0, 10**9)
COUNT = bounded(0, 10**9, whole=True)
Count = Annotated[int, parser(to_count, COUNT)]


def _file(value: Any) -> NamedFile | InMemory:
    return value if isinstance(value, InMemory) else to_file(value)


class Data(Model):
    shorthand = "path"
    file: Annotated[NamedFile | InMemory, parser(_file, "path")] = Field(
        description="The file that holds the weights."
    )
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

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else in_place_of(data, {"file": data})


def _tokens(value: Any) -> list[list[str]] | str:
    """The tokens of each input, or the name of the array that holds them."""
    if isinstance(value, dict):
        if list(value) != ["array"]:
            raise Problem("expected a list of tokens, a file, or {array: NAME}")
        return to_text(value["array"])
    given = listed(read_if_file(value))
    is_batch = given and all(isinstance(entry, list) and len(entry) > 1 for entry in given)
    return [[located(to_text, token) for token in tokens] for tokens in (given if is_batch else [given])]


_ARRAY = with_keys({"array": described("The array in the data file that holds the tokens.", "text")}, "array")
Tokens = Annotated[list[list[str]] | str, parser(_tokens, list_of("text", list_of("text")), "path", _ARRAY)]
