"""The model as a sheet draws it, with short blocks where a zoom says the rest."""

from __future__ import annotations

from collections.abc import Iterator

from attnfig.data.models.architecture import Architecture, Tower
from attnfig.diagrams.transformer import attention, ends, feed_forward
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import Keys, block, walk
from attnfig.diagrams.transformer.sublayers import TowerDrawing
from attnfig.diagrams.transformer.wording import capitalized, ems, joined, lines


class PageTower(TowerDrawing):
    memory_ports = ("cross-attention.left",)

    def __init__(self, spec: Transformer, model: Architecture, tower: Tower) -> None:
        super().__init__(spec, model, tower)
        self.is_opened = tower is model.towers[-1]
        self.outside = self.outside if self.paired else "left"  # The cones of the zooms are on the right.

    def self_attention(self) -> Keys:
        sorts = attention.sorts(self.tower)
        names = dict.fromkeys(attention.name(sort[0]) for sort in sorts)
        label = "Self-attention" if self.paired or self.tower.parallel_norms else " or\n".join(names)
        sizes = lines(attention.heads(sorts[0][0]), attention.details(sorts[0], self.tower))
        return block(
            f"{self.name}-attention", capitalized(label), "attention", "" if self.is_opened else sizes
        )

    def cross_attention(self) -> Keys:
        beside = None if self.paired else {"id": "memory", "text": "Encoder\nstates", "side": "left"}
        return block("cross-attention", "Cross-attention", "attention", side_input=beside)

    def feed_forward(self) -> list[Keys]:
        if not self.is_opened:
            return super().feed_forward()
        label = "Mixture of experts" if feed_forward.leading(self.tower).n_experts else "Feed-forward"
        exceptions = "" if self.spec.is_slide else feed_forward.exceptions(self.tower)
        return [block(f"{self.name}-ffn", label, "ffn", exceptions.replace(" in ", "\nin "))]


class SlideTower(PageTower):
    """All that comes before the layers is one block, and so is all that comes after them."""

    def items(self) -> Iterator[Keys]:
        items = [*self.body()]
        # A block with a width keeps its lines whole, however tight the sheet gets.
        for item in (item for item in walk(items) if "block" in item):
            is_narrow = self.tower.parallel_norms and item not in items
            item.update(
                form="box" if item.get("subtitle") else "bar", width=ems(self.spec, 7.4 if is_narrow else 9.7)
            )
            if item["id"].endswith("layer-input"):
                item.update(block="Layer embedding", subtitle="", form="bar")
        if not (self.paired or self.tower.parallel_norms) and "\n" in items[0].get("subtitle", ""):
            items[0]["width"] = ems(self.spec, 12)
        return iter(items)

    def stem(self) -> Iterator[Keys]:
        first, *others = ends.stem(self.tower)
        label = {"audio": "Convolutions", "tokens": "Token embedding"}.get(self.tower.stem[0], first["block"])
        sizes = first.get("subtitle", "").replace(", half the frames", "")
        yield first | {"block": label, "subtitle": lines(sizes, joined(*map(_in_a_word, others)))}

    def head(self) -> Iterator[Keys]:
        if steps := [one for one in super().head() if one["id"] != "softmax"]:
            names = dict.fromkeys([steps[0]["block"].lower(), *map(_in_a_word, steps[1:])])
            sizes = (
                one.get("subtitle", "").replace(" weights", "") for one in steps if one["id"] != "transform"
            )
            label = joined(steps[0]["block"], *[*names][1:])
            yield steps[-1] | {"block": label, "subtitle": lines(*sizes)}


def _in_a_word(step: Keys) -> str:
    if "side_input" in step:
        return "+\N{NO-BREAK SPACE}" + str(step["side_input"].get("block", "positions")).lower()
    return "norm" if step["role"] == "norm" else str(step["block"]).lower()
