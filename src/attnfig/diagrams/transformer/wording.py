"""The words for sizes, and for which of the layers have a part."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from attnfig import errors
from attnfig.data.models.architecture import FeedForward, Tower
from attnfig.diagrams.transformer.model import Transformer

NO_BREAK = "\N{NO-BREAK SPACE}"
_ACTIVATIONS = {"gelu": "GELU", "quick_gelu": "GELU", "relu": "ReLU", "silu": "SiLU", "swish": "SiLU"}
_GATED = {"GELU": "GeGLU", "ReLU": "ReGLU", "SiLU": "SwiGLU"}


def n_layers(spec: Transformer, tower: Tower) -> str:
    """As a count of the flow language: digits, a symbol in dollars, or a phrase."""
    if spec.n_layers:
        bare = spec.n_layers.source.strip("$")
        return bare if bare.isdecimal() else spec.n_layers.source
    return str(tower.n_layers or "$N$")


def ems(spec: Transformer, count: float) -> str:
    """As a length of the flow language."""
    return f"{count * (spec.font_size or 8):.4g}pt"


def rounded(count: float) -> str:
    """To three digits, as in "37.6B"."""
    short = float(f"{count:.3g}")
    power = min(4, (len(f"{short:.0f}") - 1) // 3)
    return f"{short / 1000**power:g}{' KMBT'[power]}".strip()


def joined(*phrases: object, separator: str = ", ") -> str:
    return separator.join(str(phrase) for phrase in phrases if phrase)


def lines(*phrases: object) -> str:
    return joined(*phrases, separator="\n")


def counted(count: int, noun: str) -> str:
    """Empty for a count that is not known."""
    return errors.counted(count, noun) if count else ""


def table(rows: int, columns: int) -> str:
    return f"{rows} × {columns}" if rows and columns else ""


def to(width: int) -> str:
    return f"to {width}" if width else ""


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def activation(ffn: FeedForward) -> str:
    name = ffn.activation
    return _ACTIVATIONS.get(name.lower()) or ("GELU" if name.startswith("gelu") else name)


def network_name(ffn: FeedForward) -> str:
    plain = activation(ffn)
    return _GATED.get(plain, f"gated {plain}") if ffn.gated else plain


def hidden_layer(ffn: FeedForward, d_ff: int) -> str:
    return joined(network_name(ffn), d_ff and f"{d_ff} wide")


def where(phrase: str, flags: Sequence[object], are_all_layers: bool = True) -> str:
    """The phrase, and in which layers it holds unless it does in all. There is a flag for each layer."""
    has = [*map(bool, flags)]
    if all(has) or not any(has):
        return phrase if any(has) else ""
    if not are_all_layers:
        return f"{phrase} in {sum(has)} of these layers"
    if len([*groupby(has)]) == 2:
        end = "first" if has[0] else "last"
        return f"{phrase} in the {end} {counted(sum(has), 'layer').removeprefix('1 ')}"
    period = next((n for n in range(2, len(has) // 2 + 1) if has[n:] == has[:-n]), None)
    if period:
        return f"{phrase} in {sum(has[:period])} of every {period} layers"
    return f"{phrase} in {counted(sum(has), 'layer')}"
