"""Plain data that remembers where it was typed.

Every scalar stays text until a model asks for something else, so `no`, `007` and `2:5` are never guessed at.
"""

from __future__ import annotations

import re
from typing import Any

from attnfig.errors import Mark


class Scalar(str):
    mark: Mark | None = None
    quoted = False
    in_brackets = False
    """Whether it stands inside `[...]` or `{...}`, where a comma ends it."""

    @staticmethod
    def at(text: str, mark: Mark | None, quoted: bool = False) -> Scalar:
        scalar = Scalar(text)
        scalar.mark, scalar.quoted = mark, quoted
        return scalar


class Sequence(list[Any]):
    mark: Mark | None = None
    end: Mark | None = None


class Mapping(dict[str, Any]):
    """Its keys are scalars, so they have marks too."""

    mark: Mark | None = None
    end: Mark | None = None

    def key(self, name: str) -> str:
        return next((key for key in self if key == name), name)


def mark_of(value: object) -> Mark | None:
    mark = getattr(value, "mark", None)
    return mark if isinstance(mark, Mark) else None


def in_place_of(shorthand: object, entries: dict[str, Any]) -> Mapping:
    """The mapping that a shorthand stands for, marked where that was typed."""
    spelled = Mapping(entries)
    spelled.mark = mark_of(shorthand)
    return spelled


def is_unquoted(value: object, *spellings: str) -> bool:
    return isinstance(value, str) and value in spellings and not getattr(value, "quoted", False)


def as_typed(value: Sequence | Mapping) -> str | None:
    """The text of a list or mapping that was written in brackets on one line."""
    start, end = value.mark, value.end
    if start and end and start.line == end.line:
        text = start.source.line(start.line)[start.column - 1 : end.column - 1]
        return text if re.match(r"[\[{]", text) else None
    return None


def has_key(value: Any, *names: str) -> bool:
    """Whether one of these is a key anywhere inside it."""
    if isinstance(value, Mapping):
        return any(key in names or has_key(entry, *names) for key, entry in value.items())
    return isinstance(value, Sequence) and any(has_key(item, *names) for item in value)


def in_quotes(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def copied(value: Any) -> Any:
    """A copy whose lists and mappings may be changed, also where aliases shared them."""
    if not isinstance(value, Sequence | Mapping):
        return value
    copy = (
        Sequence(map(copied, value))
        if isinstance(value, Sequence)
        else Mapping((key, copied(entry)) for key, entry in value.items())
    )
    copy.mark, copy.end = value.mark, value.end
    return copy


def merged(base: Any, nearer: Any) -> Any:
    """Mappings merge deeply. Anything else is replaced by the nearer value."""
    if not (isinstance(base, Mapping) and isinstance(nearer, Mapping)):
        return nearer
    result = Mapping((key, value) for key, value in base.items() if key not in nearer)
    result.update((key, merged(base.get(key), value)) for key, value in nearer.items())
    result.mark, result.end = nearer.mark or base.mark, None
    return result


class InMemory:
    """Numbers that go to the readers as they are: an array, a tensor, or lists that are checked."""

    def __init__(self, values: object) -> None:
        self.values = values
