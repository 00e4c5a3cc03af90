"""The keys `venue` and `width`."""

from __future__ import annotations

from typing import Any

from attnfig.errors import Problem
from attnfig.models.fields import Length, to_length, to_text


def to_venue(value: Any) -> str:
    return to_text(value)


def to_width(value: Any) -> Length:
    if (length := to_length(value)).points <= 0:
        raise Problem(f"the width must be more than nothing, not {length.text}")
    return length
