"""The kinds of figure. Each is a folder with a `KIND`, imported only when a spec asks for it."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from attnfig.errors import Mark, Problem, Report, choices_hint

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale
    from attnfig.diagrams.tables import Table
    from attnfig.layout.context import Element
    from attnfig.spec import nodes
    from attnfig.spec.common import Figure

KINDS = {
    "self-attention": "One query attending to its inputs: scores, weights, values and their sum",
    "scaled-dot-product": "Q, K and V through MatMul, Scale, Mask and SoftMax",
    "multi-head": "The projections, the heads, their concatenation and the output projection",
    "transformer": "An encoder, a decoder or both, from a few keys or a Hugging Face config.json",
    "head-sharing": "Multi-head, grouped-query, multi-query and latent attention, with the cache size",
    "heatmap": "One head's weights as a matrix, or the difference of two",
    "lines": "Weighted lines between two columns of tokens, or arcs over one row",
    "head-grid": "Layers by heads, on one color scale",
    "head-scores": "One number for each head, such as its entropy or its induction score",
    "shaded-text": "Running text, shaded by the weights of one query",
    "overlay": "A vision transformer's weights over its image",
    "steps": "Attention worked through, matrix by matrix, with the real arithmetic",
    "matmul": "A matrix product, as dot products or as a weighted sum of rows or columns",
    "embedding": "From text to tokens, ids, vectors and positions, and back to probabilities",
    "positional-encoding": "The sinusoidal table, and its curves",
    "mask": "Which keys each query may see: causal, windows, sinks, documents, or an expression",
    "kv-cache": "One decoding step: a new query against the cached keys and values",
    "rope": "A query and a key turned by their positions, pair by pair, and their score",
    "softmax": "Scores to probabilities: temperature, top-k and top-p, or block by block",
    "vector-field": "Attention as a flow in the plane, with its attractors",
    "flow": "Any block diagram, as nested stacks and rows",
    "panels": "Several figures as one, lettered, in rows and columns",
}


class Kind(NamedTuple):
    model: type[Figure]
    resolve: Callable[[Any, Report], Any]
    """Reads and computes. It gives the content that all the functions below take."""
    compose: Callable[[Any], Element]
    tables: Callable[[Any], dict[str, Table]] = lambda _: {}
    """The numbers behind the figure."""
    frames: Callable[[Any], Sequence[Any]] = lambda _: ()
    """The content of each frame of a sweep."""
    figures: Callable[[Any], Mapping[str, nodes.Mapping]] = lambda _: {}
    """The specs of the figures inside it, by id."""
    scale: Callable[[Any], Scale | None] = lambda _: None
    """The color scale that it can share with other panels."""
    shares_legend: bool = False
    """Whether one legend serves all panels of this kind."""
    shader: Callable[[Any], str] | None = None
    expand: Callable[[Any, dict[str, Any], dict[str, Any]], dict[str, Any]] | None = None
    """Writes the spec out in full. It takes the model, its keys, and those of each figure inside it."""
    model_with_data: Callable[[], type[Figure]] | None = None
    """Loads the model for a spec that has `data`, if that is a second and costlier one."""

    def model_for(self, keys: Mapping[str, Any]) -> type[Figure]:
        return self.model_with_data() if self.model_with_data and keys.get("data") is not None else self.model


def kind_name(typed: str, mark: Mark | None = None) -> str:
    name = "-".join(typed.lower().replace("_", " ").split())
    if name not in KINDS:
        raise Problem(f'unknown kind "{typed}"', mark, choices_hint(name, KINDS, "kinds"))
    return name


def load_kind(name: str) -> Kind:
    return cast(Kind, importlib.import_module(f"{__name__}.{name.replace('-', '_')}").KIND)


def starter(name: str) -> str:
    return (Path(__file__).parent / name.replace("-", "_") / "starter.yaml").read_text(encoding="utf-8")
