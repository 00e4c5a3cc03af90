"""The keys of `shaded-text`."""

from __future__ import annotations

from pydantic import Field

from attnfig.spec.tokens import TokenChoice
from attnfig.spec.weights import ColorScale, Weights


class ShadedText(Weights):
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    focus: TokenChoice | None = Field(
        None, description="The query whose weights shade the text. One row of weights needs none."
    )
