"""Every matrix of the layer, computed, and the step that gives each."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from attnfig.compute import attention, seeded
from attnfig.compute.scale import Matrix
from attnfig.diagrams.steps.model import Steps
from attnfig.diagrams.steps.plan import Plan
from attnfig.diagrams.worked.inputs import as_input
from attnfig.layout.elements.sheet.terms import PLUS, TIMES, Block, Dimension, Region, Sign, Tint

_ROLES = {"Q": "query", "K": "key", "V": "value"}
_NEUTRAL = "block"
"""Only Q, K, V and the weights have a hue."""
_QUERIES, _KEYS = ("query", "queries"), ("key", "keys")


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


class Layer:
    def __init__(self, spec: Steps, plan: Plan) -> None:
        self.spec, self.plan = spec, plan
        self.blocks: dict[str, Block] = {}
        self._tokens, self._keys = plan.sides["length"], plan.sides[plan.shapes["K"][0]]
        self.projections = [self._projection(name) for name in plan.projected]
        for name in "QKV":
            if name not in plan.projected:
                self._add(self._input(name, _ROLES[name])._replace(n_parts=spec.n_heads))
        self.heads = [self._head(number) for number in range(spec.n_heads)]
        self.output = self._output() if plan.has_output_matrix else []
        self.rest = self._rest() if spec.full_layer else []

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
        maths = f"\\{name}" if name.startswith(("gamma", "beta")) else name
        label = "memory" if name == "memory" else f"${maths}$"
        block = as_input(Block(name, label, rows, columns, values, paint))
        # Parameters are paler than what is computed from them.
        return self._add(block._replace(tint=lambda *_: Tint(paint, 0.35)) if "_" in name else block)

    def _computed(
        self, id: str, name: str, like: Block, work: Callable[..., Matrix], *operands: Block
    ) -> Block:
        """A matrix with a row for each query, and the columns of `like`."""
        values = work(*(block.values for block in operands)) if self.plan.has_numbers else None
        return self._add(Block(id, name, self._tokens, like.columns, values), is_traced=True)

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
        source = self._input("memory" if self.plan.is_cross and name != "Q" else "X", _NEUTRAL)
        operands, result = self._linear(source, name, _ROLES[name], self.spec.n_heads)
        return Step(source, operands, "", self._add(result._replace(id=name, name=f"${name}$")))

    def _head(self, number: int) -> list[Step]:
        spec = self.spec
        tail, index = (f"/H{number}", f"_{{{number + spec.index_base}}}") if spec.n_heads > 1 else ("", "")

        def share(name: str) -> Block:
            whole = self.blocks[name]
            width = whole.columns.length // spec.n_heads
            values = None if whole.values is None else whole.values[:, number * width : (number + 1) * width]
            part = whole._replace(columns=Dimension(width), values=values, n_parts=1)
            return self._add(part._replace(id=name + tail, name=f"${name}{index}$"))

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
        return [
            Step(q, [(TIMES, k.transposed(rf"$K{index}^\top$")._replace(is_transposed=True))], "", scores),
            Step(scores, [], rf"$\div \sqrt{{{q.columns.length}}}$", scaled),
            *([Step(scaled, [], "mask", masked)] if spec.mask else []),
            Step(masked, [], "softmax", weights),
            Step(weights, [(TIMES, v)], "", self._add(output, is_traced=True)),
        ]

    def _output(self) -> list[Step]:
        outputs = [steps[-1].result for steps in self.heads]
        joined = outputs[0]
        if len(outputs) > 1:
            joined = self._computed(
                "concat", "concat", self.blocks["V"], lambda *parts: np.hstack(parts), *outputs
            )
            joined = self._add(joined._replace(n_parts=len(outputs)))
        operands, result = self._linear(joined, "O", _NEUTRAL)
        output = self._add(result._replace(id="output", name="output"), is_traced=True)
        return [Step(joined, operands, "", output)]

    def _rest(self) -> list[list[Step]]:
        first = self._add_and_norm(self._input("X", _NEUTRAL), self.blocks["output"], 1)
        normed = first[-1].result
        operands, result = self._linear(normed, "1", _NEUTRAL)
        activation = getattr(attention, self.spec.activation)
        hidden = self._computed("hidden", "hidden", result, activation, result)
        steps = [Step(normed, operands, {"relu": "ReLU", "gelu": "GELU"}[self.spec.activation], hidden)]
        operands, result = self._linear(hidden, "2", _NEUTRAL)
        ffn = self._add(result._replace(id="ffn", name="feed-forward"), is_traced=True)
        return [first, [*steps, Step(hidden, operands, "", ffn)], self._add_and_norm(normed, ffn, 2)]

    def _add_and_norm(self, skipped: Block, added: Block, number: int) -> list[Step]:
        total = self._computed(f"residual-{number}", "sum", skipped, np.add, skipped, added)
        keys = {f"gamma_{number}": 1.0, f"beta_{number}": 0.0}
        gain, bias = (self.plan.inputs.given.get(key, default) for key, default in keys.items())
        given = {key: self._input(key, _NEUTRAL) for key in keys if key in self.plan.inputs.given}
        signs = zip((r"\odot", "+"), keys, strict=True)
        affine = " ".join(rf"{sign} \{key}" for sign, key in signs if key in given)
        words = f"layer norm\n${{}}{affine}$" if given else "layer norm"
        name = "normed" if number == 1 else "layer output"
        norm = partial(attention.layer_norm, gain=gain, bias=bias)
        normed = self._computed(f"norm-{number}", name, total, norm, total)
        parameters = tuple(given.values())
        return [Step(skipped, [(PLUS, added)], "", total), Step(total, [], words, normed, parameters)]
