"""The keys of `overlay`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from attnfig.spec.fields import FileOrValues, OneOf, Switch, integer
from attnfig.spec.tokens import TokenChoice
from attnfig.spec.weights import ColorScale, Weights
from attnfig.spec.weights_source import Count


class Overlay(Weights):
    image: FileOrValues | None = Field(
        None,
        description="The image as the model saw it, after any cropping. Without one, only patches are drawn.",
    )
    view: OneOf[Literal["cells", "smooth", "spotlight"]] = Field(
        "cells",
        description="A color on each patch, colors that blend, or the image lit by the weights.",
    )
    color_scale: ColorScale | None = Field(None, description="How weights become colors.")
    focus: TokenChoice | None = Field(None, description="The query. By default the first token.")
    prefix_tokens: Count | None = Field(None, description="How many tokens come before the patches.")
    patches: list[Annotated[int, integer(1, 8192)]] | None = Field(
        None,
        min_length=2,
        max_length=2,
        description="The rows and the columns of patches. By default a square.",
    )
    show_image: Switch = Field(True, description="Sets the plain image beside the overlay.")
