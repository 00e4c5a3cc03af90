"""Settles a field, its attractors and its frames."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from attnfig.compute.attractors import attractors
from attnfig.compute.field import Array, Attention, Field, Relu
from attnfig.diagrams.tables import Table, table_of
from attnfig.diagrams.vector_field.model import NARROWEST, Extent, VectorField
from attnfig.diagrams.vector_field.wording import caption
from attnfig.errors import Report, Stopped
from attnfig.spec.common import Figure
from attnfig.spec.nodes import Mapping, mark_of, merged
from attnfig.spec.validation import validate
from attnfig.text.label import Label, expanding

_ATTENTION_KEYS = ("vectors", "value_vectors", "names", "qk", "temperature", "activation")
_HEADROOM, _WITHOUT_VECTORS = 1.2, 6.0
_MOST_INTERVALS, _UNROUND_INTERVALS = 40, 24


class Content(NamedTuple):
    spec: VectorField
    field: Field
    attractors: Array
    extent: Extent
    caption: Label | None
    """What sets this frame apart from the others."""
    family: tuple[VectorField, ...]
    """The finished figure, and then each frame."""
    extents: tuple[Extent, ...]
    """Of each in the family."""


def resolve(spec: VectorField, report: Report) -> Content:
    _check([spec], report)
    family = (spec, *(_frame(spec, overrides, report) for overrides in spec.sweep))
    _check(family[1:], report)
    if all(one.activation == "hardmax" for one in family) and any(one.temperature != 1 for one in family):
        report.note("hardmax has no temperature, so it changes nothing", spec.location_of("activation"))
    default = _default_extent(family)
    return _content(0, family, tuple(one.extent or default for one in family))


def frames(content: Content) -> list[Content]:
    return [_content(n, content.family, content.extents) for n in range(1, len(content.family))]


def tables(content: Content) -> dict[str, Table]:
    points = np.stack(np.meshgrid(*map(_grid, content.extent)), -1).reshape(-1, 2)
    field = np.hstack([points, content.field.velocity(points)])
    names = [f"attractor-{n + 1}" for n in range(len(content.attractors))]
    return {
        "field": table_of(field, columns=["x", "y", "u", "v"]),
        "attractors": Table(names, ["x", "y"], content.attractors),
    }


def _content(number: int, family: tuple[VectorField, ...], extents: tuple[Extent, ...]) -> Content:
    spec = family[number]
    field = _field(spec)
    overrides = family[0].sweep[number - 1] if number else {}
    label = spec.title if "title" in overrides else caption(spec, family)
    return Content(spec, field, attractors(field), extents[number], label, family, extents)


def _field(spec: VectorField) -> Field:
    if spec.relu:
        return Relu(np.array(spec.relu))
    keys = np.array(spec.vectors) @ np.array(spec.qk or np.eye(2)).T
    temperature = 0 if spec.activation == "hardmax" else spec.temperature
    return Attention(keys, np.array(spec.value_vectors or spec.vectors), temperature)


def _frame(spec: VectorField, overrides: Mapping, report: Report) -> VectorField:
    base, own = Mapping(spec.as_written), Mapping()
    del base["sweep"]
    own.mark = overrides.mark
    for key, value in overrides.items():
        if key != "title" and key in (*Figure.keys(), "sweep"):
            hint = "move it to the top level of the spec"
            report.error(f'"{key}" is for the whole figure, not one frame', mark_of(key), hint)
        else:
            own[key] = value
    with expanding(spec.macros):
        return validate(VectorField, merged(base, own), report)


def _check(specs: Sequence[VectorField], report: Report) -> None:
    faults = [(text, spec.location_of(key), hint) for spec in specs for text, key, hint in _faults(spec)]
    for fault in faults:
        report.error(*fault)
    if faults:
        raise Stopped


def _faults(spec: VectorField) -> Iterator[tuple[str, str, str]]:
    """The message, the key and the hint of each."""
    if spec.relu:
        for key in (key for key in _ATTENTION_KEYS if key in spec.model_fields_set):
            yield f'a "relu" layer has no attention, so it takes no "{key}"', key, f"remove relu or {key}"
    elif not spec.vectors:
        yield '"vectors" is missing', "vectors", "add vectors: [[0, 4.5], [3, 0]], or a relu matrix"
    else:
        count = len(spec.vectors)
        if spec.value_vectors and len(spec.value_vectors) != count:
            message = f'"value_vectors" is {len(spec.value_vectors)} × 2, but "vectors" is {count} × 2'
            yield message, "value_vectors", "give one value vector for each vector"
        if spec.names is not None and len(spec.names) != count:
            message = f'"names" has {len(spec.names)}, but "vectors" is {count} × 2'
            yield message, "names", "give one name for each vector"


def _default_extent(family: tuple[VectorField, ...]) -> Extent:
    """A round square about the origin that holds every frame's vectors, and so their attractors too."""
    pairs = [pair for spec in family for pair in (*(spec.vectors or ()), *(spec.value_vectors or ()))]
    largest = max((abs(number) for pair in pairs for number in pair), default=0)
    needed = max(_HEADROOM * largest, NARROWEST) if largest else _WITHOUT_VECTORS
    power = math.floor(math.log10(needed))
    half = next(h for n in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if (h := float(f"{n}e{power}")) >= needed)
    return Extent((-half, half), (-half, half))


def _grid(span: tuple[float, float]) -> Array:
    """From end to end, on round numbers if the ends allow it."""
    low, high = span
    power = math.floor(math.log10((high - low) / _MOST_INTERVALS))
    for step in (n * 10.0**power for n in (1, 2, 2.5, 5, 10)):
        first, last = round(low / step), round(high / step)
        if last - first <= _MOST_INTERVALS and abs(low / step - first) + abs(high / step - last) < 1e-6:
            return np.round(np.arange(first, last + 1) * step, 2 - power)
    return np.linspace(low, high, _UNROUND_INTERVALS + 1)
