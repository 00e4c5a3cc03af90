"""The keys of `head-grid`."""

from __future__ import annotations

import re
from typing import Any

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.common import Model
from attnfig.spec.fields import LabelField, Listed
from attnfig.spec.nodes import mark_of
from attnfig.spec.weights import ColorScale, Weights
from attnfig.spec.weights_source import Count


class HeadChoice(Model):
    layer: Count | None = Field(None, description="The layer, counted from 0.")
    head: Count | None = Field(None, description="The head, counted from 0.")
    label: LabelField | None = Field(None, description="What the outline means.")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        """Elsewhere a head may be written as L4/H3, so that is what people try here."""
        typed = data.get("head") if isinstance(data, dict) else data
        id = re.fullmatch(r"L([0-9]+)/H([0-9]+)", typed, re.I) if isinstance(typed, str) else None
        if id or isinstance(data, str):
            layer, head = id.groups() if id else (4, 3)
            hint = f"write {{layer: {layer}, head: {head}}}"
            raise Problem(f'a highlight takes a layer and a head, not "{typed}"', mark_of(typed), hint)
        return data


class HeadGrid(Weights):
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    highlight: Listed[HeadChoice] = Field([], max_length=200, description="Heads to outline.")
