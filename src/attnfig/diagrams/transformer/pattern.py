"""The strip that shows which layer is of which sort."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from attnfig.data.models.architecture import Attention, FeedForward, Tower
from attnfig.diagrams.transformer import attention
from attnfig.diagrams.transformer.parts import Keys, keys
from attnfig.diagrams.transformer.wording import capitalized
from attnfig.errors import Problem
from attnfig.spec.cells import MAX_SIDE

_PAGE_MM, _SLIDE_MM, _WIDEST_CELL_MM = 88, 22, 4


class _Row(NamedTuple):
    name: str
    role: str
    flags: list[bool]
    """Which layers have it."""


def strip(tower: Tower, first_number: int, is_terse: bool) -> Keys | None:
    """A column for each layer, and a row for each sort of part. A terse strip has only the rows that vary."""
    rows, n_layers = [row for row in _rows(tower) if not (is_terse and all(row.flags))], tower.n_layers
    if not (rows and n_layers):
        return None
    if n_layers > MAX_SIDE:
        raise Problem(f"the model has {n_layers:,} layers, and a sheet shows at most {MAX_SIDE}")
    width = min(_WIDEST_CELL_MM, (_SLIDE_MM if is_terse else _PAGE_MM) / n_layers)
    # Narrow cells would be all outline, so theirs is pale.
    regions = [
        keys(where=f"q == {n}", role=row.role, outline=f"{row.role}!45" * (width < 1.1), thickness="thin")
        for n, row in enumerate(rows)
    ]
    return keys(
        id="pattern",
        cells=[["" if has else None for has in row.flags] for row in rows],
        row_labels=[f"{sum(row.flags)} × {row.name}" for row in rows],
        column_labels=None if is_terse else _numbers(n_layers, first_number),
        column_label_side=None if is_terse else "bottom",
        regions=regions,
        width=f"{width:.2f}mm",
        height="2.4mm",
        row_gap="0.4mm" * (len(rows) > 1),
        label="Layers, first to last" if is_terse else capitalized(f"{tower.name} layer"),
    )


def _numbers(n_layers: int, first: int) -> list[str]:
    """The first, the last, and some round ones that keep clear of those two."""
    step = next(step for step in (1, 2, 4, 8, 16, 32) if n_layers / step <= 16)
    inner = [n for n in range(n_layers) if (n + first) % step == 0 and min(n, n_layers - 1 - n) >= 0.7 * step]
    return [str(n + first) if n in (0, n_layers - 1, *inner) else "" for n in range(n_layers)]


def _rows(tower: Tower) -> Iterator[_Row]:
    attentions = [layer.attention for layer in tower.layers]
    for names, role in (
        ([*map(attention_name, attentions)], "attention"),
        ([_feed_forward_name(layer.feed_forward, tower) for layer in tower.layers], "ffn"),
    ):
        for name in dict.fromkeys(names):
            yield _Row(name, role, [one == name for one in names])
    turns = any(one.positions == "rope" for one in attentions)
    lacks_rope = [turns and one.positions == "none" and one.mechanism != "deltanet" for one in attentions]
    for row in (
        _Row("no RoPE", "norm", lacks_rope),
        _Row("reused $K$, $V$", "norm", [one.reuses_kv for one in attentions]),
    ):
        if any(row.flags):
            yield row


def attention_name(one: Attention) -> str:
    is_plain = one.mechanism == "softmax" and not one.output_gate
    return attention.reach(one) or ("full attention" if is_plain else attention.name(one))


def _feed_forward_name(one: FeedForward, tower: Tower) -> str:
    if one.n_experts:
        return "experts"
    sorts = {layer.feed_forward for layer in tower.layers}
    return "feed-forward" if len(sorts) == 1 else f"dense, {one.d_ff} wide"
