"""Changes the colors that \\textcolor gives to parts of a formula."""

from collections.abc import Callable
from typing import Any

from attnfig.text.maths.tree import Formula, Group


def recolored(formula: Formula, change: Callable[[Group], Group]) -> Formula:
    """`change` is applied to each group that has a color."""

    def visit(part: Any) -> Any:
        if not isinstance(part, tuple):
            return part
        # Rows are plain tuples, and nodes are named ones.
        part = tuple(map(visit, part)) if type(part) is tuple else type(part)(*map(visit, part))
        return change(part) if isinstance(part, Group) and part.color else part

    return formula._replace(body=visit(formula.body)) if r"\textcolor" in formula.source else formula
