"""The keys `venue` and `width`."""

from __future__ import annotations

import re
from typing import Any

from attnfig.errors import Problem, choices_hint, closest
from attnfig.spec.fields import Length, to_length, to_text
from attnfig.spec.forms import Schema, choices

NAMED_WIDTHS = ("column", "text")


def to_venue(value: Any) -> str:
    from attnfig.themes.venues import venues

    known, name = venues(), to_text(value).strip().lower()
    if name not in known:
        bare = re.sub("[^a-z]", "", name)
        guess = next((venue.name for venue in known.values() if bare in venue.also), bare)
        hint = choices_hint(guess, known, "venues") + ". For any other, give font, font_size and width"
        raise Problem(f'unknown venue "{value}"', hint=hint)
    return name


def venue_names() -> Schema:
    from attnfig.themes.venues import venues

    return choices(*venues())


def to_width(value: Any) -> Length:
    """A named width has no length until the venue is known."""
    text = to_text(value)
    if (name := text.strip().lower()) in NAMED_WIDTHS:
        return Length(0, name, text.mark)
    if guess := closest(re.sub(r"\\|width", "", name), NAMED_WIDTHS):
        raise Problem(f'"{text}" is not a width', hint=f'did you mean "{guess}"? Or give a length, as in 8cm')
    if (length := to_length(value)).points <= 0:
        raise Problem(f"the width must be more than nothing, not {length.text}")
    return length
