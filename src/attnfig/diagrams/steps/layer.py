"""Every matrix of the layer, computed, and the step that gives each."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from attnfig.compute import attention, seeded
from attnfig.compute.scale import Matrix
from attnfig.diagrams.steps.model import Steps
from attnfig.diagrams.steps.plan import Plan
from attnfig.diagrams.worked.inputs import as_input
from attnfig.layout.elements.sheet.terms import PLUS, TIMES, Block, Dimension, Region, Sign, Tint

_ROLES = {"Q": "query", "K": "key", "V": "value"}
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
        values = (
            self.plan.inputs.get(name, (rows.length, columns.length), make) if self.plan.has_numbers else None
        )
        maths = f"\\{name}" if name.startswith(("gamma", "beta")) else name
        block = as_input(
            Block(name, "memory" if name == "memory" else f"${maths}$", rows, columns, values, paint)
        )
        # Parameters are paler than what is computed from them.
        return self._add(block._replace(tint=lambda *_: Tint(paint, 0.35)) if "_" in name else block)

    def _computed(
        self, id: str, name: str, like: Block, paint: str, work: Callable[..., Matrix], *operands: Block
    ) -> Block:
        """A matrix with a row for each query, and the columns of `like`."""
        values = work(*(block.values for block in operands)) if self.plan.has_numbers else None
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
        source = self._input("memory" if self.plan.is_cross and name != "Q" else "X", "embedding")
        operands, result = self._linear(source, name, _ROLES[name], self.spec.n_heads)
        return Step(source, operands, "", self._add(result._replace(id=name, name=f"${name}$")))

    def _head(self, number: int) -> list[Step]:
        spec = self.spec
        tail, index = (f"/H{number}", f"_{{{number + spec.index_base}}}") if spec.n_heads > 1 else ("", "")

        def share(name: str) -> Block:
            whole = self.blocks[name]
            width = whole.columns.length // spec.n_heads
            values = None if whole.values is None else whole.values[:, number * width : (number + 1) * width]
            columns = Dimension(width)
            return self._add(
                whole._replace(
                    id=name + tail, name=f"${name}{index}$", columns=columns, values=values, n_parts=1
                )
            )

        q, k, v = map(share, "QKV")
        head = None
        if q.values is not None and k.values is not None and v.values is not None:
            head = attention.attend(q.values, k.values, v.values, self.plan.allowed)
        rows, columns = self._tokens._replace(nouns=_QUERIES), self._keys._replace(nouns=_KEYS)

        def square(name: str, paint: str) -> Block:
            values = getattr(head, name) if head else None
            block = Block(name + tail, name, rows, columns, values, paint, is_weights=name == "weights")
            block = block._replace(quantity=None if block.is_weights else "score")
            return self._add(
                block._replace(masked_as=r"$-\infty$" if name == "masked" else None), is_traced=True
            )

        scores, scaled = square("scores", "matmul"), square("scaled", "scale")
        masked = square("masked", "mask") if spec.mask else scaled
        weights = square("weights", "attention")
        id, name = (
            (f"head{tail}", rf"$\text{{head}}{index}$")
            if self.plan.has_output_matrix
            else ("output", "output")
        )
        output = Block(id, name, self._tokens, v.columns, head.output if head else None, "layer")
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
                "concat", "concat", self.blocks["V"], "layer", lambda *parts: np.hstack(parts), *outputs
            )
            joined = self._add(joined._replace(n_parts=len(outputs)))
        operands, result = self._linear(joined, "O", "linear")
        return [
            Step(
                joined,
                operands,
                "",
                self._add(result._replace(id="output", name="output", paint="layer"), True),
            )
        ]

    def _rest(self) -> list[list[Step]]:
        first = self._add_and_norm(self._input("X", "embedding"), self.blocks["output"], 1)
        normed = first[-1].result
        operands, result = self._linear(normed, "1", "ffn")
        activation = getattr(attention, self.spec.activation)
        hidden = self._computed("hidden", "hidden", result, "ffn", activation, result)
        steps = [Step(normed, operands, {"relu": "ReLU", "gelu": "GELU"}[self.spec.activation], hidden)]
        operands, result = self._linear(hidden, "2", "ffn")
        steps.append(
            Step(hidden, operands, "", self._add(result._replace(id="ffn", name="feed-forward"), True))
        )
        return [first, steps, self._add_and_norm(normed, steps[-1].result, 2)]

    def _add_and_norm(self, skipped: Block, added: Block, number: int) -> list[Step]:
        total = self._computed(f"residual-{number}", "sum", skipped, "block", np.add, skipped, added)
        keys = {f"gamma_{number}": 1.0, f"beta_{number}": 0.0}
        gain, bias = (self.plan.inputs.given.get(key, default) for key, default in keys.items())
        given = {key: self._input(key, "norm") for key in keys if key in self.plan.inputs.given}
        affine = " ".join(
            rf"{sign} \{key}" for sign, key in zip((r"\odot", "+"), keys, strict=True) if key in given
        )
        words = f"layer norm\n${{}}{affine}$" if given else "layer norm"
        name = "normed" if number == 1 else "layer output"
        normed = self._computed(
            f"norm-{number}", name, total, "norm", lambda rows: attention.layer_norm(rows, gain, bias), total
        )
        return [
            Step(skipped, [(PLUS, added)], "", total),
            Step(total, [], words, normed, tuple(given.values())),
        ]
