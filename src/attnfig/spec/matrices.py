"""Matrices in a spec, and the keys of the kinds that work through them."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.common import Figure, Model
from attnfig.spec.fields import (
    Decimals,
    OneOf,
    Switch,
    TextField,
    inline_numbers,
    integer,
    to_file,
)
from attnfig.spec.files import NamedFile
from attnfig.spec.forms import any_of, parser
from attnfig.spec.nodes import InMemory, in_place_of
from attnfig.spec.tokens import OR_FILE, Token

MAX_SIZE = 1_000_000

Size = Annotated[int, integer(1, MAX_SIZE)]
TokenList = Annotated[list[Token], Field(min_length=1), OR_FILE]


def _numbers_or_file(value: Any) -> NamedFile | InMemory:
    if value in ([], [[]]):
        raise Problem("the matrix is empty", hint="write its rows, as in [[1, 0], [0, 2]]")
    if isinstance(value, list | InMemory):
        return inline_numbers(value)
    file = to_file(value)
    if not file.path.suffix and not file.path.exists():
        raise Problem(
            f'"{value}" is neither a matrix nor a file', hint="write rows in brackets, as in [[1, 0], [0, 2]]"
        )
    return file


class MatrixSource(Model):
    """Rows of numbers, a path, or a mapping."""

    shorthand = any_of("numbers", "path")
    file: Annotated[NamedFile | InMemory, parser(_numbers_or_file, "path", "numbers")] = Field(
        description="The file that holds the matrix."
    )
    array: TextField | None = Field(
        None, description="The array in the file; by default the only one, or the one named like the key."
    )
    transpose: Switch = Field(False, description="Swaps rows and columns, as weights of torch's Linear need.")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else in_place_of(data, {"file": data})


class Worked(Figure):
    view: OneOf[Literal["numbers", "colors", "shapes"]] = Field(
        "numbers",
        description="Numbers, colors, or shapes alone. By default, over 150 made-up numbers become colors.",
    )
    decimals: Decimals = Field(2, description="The most decimals that a result is printed with.")
    seed: Annotated[int, integer(0, 2**32 - 1)] = Field(
        0, description="The seed of the random matrices that stand in for those not given."
    )
