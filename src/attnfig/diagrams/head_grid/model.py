"""The keys of `head-grid`."""

from __future__ import annotations

from pydantic import Field

from attnfig.spec.common import Model
from attnfig.spec.fields import LabelField, Listed
from attnfig.spec.weights import ColorScale, Weights
from attnfig.spec.weights_source import Count


class HeadChoice(Model):
    layer: Count | None = Field(None, description="The layer, counted from 0.")
    head: Count | None = Field(None, description="The head, counted from 0.")
    label: LabelField | None = Field(None, description="What the outline means.")


class HeadGrid(Weights):
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    highlight: Listed[HeadChoice] = Field([], max_length=200, description="Heads to outline.")
