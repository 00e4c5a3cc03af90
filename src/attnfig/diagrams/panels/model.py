"""The keys of `panels`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from attnfig.spec.fields import OneOf, integer
from attnfig.spec.nesting import Container, Keys

MAX_PANELS = 100


class Panels(Container):
    to_shrink = "give more columns, or fewer panels"
    defines_parts = frozenset({"panels", "each"})

    panels: list[Keys] = Field(
        min_length=1,
        max_length=MAX_PANELS,
        description="A spec for each panel. Its title goes in its caption, after the letter.",
    )
    each: Keys | None = Field(
        None, description="Keys that all panels share. Mappings merge deeply, and a panel's own value wins."
    )
    columns: Annotated[int, integer(1, MAX_PANELS)] | None = Field(
        None,
        description="Panels in a row. By default up to four, or fewer if they would be too wide or cramped.",
    )
    share: OneOf[Literal["color_scale"]] | None = Field(
        None, description="color_scale gives the panels one range and one color bar."
    )
