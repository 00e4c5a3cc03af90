"""The keys of `transformer`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from attnfig.data.models.architecture import MAX_LAYERS
from attnfig.diagrams.flow.model import FlowFigure
from attnfig.spec.fields import FileField, LabelField, OneOf, integer
from attnfig.spec.item_values import Count
from attnfig.spec.tokens import OR_FILE, Token

Towers = Literal["encoder-decoder", "encoder", "decoder"]
NormPlace = Literal["post", "pre"]
Encoding = Literal["sinusoidal", "learned", "rope", "relative", "none"]
Size = Annotated[int, integer(1, 10**9)]
_STRUCTURAL_KEYS = {"architecture", "norm", "encoding", "detail", "config", "n_layers", "tokens"}


class Transformer(FlowFigure):
    """A key that is given wins over the config."""

    to_shrink = "lower font_size, or write detail: stack or direction: right"
    defines_parts = FlowFigure.defines_parts | _STRUCTURAL_KEYS

    config: FileField | None = Field(
        None, description="A Hugging Face config.json, or its folder. A key that is given wins over it."
    )
    architecture: OneOf[Towers] | None = Field(None, description="The towers to draw. By default both.")
    norm: OneOf[NormPlace] | None = Field(
        None, description="Whether a norm comes after its sublayer, as by default, or before it."
    )
    encoding: OneOf[Encoding] | None = Field(None, description="How positions get in; sinusoidal by default.")
    detail: OneOf[Literal["sublayers", "stack", "tokens", "sheet"]] = Field(
        "sublayers",
        description="One layer's sublayers, a box for each layer, a lane for each token, or a sheet.",
    )
    n_layers: Count | None = Field(None, description="The number of layers, or a symbol; N by default.")
    n_heads: Size | None = Field(None, description="The number of query heads, to print.")
    n_kv_heads: Size | None = Field(None, description="The number of key and value heads, to print.")
    d_model: Size | None = Field(None, description="The model's width, to print.")
    d_ff: Size | None = Field(None, description="The feed-forward's width, to print.")
    input: LabelField | None = Field(None, description="The label where the figure starts.")
    output: LabelField | None = Field(None, description="The label where it ends.")
    tokens: Annotated[list[Token], OR_FILE] | None = Field(
        None, min_length=1, max_length=64, description="The lanes of detail: tokens."
    )

    @property
    def depth(self) -> int | None:
        """`n_layers`, if it is a number for which each layer can be listed."""
        bare = self.n_layers.source.strip("$") if self.n_layers else ""
        return int(bare) if bare.isdecimal() and len(bare) < 9 and 0 < int(bare) <= MAX_LAYERS else None
