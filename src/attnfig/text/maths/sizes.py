"""Keeps the smallest letters of a formula large enough to read in print."""

from attnfig.text.maths import commands
from attnfig.text.maths.spacing import cell_level, fraction_levels, script_level
from attnfig.text.maths.tree import (
    Command,
    Formula,
    MathTable,
    Node,
    Row,
    Scripts,
    Style,
    children,
    with_children,
)

_SCRIPT = 2


def child_levels(node: Node, level: int) -> list[int]:
    """TeX's style for each of its `children`: display (0), text (1), script (2) or scriptscript (3)."""
    count = len(children(node))
    if isinstance(node, Scripts):
        return [level, script_level(level), script_level(level)]
    if isinstance(node, MathTable):
        return [cell_level(node.name)] * count
    return [*argument_levels(node, level)][:count] if isinstance(node, Command) else [level] * count


def argument_levels(node: Command, level: int) -> tuple[int, int]:
    if node.name in commands.FRACTIONS:
        inner = fraction_levels(node.name, level)[1]
        return inner, inner
    if node.name in commands.ARROWS:
        return script_level(level), script_level(level)
    if node.name in ("overset", "underset"):
        return script_level(level), level
    return 0 if node.name in (*commands.BRACES, "boxed") else level, 3


def without_tiny_scripts(formula: Formula) -> Formula:
    """The script of a script is as large as a script. TeX would make it 4 pt in a label of 8 pt."""

    def raised(row: Row, level: int) -> Row:
        nodes: list[Node] = [Style(_SCRIPT)] if row and level > _SCRIPT else []
        level = min(level, _SCRIPT)
        for node in row:
            if isinstance(node, Style):
                nodes.append(Style(level := min(node.level, _SCRIPT)))
            else:
                nodes.append(with_children(node, map(raised, children(node), child_levels(node, level))))
        return tuple(nodes)

    return formula._replace(body=raised(formula.body, 1))


def has_scripts(row: Row, level: int = 1) -> bool:
    """Whether anything in it is smaller than the label."""
    for node in row:
        level = node.level if isinstance(node, Style) else level
        if level >= _SCRIPT or any(map(has_scripts, children(node), child_levels(node, level))):
            return True
    return False
