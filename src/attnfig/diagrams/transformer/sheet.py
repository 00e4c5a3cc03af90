"""`detail: sheet`: the model, with zooms into its sublayers, its pattern of layers and its counts.

A slide is only half as high as a page. There the blocks are fewer and say less, and the zooms use its width.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from attnfig.data.models.architecture import Architecture, Tower
from attnfig.diagrams.transformer import attention, facts, feed_forward, pattern, sublayers, wording
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import Keys, keys, walk
from attnfig.diagrams.transformer.sheet_towers import PageTower, SlideTower
from attnfig.diagrams.transformer.wording import capitalized


def expand(spec: Transformer, model: Architecture) -> Keys:
    tower, is_slide = model.towers[-1], spec.is_slide
    drawing = SlideTower if is_slide else PageTower
    whole = sublayers.towers([drawing(spec, model, one) for one in model.towers])
    strip = pattern.strip(tower, spec.index_base, is_slide)
    *mixers, network = zooms = [*_zooms(spec, tower)]
    parts = _Parts(
        {"id": "model", "stack": whole["stack"]},
        mixers,
        network,
        [*facts.tiles(spec, model)],
        strip and {"stack": [strip]},  # In a stack, it is centered with its labels.
    )
    if spec.direction in ("left", "right"):
        grid = _column(parts.headline, _row(network), parts.model, _row(*mixers), parts.strip)
    elif tower.parallel_norms:
        # The two sublayers stand side by side, so each opens to its own side.
        grid = _column(parts.headline, _row(_column(*mixers), parts.model, network), parts.strip)
    else:
        grid = _for_a_slide(parts, len(model.towers)) if is_slide else _for_a_page(parts, spec.direction)
    cones = [
        {"at": f"{tower.name}-{'ffn' if one is network else 'attention'}", "to": one["id"]} for one in zooms
    ]
    return keys(**grid, zooms=cones, wires=whole["wires"] + feed_forward.wires("moe", tower) * (not is_slide))


class _Parts(NamedTuple):
    model: Keys
    mixers: list[Keys]
    """The zoom of each sort of attention."""
    network: Keys
    facts: list[Keys]
    strip: Keys | None

    @property
    def headline(self) -> Keys | None:
        return {"id": "counts", "grid": [self.facts]} if self.facts else None

    @property
    def fact_list(self) -> Keys | None:
        return {"id": "counts", "gap": "0", **_column(*self.facts)} if self.facts else None


def _column(*items: Keys | None) -> Keys:
    return {"grid": [[item] for item in items if item]}


def _row(*items: Keys | None) -> Keys:
    return {"grid": [[item for item in items if item]]}


def _for_a_page(parts: _Parts, direction: str) -> Keys:
    zooms = _column(*[parts.network, *parts.mixers][:: 1 if direction == "up" else -1])
    if len(parts.mixers) > 1:
        return _column(
            _row(_column(parts.fact_list, parts.model), zooms) | {"column_gap": "9mm"}, parts.strip
        )
    return _column(parts.headline, _row(parts.model, zooms), parts.strip)


def _for_a_slide(parts: _Parts, n_towers: int) -> Keys:
    *others, last = parts.mixers
    if others:
        columns = _column(parts.fact_list, parts.strip, *others), parts.model, _column(parts.network, last)
        return _row(*columns) | {"column_gap": ["1mm", "4mm"]}
    if n_towers > 1:
        return _row(parts.model, _column(parts.fact_list, parts.network, last))
    return _row(
        _column(parts.model, parts.strip) | keys(row_gap=parts.strip and "3mm"),
        _column(_row(parts.network, parts.fact_list), last),
    )


def _zooms(spec: Transformer, tower: Tower) -> Iterator[Keys]:
    """One for each sort of attention, and then that of the feed-forward."""
    sorts, ffn, is_terse = attention.sorts(tower), feed_forward.leading(tower), spec.is_slide

    def zoom(id: str, title: str, items: list[Keys], role: str) -> Keys:
        # Three zooms leave no height for a name of their input.
        start = {"id": f"{id}-input", "text": "" if is_terse or len(sorts) > 1 else "$x$"}
        stack = [start, *items] if is_terse else [start, *items, {"id": f"{id}-output", "text": ""}]
        return keys(id=f"{id}-zoom", title=capitalized(title), fill="none", outline=role, stack=stack)

    for number, sort in enumerate(sorts, 1):
        id, title = "attention" if number == 1 else f"attention-{number}", attention.name(sort[0])
        if len(sorts) > 1:
            title = pattern.attention_name(sort[0])
            title += "" if is_terse else f", in {wording.counted(len(sort), 'layer')}"
        items = attention.opened(id, sort, tower, is_terse)
        if sort[0].mechanism == "softmax" and not is_terse:
            # Else the queries would look wider than the keys, as if they had more heads, and stand apart.
            for item in walk(items):
                if re.fullmatch(f"{id}-[qkv](-norm|-rope)?", item.get("id", "")):
                    item["width"] = wording.ems(spec, 4.9)
                elif "row" in item:
                    item["gap"] = wording.ems(spec, 1.2)
        yield zoom(id, title, items, "attention")
    title = wording.network_name(ffn) if ffn.gated else "MLP"
    if ffn.n_experts:
        title = "experts" if is_terse else "mixture of experts"
    yield zoom("ffn", title, feed_forward.opened(ffn, tower, "terse" if is_terse else "blocks"), "ffn")
