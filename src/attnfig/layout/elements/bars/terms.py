"""What a bar chart is made of, before anything is measured. Texts are the sources of labels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Bar(NamedTuple):
    value: float | None
    """None if only what it was is left."""
    text: str
    former: float | None = None
    """The larger value that it had, which is drawn as a dashed outline."""
    is_pale: bool = False


class BarRow(NamedTuple):
    id: str
    """Rows that follow each other with one id are one part, whose cells are their bars."""
    name: str
    bars: Sequence[Bar]
    """Of the first columns, or of all."""
    paint: str
    top: float | None = None
    """The end of its axis. Without one it has no axis, and its bars may be negative."""
    detail: str = ""
    """Under its name."""
    arrow: str = ""
    """What is done to the row above to get this one."""


class Tally(NamedTuple):
    """A number that is carried down beside the rows of a part."""

    id: str
    name: str
    beside: str
    texts: Sequence[str]
    changes: Sequence[str]
    """From each row to the next."""
