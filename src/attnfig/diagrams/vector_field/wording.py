"""What the vectors are called, and what a frame says about itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attnfig.diagrams.vector_field.model import Pairs, VectorField
from attnfig.layout.numerals import power_of_ten
from attnfig.text.label import Label, parse_label

_MOST_LISTED = 4


def vector_name(spec: VectorField, number: int) -> Label:
    if spec.names:
        return spec.names[number]
    return parse_label(f"${'k' if spec.value_vectors else 'f'}_{{{number + 1}}}$")


def value_name(number: int) -> Label:
    return parse_label(f"$v_{{{number + 1}}}$")


def caption(spec: VectorField, family: Sequence[VectorField]) -> Label | None:
    """The settings that are not the same throughout a sweep."""

    def varies(setting: Callable[[VectorField], object]) -> bool:
        return any(setting(other) != setting(spec) for other in family)

    parts = []
    if spec.relu and varies(lambda one: one.relu):
        parts.append(f"ReLU, $M = {_matrix(spec.relu)}$")
    if spec.vectors and varies(lambda one: one.activation == "softmax" and one.temperature):
        number = _number(spec.temperature)
        softmax = f"Temperature ${number}$" if "^" in number else f"Temperature {number}"
        parts.append("Hardmax" if spec.activation == "hardmax" else softmax)
    if spec.vectors and varies(lambda one: one.qk):
        parts.append(f"$M = {_matrix(spec.qk or ((1, 0), (0, 1)))}$")
    moved = [
        f"{vector_name(spec, n).source if key == 'vectors' else value_name(n).source} at "
        f"$({_number(x)}, {_number(y)})$"
        for key in ("vectors", "value_vectors")
        for n, (x, y) in enumerate(getattr(spec, key) or ())
        if any((getattr(other, key) or ())[n : n + 1] != ((x, y),) for other in family)
    ]
    parts += moved if len(moved) <= _MOST_LISTED else [*moved[:_MOST_LISTED], "…"]
    return parse_label(", ".join(parts)) if parts else None


def _number(value: float) -> str:
    digits, _, power = f"{value + 0:.4g}".partition("e")
    return power_of_ten(digits, power) if power else digits


def _matrix(rows: Pairs) -> str:
    body = r" \\ ".join(" & ".join(map(_number, row)) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
