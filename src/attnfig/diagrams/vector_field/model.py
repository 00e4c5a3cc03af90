"""The keys of `vector-field`."""

from __future__ import annotations

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.common import MAX_FRAMES, Figure
from attnfig.spec.fields import LabelField, OneOf, located, real, to_number
from attnfig.spec.forms import any_of, bounded, list_of, parser, written_as
from attnfig.spec.nesting import Keys
from attnfig.spec.nodes import mark_of

MAX_VECTORS = 24
LARGEST, NARROWEST = 1e6, 1e-6

Pairs = tuple[tuple[float, float], ...]


class Extent(NamedTuple):
    x: tuple[float, float]
    y: tuple[float, float]


def _coordinate(value: Any) -> float:
    number = located(to_number, value)
    if abs(number) > LARGEST:
        message = f"{value} is too large: numbers here go up to {LARGEST:,.0f} in size"
        raise Problem(message, mark_of(value), "scale the numbers down")
    return number


def _shape(value: Any) -> str:
    if not isinstance(value, list):
        return "a mapping" if isinstance(value, dict) else "a single value"
    if not value:
        return "an empty list"
    if not any(isinstance(row, list) for row in value):
        return f"a flat list of {len(value)}"
    lengths = [len(row) if isinstance(row, list) else 1 for row in value]
    if len(set(lengths)) > 1:
        return f"rows of {' and '.join(map(str, dict.fromkeys(lengths)))} numbers"
    return f"{len(value)} × {lengths[0]}"


def _is_pairs(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, list) and len(row) == 2 for row in value)


def _pairs(value: Any) -> Pairs:
    return tuple((_coordinate(x), _coordinate(y)) for x, y in value)


def _vectors(value: Any) -> Pairs:
    if not (value and _is_pairs(value)):
        hint = "write a pair for each, as in [[0, 4.5], [3, 0]]"
        raise Problem(f"vectors in the plane have the shape n × 2, not {_shape(value)}", hint=hint)
    if len(value) > MAX_VECTORS:
        raise Problem(f"{len(value):,} vectors are over the limit of {MAX_VECTORS}")
    return _pairs(value)


def _matrix(value: Any) -> Pairs:
    if not (_is_pairs(value) and len(value) == 2):
        hint = "write it row by row, as in [[1, 0], [0, 1]]"
        raise Problem(f"this matrix has the shape 2 × 2, not {_shape(value)}", hint=hint)
    return _pairs(value)


def _temperature(value: Any) -> float:
    if not 1e-12 <= (number := to_number(value)) <= 1e12:
        hint = "for a temperature of 0, write activation: hardmax" if 0 <= number < 1 else None
        raise Problem(f"a temperature is from 1e-12 to 1e12, not {value}", hint=hint)
    return number


def _extent(value: Any) -> Extent:
    hint = "write 6, [-6, 6], or [[-6, 6], [0, 4]] for x and y"
    if not isinstance(value, list | dict):
        ranges: Pairs = ((-_coordinate(value), _coordinate(value)),) * 2
    elif _shape(value) in ("a flat list of 2", "a flat list of 4"):
        ranges = _pairs([value[:2], value[-2:]])
    elif _is_pairs(value) and len(value) == 2:
        ranges = _pairs(value)
    else:
        raise Problem(f"an extent is one number, two or four, not {_shape(value)}", hint=hint)
    for low, high in ranges:
        if low >= high:
            raise Problem(f"an extent runs from low to high, not from {low + 0:g} to {high:g}", hint=hint)
        if high - low < NARROWEST * max(1, abs(low)):
            raise Problem(f"the extent from {low!r} to {high!r} is too narrow to draw", hint=hint)
    return Extent(*ranges)


_PAIR = list_of("number", least=2, most=2)
_TWO_PAIRS = list_of(_PAIR, least=2, most=2)
_EXTENTS = any_of("number", _PAIR, list_of("number", least=4, most=4), _TWO_PAIRS)
Vectors = Annotated[Pairs, parser(_vectors, list_of(_PAIR, least=1, most=MAX_VECTORS))]
Matrix = Annotated[Pairs, parser(_matrix, _TWO_PAIRS)]


class VectorField(Figure):
    defines_parts = frozenset({"vectors", "value_vectors", "relu", "qk", "temperature", "activation"})

    vectors: Vectors | None = Field(
        None, description="The vectors that every point attends to, drawn as arrows from the origin."
    )
    value_vectors: Vectors | None = Field(
        None, description="What each vector pulls towards, drawn as a square. By default, itself."
    )
    names: list[LabelField] | None = Field(
        None,
        description="A label for each vector, or ''. By default f₁, f₂, …, or k₁, … with value_vectors.",
    )
    qk: Matrix | None = Field(
        None, description="M in the score p . M f, row by row. By default, the identity."
    )
    temperature: Annotated[float, parser(_temperature, bounded(1e-12, 1e12))] = Field(
        1, description="Divides the scores."
    )
    activation: OneOf[Literal["softmax", "hardmax"]] = Field(
        "softmax",
        description="How scores become weights. Under hardmax the highest takes all; a tie shares equally.",
    )
    relu: Matrix | None = Field(None, description="M in max(M p, 0) - p, a layer in place of attention.")
    extent: Annotated[Extent, parser(_extent, _EXTENTS)] | None = Field(
        None, description="The part of the plane: 6, [-6, 6], [[x0, x1], [y0, y1]] or [x0, x1, y0, y1]."
    )
    view: OneOf[Literal["streamlines", "arrows"]] = Field(
        "streamlines",
        description="Draws the flow as evenly spaced lines, or as a grid of arrows, longer where faster.",
    )
    density: Annotated[float, real(0.25, 2)] = Field(
        1, description="2 sets the lines or arrows twice as close."
    )
    sweep: list[Annotated[Keys, written_as("Frame")]] = Field(
        [], max_length=MAX_FRAMES, description="Overrides, one for each frame."
    )
