"""Every matrix of the layer, computed, and the step that gives each."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from attnfig.compute import attention, seeded
from attnfig.compute.rope import Rotation
from attnfig.compute.scale import Matrix
from attnfig.diagrams.steps.model import Steps
from attnfig.diagrams.steps.plan import Plan
from attnfig.diagrams.worked.inputs import as_input
from attnfig.layout.elements.sheet.terms import PLUS, TIMES, Block, Dimension, Region, Sign, Tint

_ROLES = {"Q": "query", "K": "key", "V": "value"}
_NEUTRAL = "block"
"""Only Q, K, V, the weights and the feed-forward have a hue."""
_QUERIES, _KEYS = ("query", "queries"), ("key", "keys")
EACH_TIMES = TIMES._replace(text=r"$\odot$")
_NORMS = {"layer": ("layer norm", attention.layer_norm), "rms": ("RMSNorm", attention.rms_norm)}
_ACTIVATIONS = {
    "relu": ("ReLU", attention.relu),
    "gelu": ("GELU", attention.gelu),
    "swiglu": ("SiLU", attention.silu),
}


class Step(NamedTuple):
    left: Block
    operands: list[tuple[Sign, Block]]
    words: str
    """What is done after the operands are applied, if anything is."""
    result: Block
    parameters: tuple[Block, ...] = ()
    """The matrices that `words` name."""

    def said(self) -> list[str]:
        """For an arrow, where the operands are not drawn."""
        applied = [f"{sign.text} {block.label().source}" for sign, block in self.operands]
        return applied + [self.words] * bool(self.words)


class Stage(NamedTuple):
    heading: str
    summary: str
    """What stands for its steps on an arrow that would have too many words."""
    steps: list[Step]


class Layer:
    def __init__(self, spec: Steps, plan: Plan) -> None:
        self.spec, self.plan = spec, plan
        self.blocks: dict[str, Block] = {}
        self._tokens, self._keys = plan.sides["length"], plan.sides[plan.shapes["K"][0]]
        self.start = [self._norm(self._input("X", _NEUTRAL), 1, "normed")] if spec.norm == "pre" else []
        self.projections = [self._projection(name) for name in plan.projected]
        for name in "QKV":
            if name not in plan.projected:
                self._add(self._input(name, _ROLES[name])._replace(n_parts=self._n_heads(name)))
        self.rotations = [self._rotation(name, plan.rotation) for name in "QK" if plan.rotation]
        self.heads = [self._head(number) for number in range(spec.n_heads)]
        self.output = self._output() if plan.has_output_matrix else []
        self.rest = self._rest() if spec.full_layer else []

    def _n_heads(self, name: str) -> int:
        return self.spec.n_heads // (1 if name == "Q" else self.spec.group_size)

    def attended(self, name: str) -> Block:
        """Q, K or V, as the heads get it."""
        return self.blocks.get(f"{name}-rotated", self.blocks[name])

    def _add(self, block: Block, is_traced: bool = False) -> Block:
        if (focus := self.plan.focus) is not None and (is_traced or block.id in ("X", "Q")):
            block = block._replace(outlined=Region(range(focus, focus + 1)))
        self.blocks[block.id] = block
        return block

    def _input(self, name: str, paint: str) -> Block:
        rows, columns = (self.plan.sides[size] for size in self.plan.shapes[name])
        make = seeded.projection if name.startswith("W_") else seeded.vectors
        shape = rows.length, columns.length
        values = self.plan.inputs.get(name, shape, make) if self.plan.has_numbers else None
        maths = f"\\{name}" if name.startswith(("gamma", "beta")) else name.replace("gate", r"\text{gate}")
        label = "memory" if name == "memory" else f"${maths}$"
        block = as_input(Block(name, label, rows, columns, values, paint))
        # Parameters are paler than what is computed from them.
        return self._add(block._replace(tint=lambda *_: Tint(paint, 0.35)) if "_" in name else block)

    def _computed(
        self, id: str, name: str, like: Block, work: Callable[..., Matrix], *operands: Block
    ) -> Block:
        """A matrix with a row for each query, and the columns of `like`. In the feed-forward, its hue too."""
        values = work(*(block.values for block in operands)) if self.plan.has_numbers else None
        paint = like.paint if like.paint == "ffn" else _NEUTRAL
        return self._add(Block(id, name, self._tokens, like.columns, values, paint), is_traced=True)

    def _linear(
        self, left: Block, suffix: str, paint: str, n_parts: int = 1
    ) -> tuple[list[tuple[Sign, Block]], Block]:
        """The operands of `left` times a weight plus any bias, and the result with no name yet."""
        weight = self._input(f"W_{suffix}", paint)._replace(n_parts=n_parts)
        values = None if left.values is None or weight.values is None else left.values @ weight.values
        operands = [(TIMES, weight)]
        if f"b_{suffix}" in self.plan.inputs.given:
            bias = self._input(f"b_{suffix}", paint)._replace(n_parts=n_parts)
            operands.append((PLUS, bias))
            values = None if values is None or bias.values is None else values + bias.values
        return operands, Block("", "", left.rows, weight.columns, values, paint, n_parts=n_parts)

    def _projection(self, name: str) -> Step:
        if self.plan.is_cross and name != "Q":
            source = self._input("memory", _NEUTRAL)
        else:
            source = self.start[0].result if self.start else self._input("X", _NEUTRAL)
        operands, result = self._linear(source, name, _ROLES[name], self._n_heads(name))
        return Step(source, operands, "", self._add(result._replace(id=name, name=f"${name}$")))

    def _rotation(self, name: str, rotation: Rotation) -> Step:
        whole, first = self.blocks[name], self.plan.offset if name == "Q" else 0
        positions = range(first, first + whole.rows.length)
        values = None if whole.values is None else rotation.turned(whole.values, positions)
        turned = whole._replace(id=f"{name}-rotated", name=rf"$\tilde{{{name}}}$", values=values)
        return Step(whole, [], "RoPE", self._add(turned._replace(given_decimals=None, origin=name)))

    def _head(self, number: int) -> list[Step]:
        spec = self.spec
        tail, index = (f"/H{number}", f"_{{{number + spec.index_base}}}") if spec.n_heads > 1 else ("", "")

        def symbol(name: str) -> str:
            """A shared key or value has the number of its group."""
            whole = self.attended(name)
            own = number * whole.n_parts // spec.n_heads + spec.index_base
            return whole.label().source.strip("$") + f"_{{{own}}}" * (whole.n_parts > 1)

        def share(name: str) -> Block:
            whole = self.attended(name)
            width, own = whole.columns.length // whole.n_parts, number * whole.n_parts // spec.n_heads
            values = None if whole.values is None else whole.values[:, own * width : (own + 1) * width]
            part = whole._replace(columns=Dimension(width), values=values, n_parts=1)
            return self._add(part._replace(id=whole.id + tail, name=f"${symbol(name)}$"))

        q, k, v = map(share, "QKV")
        head = None
        if q.values is not None and k.values is not None and v.values is not None:
            head = attention.attend(q.values, k.values, v.values, self.plan.allowed)

        def square(name: str, **more: Any) -> Block:
            block = Block(name + tail, name, self._tokens, self._keys, getattr(head, name) if head else None)
            return self._add(block._replace(**more), is_traced=True)

        scores, scaled = square("scores", quantity="score"), square("scaled", quantity="score")
        masked = square("masked", quantity="score", masked_as=r"$-\infty$") if spec.mask else scaled
        rows, columns = self._tokens._replace(nouns=_QUERIES), self._keys._replace(nouns=_KEYS)
        weights = square("weights", paint="attention", is_weights=True, rows=rows, columns=columns)
        output = Block("output", "output", self._tokens, v.columns, head.output if head else None)
        if self.plan.has_output_matrix:
            output = output._replace(id=f"head{tail}", name=rf"$\text{{head}}{index}$")
        turned = k.transposed(rf"${symbol('K')}^\top$")._replace(is_transposed=True)
        return [
            Step(q, [(TIMES, turned)], "", scores),
            Step(scores, [], rf"$\div \sqrt{{{q.columns.length}}}$", scaled),
            *([Step(scaled, [], "mask", masked)] if spec.mask else []),
            Step(masked, [], "softmax", weights),
            Step(weights, [(TIMES, v)], "", self._add(output, is_traced=True)),
        ]

    def _output(self) -> list[Step]:
        outputs = [steps[-1].result for steps in self.heads]
        joined = outputs[0]
        if len(outputs) > 1:
            wide = joined._replace(columns=self.plan.sides["d_v"])
            joined = self._computed("concat", "concat", wide, lambda *parts: np.hstack(parts), *outputs)
            joined = self._add(joined._replace(n_parts=len(outputs)))
        operands, result = self._linear(joined, "O", _NEUTRAL)
        output = self._add(result._replace(id="output", name="output"), is_traced=True)
        return [Step(joined, operands, "", output)]

    def _rest(self) -> list[Stage]:
        x, output = self._input("X", _NEUTRAL), self.blocks["output"]
        first = self._residual(x, output, 1, "sum")
        normed = self._norm(first.result, 2 if self.start else 1, "normed sum" if self.start else "normed")
        ffn = self._feed_forward(normed.result)
        stages = [
            Stage("Add and normalize", "add, normalize", [first, normed]),
            Stage("Feed-forward, on each row alone", "feed-forward", ffn),
        ]
        if self.start:
            last = self._residual(first.result, ffn[-1].result, 2, "layer output")
            return [*stages, Stage("Add to the sum from before the norm", "add", [last])]
        last = self._residual(normed.result, ffn[-1].result, 2, "sum")
        steps = [last, self._norm(last.result, 2, "layer output")]
        return [*stages, Stage("Add and normalize", "add, normalize again", steps)]

    def _feed_forward(self, normed: Block) -> list[Step]:
        operands, result = self._linear(normed, "1", "ffn")
        words, activation = _ACTIVATIONS[self.spec.activation]
        if self.spec.activation == "swiglu":
            up = self._add(result._replace(id="up", name="up"), is_traced=True)
            gating, result = self._linear(normed, "gate", "ffn")
            gate = self._computed("gate", "gate", result, activation, result)
            hidden = self._computed("hidden", "hidden", result, np.multiply, gate, up)
            steps = [
                Step(normed, operands, "", up),
                Step(normed, gating, words, gate),
                Step(gate, [(EACH_TIMES, up)], "", hidden),
            ]
        else:
            hidden = self._computed("hidden", "hidden", result, activation, result)
            steps = [Step(normed, operands, words, hidden)]
        operands, result = self._linear(hidden, "2", "ffn")
        ffn = self._add(result._replace(id="ffn", name="feed-forward"), is_traced=True)
        return [*steps, Step(hidden, operands, "", ffn)]

    def _residual(self, skipped: Block, added: Block, number: int, name: str) -> Step:
        total = self._computed(f"residual-{number}", name, skipped, np.add, skipped, added)
        return Step(skipped, [(PLUS, added)], "", total)

    def _norm(self, source: Block, number: int, name: str) -> Step:
        keys = {f"gamma_{number}": 1.0, f"beta_{number}": 0.0}
        gain, bias = (self.plan.inputs.given.get(key, default) for key, default in keys.items())
        given = {key: self._input(key, _NEUTRAL) for key in keys if key in self.plan.inputs.given}
        signs = zip((r"\odot", "+"), keys, strict=True)
        affine = " ".join(rf"{sign} \{key}" for sign, key in signs if key in given)
        words, norm = _NORMS[self.spec.norm_type]
        work = partial(norm, gain=gain, bias=bias, epsilon=self.spec.norm_epsilon)
        normed = self._computed(f"norm-{number}", name, source, work, source)
        return Step(source, [], f"{words}\n${{}}{affine}$" if given else words, normed, tuple(given.values()))
