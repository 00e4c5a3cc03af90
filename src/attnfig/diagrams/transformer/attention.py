"""A layer's attention: as one block, and opened up."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.data.models.architecture import Attention, Tower
from attnfig.diagrams.transformer import parts, wording
from attnfig.diagrams.transformer.parts import Keys, Weighted, bar, block, linear, op, side_by_side
from attnfig.diagrams.transformer.wording import counted, joined, lines, where

_POSITIONS = {"relative": "relative positions", "disentangled": "relative positions", "alibi": "ALiBi"}


def sorts(tower: Tower) -> list[list[Attention]]:
    """The attention of each layer, in groups that one drawing serves. The one that comes first leads."""
    groups: dict[tuple[object, ...], list[Attention]] = {}
    for one in (layer.attention for layer in tower.layers):
        groups.setdefault(_build(one), []).append(one)
    return list(groups.values())


def _build(one: Attention) -> tuple[object, ...]:
    return one.mechanism, one.n_heads, one.n_key_heads, one.d_head, one.keys_are_values


def name(one: Attention) -> str:
    """For the middle of a sentence."""
    if one.mechanism != "softmax":
        return {"latent": "latent attention", "deltanet": "Gated DeltaNet"}[one.mechanism]
    if one.output_gate:
        return "gated attention"
    if one.n_key_heads == one.n_heads:
        return "multi-head attention"
    return "multi-query attention" if one.n_key_heads == 1 else "grouped-query attention"


def heads(one: Attention) -> str:
    if not one.n_heads:
        return ""
    if one.mechanism == "deltanet":
        return f"{counted(one.n_heads, 'head')} × {one.d_value}"
    width = one.d_head + one.d_rope * (one.mechanism == "latent")
    shared = one.n_key_heads != one.n_heads and counted(one.n_key_heads, "KV head")
    latent = one.d_latent and f"latent of {one.d_latent}"
    return joined(counted(one.n_heads, "head") + (f" × {width}" if width else ""), shared, latent)


def reach(one: Attention) -> str:
    """How far a token sees, if not all the way."""
    if one.chunk:
        return f"chunks of {one.chunk}"
    return f"window of {one.window}{'' if one.causal else ' each way'}" if one.window else ""


def details(layers: Sequence[Attention], tower: Tower) -> str:
    """What a block says in place of being opened up."""
    first = layers[0]
    return lines(
        where(max(map(reach, layers)), [*map(reach, layers)]),
        _POSITIONS.get(first.positions),
        where(f"{tower.norm_name} on $Q$ and $K$", [one.qk_norm != "none" for one in layers]),
        first.sinks and "a learned sink in each head",
        where("reused $K$ and $V$", [one.reuses_kv for one in layers]),
    )


def opened(id: str, layers: Sequence[Attention], tower: Tower, is_terse: bool = False) -> list[Keys]:
    """`layers` are of one sort. A part that any has is drawn. A terse drawing gathers its sizes."""
    drawing = _Opened(id, layers, tower, is_terse)
    return {"softmax": drawing.softmax, "latent": drawing.latent, "deltanet": drawing.deltanet}[
        layers[0].mechanism
    ]()


class _Opened:
    def __init__(self, id: str, layers: Sequence[Attention], tower: Tower, is_terse: bool) -> None:
        self.id, self.layers, self.tower, self.is_terse = id, layers, tower, is_terse
        self.one = max(layers, key=lambda one: (not one.reuses_kv, one.positions == "rope"))

    def softmax(self) -> list[Keys]:
        one, d_model = self.one, self.tower.d_model

        def projection(name: str, role: str, n_heads: int, has_bias: bool) -> Keys:
            item = self._matrix(name, role, counted(n_heads, "head"))
            return linear(item, d_model, n_heads * one.d_head, has_bias)

        queries = [projection("Q", "query", one.n_heads, one.qkv_bias), *self._prepared("q", one.n_heads)]
        keys = self._prepared("k", one.n_key_heads)
        values: list[Keys] = [self._norm("v", one.d_head, has_weight=False)] if one.value_norm else []
        if one.reuses_kv:
            memory: list[Keys] = []
        elif one.keys_are_values:
            memory = [projection("KV", "key", one.n_key_heads, one.qkv_bias), *side_by_side(keys, values)]
        else:
            keys.insert(0, projection("K", "key", one.n_key_heads, one.qkv_bias and one.key_bias))
            values.insert(0, projection("V", "value", one.n_key_heads, one.qkv_bias))
            memory = side_by_side(keys, values)
        if memory and self.tower.has_cache and not self.is_terse:
            memory.append(self._cache("cache", "KV cache", lanes=True))
        body = [*side_by_side(queries, memory), self._scores()]
        return self._gated(body, "Sigmoid", one.n_heads * one.d_head, one.qkv_bias, one.out_bias)

    def latent(self) -> list[Keys]:
        one, d_model, n_heads = self.one, self.tower.d_model, self.one.n_heads

        def down(name: str, width: int) -> list[Keys]:
            item = self._matrix(f"D{name}", "linear", wording.to(width), form="narrowing")
            return [linear(item, d_model, width, one.qkv_bias), self._norm(name.lower(), width)]

        def up(name: str, role: str, d_in: int, d_head: int) -> Keys:
            item = self._matrix(name, role, counted(n_heads, "head"), form="widening")
            return linear(item, d_in, n_heads * d_head)

        d_query = one.d_head + one.d_rope
        queries = [up("Q", "query", d_model, d_query)]
        if one.d_query_latent:
            queries = [*down("Q", one.d_query_latent), up("UQ", "query", one.d_query_latent, d_query)]
        queries.append(self._rope("q", one.d_rope))
        rotary = [
            linear(self._matrix("KR", "key", wording.to(one.d_rope)), d_model, one.d_rope, one.qkv_bias),
            self._rope("k", 0),
            self._cache("rope-cache", f"{one.d_rope} cached"),
        ]
        ups = [up("UK", "key", one.d_latent, one.d_head)], [up("UV", "value", one.d_latent, one.d_value)]
        memory = [
            *down("KV", one.d_latent),
            self._cache("cache", f"{one.d_latent} cached"),
            *side_by_side(*ups),
        ]
        body = [*side_by_side(queries, rotary, memory), self._scores()]
        return self._gated(body, "", n_heads * one.d_value, False, one.out_bias)

    def deltanet(self) -> list[Keys]:
        one, d_model = self.one, self.tower.d_model
        lanes = (
            ("Q", "query", one.n_key_heads, one.d_head),
            ("K", "key", one.n_key_heads, one.d_head),
            ("V", "value", one.n_heads, one.d_value),
        )
        projections = [
            [linear(self._matrix(name, role, counted(n, "head")), d_model, n * size)]
            for name, role, n, size in lanes
        ]
        mixing = bar(f"{self.id}-convolution", f"Conv. {one.d_kernel}, SiLU", lanes=True)
        convolution = Weighted(mixing, (sum(n * size for *_, n, size in lanes), one.d_kernel))
        # Each head has a decay and a writing strength. The decay has a learned rate and a bias.
        rates = self._matrix("R", "linear", "decay, rate")
        state = f"state of {one.n_heads} × {one.d_head} × {one.d_value}"
        state += "" if self.is_terse else ", L2-normalized $Q$, $K$"
        body = [
            *side_by_side(
                [*side_by_side(*projections), convolution],
                [
                    Weighted(rates, (d_model, 2 * one.n_heads), (2 * one.n_heads,)),
                    bar(f"{self.id}-rates", r"$\alpha, \beta$"),
                ],
            ),
            block(f"{self.id}-scores", "Gated delta rule", "attention", state, form="box"),
            self._norm("output", one.d_value),
        ]
        return self._gated(body, "SiLU", one.n_heads * one.d_value, False, False)

    def _matrix(self, name: str, role: str, sizes: str = "", **looks: str) -> Keys:
        if self.is_terse:
            sizes, looks = "", {"form": "bar"}
        return block(f"{self.id}-{name.lower()}", f"$W^{{{name}}}$", role, sizes, **looks)

    def _norm(self, of: str, width: int, has_weight: bool = True, **more: object) -> Keys:
        """The layer beside it says what sort of norm that is."""
        tower = self.tower._replace(norm_name="Norm")
        return parts.norm(f"{self.id}-{of}-norm", tower, width, has_weight, **more)

    def _rope(self, of: str, share: int) -> Keys:
        is_in_all = all(one.positions == "rope" for one in self.layers)
        size = f"on {share}" if share and not self.is_terse else ""
        return bar(f"{self.id}-{of}-rope", "RoPE", "embedding", subtitle=size, dashed=not is_in_all or None)

    def _cache(self, id: str, label: str, **more: object) -> Keys:
        return bar(f"{self.id}-{id}", label.replace(" ", wording.NO_BREAK), None, fill="accent", **more)

    def _prepared(self, of: str, n_heads: int) -> list[Keys]:
        """What queries and keys go through before they meet."""
        one = self.one
        steps = [self._rope(of, one.d_rope)] if one.positions == "rope" else []
        if one.qk_norm == "after_rope":
            is_in_all = all(other.qk_norm == one.qk_norm for other in self.layers)
            return [*steps, self._norm(of, one.d_head, has_weight=False, dashed=not is_in_all or None)]
        width = {"none": None, "per_head": one.d_head, "all_heads": n_heads * one.d_head}[one.qk_norm]
        return steps if width is None else [self._norm(of, width), *steps]

    def _sizes(self) -> str:
        """Of the heads. A terse drawing has them nowhere else."""
        one = self.one
        if one.mechanism == "latent":
            sizes = f"$Q$ and $K$ of {one.d_head} + {one.d_rope}, $V$ of {one.d_value}"
            return f"{counted(one.n_heads, 'head')}: {sizes}" if self.is_terse else sizes
        if self.is_terse:
            return lines(heads(one).removesuffix(" heads"), one.d_rope and f"RoPE on {one.d_rope}")
        return f"head size {one.d_head}" if one.d_head else ""

    def _differences(self) -> str:
        """Between the layers. A terse drawing leaves them to the strip."""
        layers, are_all = self.layers, len(self.layers) == len(self.tower.layers)
        if self.is_terse:
            return reach(self.one) if are_all and len({*map(reach, layers)}) == 1 else ""
        return lines(
            where(max(map(reach, layers)), [*map(reach, layers)], are_all),
            where("no RoPE", [other.positions != self.one.positions for other in layers], are_all),
            where("reused $K$, $V$", [other.reuses_kv for other in layers], are_all),
        )

    def _scores(self) -> Keys:
        one, width = self.one, self.one.n_heads * self.one.d_head
        sizes = lines(
            self._sizes(), one.softcap and f"scores capped at ±{one.softcap:g}", self._differences()
        )
        beside: Keys | None = None
        if one.sinks:
            beside = Weighted(block(f"{self.id}-sinks", "Sinks", "softmax", "learned"), (one.n_heads,))
        elif one.positions in _POSITIONS:
            label = wording.capitalized(_POSITIONS[one.positions]).replace(" ", "\n")
            maps = [(self.tower.d_model + 1, width)] * one.n_position_maps
            beside = Weighted(block(f"{self.id}-positions", label, "embedding"), *maps)
        label = "Masked attention" if one.causal else "Attention"
        return block(f"{self.id}-scores", label, "attention", sizes, form="box", side_input=beside)

    def _gated(
        self, body: list[Keys], function: str, width: int, has_bias: bool, out_bias: bool
    ) -> list[Keys]:
        """With any gate on the output, and the projection back to the model's width."""
        d_model = self.tower.d_model
        if self.one.output_gate:
            gate = [
                linear(self._matrix("G", "linear", "gate"), d_model, width, has_bias),
                bar(
                    f"{self.id}-gate-activation",
                    r"$\sigma$" if self.is_terse and function == "Sigmoid" else function,
                ),
            ]
            body = [*side_by_side(body, gate), op(f"{self.id}-gate", "multiply")]
        return [*body, linear(self._matrix("O", "linear", wording.to(d_model)), width, d_model, out_bias)]
