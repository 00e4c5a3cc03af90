"""Turns Python values into the data that the YAML loader would give."""

from __future__ import annotations

import os
import re
from collections import abc
from typing import Any

from attnfig.errors import Problem
from attnfig.spec.nodes import InMemory, Mapping, Scalar, Sequence
from attnfig.spec.yaml_mistakes import MAX_DEPTH, too_deep

_ARRAY_KEYS = ("data", "weights", "file")
_MATRIX_KEY = re.compile(r"[A-Z]|W_\w|memory")


def as_nodes(value: Any, key: str = "", depth: int = 0) -> Any:
    """Arrays of weights stay as they are. Any other array, such as one of tokens, becomes a list."""
    if depth > MAX_DEPTH:
        raise too_deep(None)
    if value is None:
        return None
    if value is ...:
        return Scalar("...")
    if isinstance(value, str | os.PathLike):
        return Scalar.at(os.fspath(value), None, quoted=True)
    if isinstance(value, bool | int | float):
        return Scalar(str(value).lower())
    if (key in _ARRAY_KEYS and _is_array(value, key)) or (_MATRIX_KEY.fullmatch(key) and _has_rows(value)):
        return InMemory(value)
    if isinstance(value, abc.Mapping):
        return Mapping((Scalar(name), as_nodes(entry, str(name), depth + 1)) for name, entry in value.items())
    if hasattr(value, "tolist"):
        return as_nodes(value.tolist(), key, depth + 1)
    if isinstance(value, list | tuple | range):
        return Sequence(as_nodes(entry, "", depth + 1) for entry in value)
    raise Problem(f'"{key or "a list"}" cannot hold a {type(value).__name__}')


def _is_array(value: Any, key: str) -> bool:
    if key != "weights":
        return not (isinstance(value, abc.Mapping) and value.keys() & {"file", "array"})
    # One row of weights is a list to `self-attention`.
    first = value[0] if isinstance(value, list | tuple) and value else None
    return _has_rows(value) or len(getattr(first, "shape", ())) > 0


def _has_rows(value: Any) -> bool:
    return len(getattr(value, "shape", ())) > 1
