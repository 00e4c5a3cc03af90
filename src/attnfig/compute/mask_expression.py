"""Works out a parsed expression for every query and key, with the results that Python would give."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnfig.compute import mask_grammar
from attnfig.compute.mask import Flags, Positions, tabulated
from attnfig.compute.mask_grammar import Call, Chain, ExpressionError, Leaf, Node, Token

Values = NDArray[Any]
"""Whole numbers or flags, in a shape that broadcasts to queries by keys."""

MAX_WORK = 2**32
"""Operations times cells. The largest matrix may have 64 operations, which take some seconds."""

_UNARY: dict[str, Callable[..., Values]] = {"+": np.positive, "-": np.negative, "abs": np.abs}
_BINARY: dict[str, Callable[..., Values]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "//": np.floor_divide, "%": np.remainder,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "==": np.equal, "!=": np.not_equal, "min": np.minimum, "max": np.maximum,
}  # fmt: skip


def evaluated(tree: Node, n_queries: int, n_keys: int, offset: int = 0) -> Flags:
    if (count := mask_grammar.n_operations(tree)) * n_queries * n_keys > MAX_WORK:
        most = MAX_WORK // (n_queries * n_keys)
        message = f"{count} operations are over the limit of {most} for {n_queries:,} by {n_keys:,} cells"
        raise ExpressionError(message, 0, "shorten the expression or the sequence")
    with np.errstate(all="ignore"):
        return tabulated(
            lambda q, k: _Cells(q, k, np.ones((1, 1), bool)).value(tree), n_queries, n_keys, offset
        )


class _Cells(NamedTuple):
    q: Positions
    k: Positions
    reached: Flags
    """Where Python would get this far. A fault elsewhere is none, so `k > 0 and q % k == 0` works."""

    def where(self, condition: Flags) -> _Cells:
        return self._replace(reached=self.reached & condition)

    def value(self, node: Node) -> Values:
        if isinstance(node, Leaf):
            text = node.token.text
            return self.q if text == "q" else self.k if text == "k" else np.full((1, 1), int(text), np.int64)
        if isinstance(node, Call):
            return self.call(node)
        operator = node.rest[0][0].text
        if operator in mask_grammar.COMPARISONS:
            return self.comparison(node)
        return self.logic(node) if operator in ("and", "or") else self.arithmetic(node)

    def number(self, node: Node) -> Values:
        """A condition counts as 1 or 0."""
        return self.value(node).astype(np.int64, copy=False)

    def call(self, node: Call) -> Values:
        name = node.token.text
        if name == "not":
            return ~self.value(node.arguments[0])
        if name in _UNARY:
            return self.exact(node.token, _UNARY[name], self.number(node.arguments[0]))
        return reduce(_BINARY[name], map(self.number, node.arguments))

    def logic(self, node: Chain) -> Flags:
        holds = self.value(node.first)
        for token, operand in node.rest:
            if token.text == "and":
                holds = holds & self.where(holds).value(operand)
            else:
                holds = holds | self.where(~holds).value(operand)
        return holds

    def comparison(self, node: Chain) -> Flags:
        left, holds = self.number(node.first), np.ones((1, 1), bool)
        for token, operand in node.rest:
            right = self.where(holds).number(operand)
            left, holds = right, holds & _BINARY[token.text](left, right)
        return holds

    def arithmetic(self, node: Chain) -> Values:
        left = self.number(node.first)
        for token, operand in node.rest:
            right = self.number(operand)
            if token.text in ("//", "%"):
                self.refuse(right == 0, "division by zero", token, "guard it, as in k > 0 and q % k == 0")
            operation = _BINARY[token.text]
            left = operation(left, right) if token.text == "%" else self.exact(token, operation, left, right)
        return left

    def exact(self, token: Token, operation: Callable[..., Values], *operands: Values) -> Values:
        """An integer that wraps round is off by 2**64 or more, which a float cannot fail to show."""
        result = operation(*operands)
        if any(max(-int(operand.min()), int(operand.max())) >= 2**31 for operand in operands):
            rough = operation(*(operand.astype(float) for operand in operands))
            self.refuse(np.abs(rough - result) > 2.0**63, "the result does not fit in 64 bits", token)
        return result

    def refuse(self, faulty: Flags, message: str, token: Token, hint: str | None = None) -> None:
        if faulty.any() and (found := faulty & self.reached).any():
            row, column = np.argwhere(found)[0]
            where = f"for q = {self.q[row, 0]} and k = {self.k[0, column]}"
            raise ExpressionError(f"{message} {where}", token.position, hint)
