"""The key `raw`."""

from __future__ import annotations

from pydantic import Field

from attnfig.spec.fields import TextField
from attnfig.spec.model import Model


class Raw(Model):
    tikz: TextField | None = Field(None, description="TikZ commands, drawn last. Nodes are named by id.")
    typst: TextField | None = Field(None, description="CeTZ calls, drawn last. Elements are named by id.")
