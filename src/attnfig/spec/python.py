"""Turns Python values into the data that the YAML loader would give."""

from __future__ import annotations

import os
import re
from collections import abc
from typing import Any

from attnfig.data.tokenizer import LENT
from attnfig.errors import Problem
from attnfig.spec.nodes import InMemory, Mapping, Scalar, Sequence
from attnfig.spec.yaml_mistakes import MAX_DEPTH, too_deep

_ARRAY_KEYS = ("data", "weights", "file")
_TOKEN_KEYS = ("tokens", "queries", "keys")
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
    if key == "image" and (hasattr(value, "getbands") or hasattr(value, "shape")):
        return InMemory(value)
    if isinstance(value, abc.Mapping):
        return Mapping((Scalar(name), as_nodes(entry, str(name), depth + 1)) for name, entry in value.items())
    if hasattr(value, "tolist"):
        return as_nodes(value.tolist(), key, depth + 1)
    if isinstance(value, list | tuple | range):
        value = _with_tokens(value) if key in _TOKEN_KEYS else value
        return Sequence(as_nodes(entry, "", depth + 1) for entry in value)
    raise Problem(f'"{key or "a list"}" cannot hold a {type(value).__name__}')


def _with_tokens(entries: Any) -> Any:
    """With a tokenizer, a list of ids becomes tokens, and so does each list of a batch."""
    tokenizer = LENT.get()
    if tokenizer is None:
        return entries
    plain = [entry.tolist() if hasattr(entry, "tolist") else entry for entry in entries]
    is_batch = all(isinstance(entry, list | tuple) for entry in plain)
    lists = plain if is_batch else [plain]
    if not plain or not all(type(id) is int for ids in lists for id in ids):
        return entries
    tokens = [tokenizer.tokens(ids) for ids in lists]
    return tokens if len(tokens) > 1 else tokens[0]


def _is_array(value: Any, key: str) -> bool:
    if key != "weights":
        return not (isinstance(value, abc.Mapping) and {"file", "array"} & {*value})
    # One row of weights is a list to `self-attention`.
    first = value[0] if isinstance(value, list | tuple) and value else None
    return _has_rows(value) or len(getattr(first, "shape", ())) > 0


def _has_rows(value: Any) -> bool:
    return len(getattr(value, "shape", ())) > 1
