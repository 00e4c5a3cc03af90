"""`detail: sheet`: the model, with zooms into its sublayers, its pattern of layers and its counts.

A slide is only half as high as a page. There the blocks are fewer and say less, and the zooms use its width.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from attnfig.data.models.architecture import Architecture, Tower
from attnfig.diagrams.transformer import attention, ends, feed_forward, pattern, sublayers, wording
from attnfig.diagrams.transformer.counts import counts
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import Keys, block, keys, walk
from attnfig.diagrams.transformer.wording import capitalized, joined, lines


def expand(spec: Transformer, model: Architecture) -> Keys:
    tower, is_slide = model.towers[-1], spec.is_slide
    drawing = _SlideTower if is_slide else _Tower
    whole = sublayers.towers([drawing(spec, model, one) for one in model.towers])
    strip = pattern.strip(tower, spec.index_base, is_slide)
    *mixers, network = zooms = [*_zooms(tower, is_slide)]
    parts = _Parts(
        {"id": "model", "stack": whole["stack"]},
        mixers,
        network,
        [*_counts(model, _ems(spec, 10))],
        strip and {"stack": [strip]},  # In a stack, it is centered with its labels.
    )
    if spec.direction in ("left", "right"):
        grid = _column(parts.headline, network, parts.model, *mixers, parts.strip)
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
        return _column(_row(_column(parts.fact_list, parts.model), zooms), parts.strip)
    return _column(parts.headline, _row(parts.model, zooms), parts.strip)


def _for_a_slide(parts: _Parts, n_towers: int) -> Keys:
    *others, last = parts.mixers
    if others:
        columns = _column(parts.fact_list, parts.strip, *others), parts.model, _column(parts.network, last)
        return _row(*columns) | {"column_gap": ["1mm", "4mm"]}
    if n_towers > 1:
        return _row(parts.model, _column(parts.fact_list, parts.network, last))
    return _row(_column(parts.model, parts.strip), _column(_row(parts.network, parts.fact_list), last))


def remarks(model: Architecture) -> Iterator[str]:
    """What the counts hold that the drawing does not."""
    tower = model.towers[-1]
    unseen = (
        tower.aside and ("the pooler" if tower.aside == ("dense",) else "a second head"),
        tower.d_side_kernel and "a convolution beside the first layer",
        tower.spare_table and "an unused embedding",
    )
    if model.is_countable and any(unseen):
        yield f"Counted but not drawn: {joined(*unseen)}."


def _ems(spec: Transformer, count: float) -> str:
    return f"{count * (spec.font_size or 8):.4g}pt"


class _Tower(sublayers.TowerDrawing):
    """The last tower is the one that the zooms open, and it leaves its sizes to them."""

    @property
    def is_opened(self) -> bool:
        return self.tower is self.model.towers[-1]

    def self_attention(self) -> Keys:
        sorts = attention.sorts(self.tower)
        names = dict.fromkeys(attention.name(sort[0]) for sort in sorts)
        label = "Self-attention" if self.paired or self.tower.parallel_norms else " or\n".join(names)
        sizes = "" if self.is_opened else attention.heads(sorts[0][0])
        return block(f"{self.name}-attention", capitalized(label), "attention", sizes)

    def cross_attention(self) -> Keys:
        beside = None if self.paired else {"id": "memory", "text": "Encoder\nstates"}
        return block("cross-attention", "Cross-attention", "attention", side_input=beside)

    memory_ports = ("cross-attention.left",)

    def feed_forward(self) -> list[Keys]:
        if not self.is_opened:
            return super().feed_forward()
        label = "Mixture of experts" if feed_forward.leading(self.tower).n_experts else "Feed-forward"
        exceptions = "" if self.spec.is_slide else feed_forward.exceptions(self.tower)
        return [block(f"{self.name}-ffn", label, "ffn", exceptions.replace(" in ", "\nin "))]


class _SlideTower(_Tower):
    """All that comes before the layers is one block, and so is all that comes after them."""

    def items(self) -> Iterator[Keys]:
        items, width = [*self.body()], _ems(self.spec, 7.4 if self.tower.parallel_norms else 9.7)
        # A block with a width keeps its lines whole, however tight the sheet gets.
        for item in (item for item in walk(items) if "block" in item):
            item.update(form="box" if item.get("subtitle") else "bar", width=width)
            if item["id"].endswith("layer-input"):
                item.update(block="Layer embedding", subtitle="", form="bar")
        return iter(items)

    def stem(self) -> Iterator[Keys]:
        first, *others = ends.stem(self.tower)
        added = [one["side_input"].get("block", "positions").lower() for one in others if "side_input" in one]
        then = joined(*(one["block"] for one in others if "block" in one))
        label = {"audio": "Convolutions", "tokens": "Token embedding"}.get(self.tower.stem[0], first["block"])
        sizes = first.get("subtitle", "").partition(",")[0]
        more = joined(added and "+ " + joined(*added), then)
        yield first | {"block": label, "subtitle": lines(sizes, more)}

    def head(self) -> Iterator[Keys]:
        steps = [one for one in super().head() if one["id"] != "softmax"]
        if steps:
            label = joined(steps[0]["block"], *(one["block"].lower() for one in steps[1:]))
            yield steps[-1] | {
                "block": label,
                "subtitle": steps[-1].get("subtitle", "").replace(" weights", ""),
            }


def _zooms(tower: Tower, is_terse: bool) -> Iterator[Keys]:
    """One for each sort of attention, and then that of the feed-forward."""
    sorts, ffn = attention.sorts(tower), feed_forward.leading(tower)

    def zoom(id: str, title: str, items: list[Keys], role: str) -> Keys:
        stack = [{"text": ""}, *items]
        if not is_terse and len(sorts) == 1:  # Three zooms leave no height for these ends.
            stack = [{"id": f"{id}-input", "text": "$x$"}, *items, {"text": ""}]
        return {
            "id": f"{id}-zoom",
            "title": capitalized(title),
            "fill": "none",
            "outline": role,
            "stack": stack,
        }

    for number, sort in enumerate(sorts, 1):
        id, title = "attention" if number == 1 else f"attention-{number}", attention.name(sort[0])
        if len(sorts) > 1:
            title = pattern.attention_name(sort[0])
            title += "" if is_terse else f", in {wording.counted(len(sort), 'layer')}"
        yield zoom(id, title, attention.opened(id, sort, tower, is_terse), "attention")
    title = wording.network_name(ffn) if ffn.gated else "MLP"
    if ffn.n_experts:
        title = "experts" if is_terse else "mixture of experts"
    yield zoom("ffn", title, feed_forward.opened(ffn, tower, "terse" if is_terse else "blocks"), "ffn")


def _counts(model: Architecture, width: str) -> Iterator[Keys]:
    """Each is rounded for the eye, with the exact number under it."""
    if not model.is_countable:
        return
    total, active, cached = counts(model)
    found = [("parameters", wording.rounded(total), "parameters", f"{total:,}")]
    if active != total and not math.isnan(active):
        found.append(("active-parameters", wording.rounded(active), "active", f"{active:,}"))
    if cached:
        found.append(("cache-per-token", f"{cached:,}", "numbers", "cached per token"))
    for id, number, what, more in found:
        yield block(
            id, rf"$\textbf{{{number}}}$ {what}", None, more, fill="none", outline="none", width=width
        )
