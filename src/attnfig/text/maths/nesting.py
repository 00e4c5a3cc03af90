"""Refuses nesting that is good grammar, but that LaTeX cannot set or would take hours over."""

from attnfig.text.maths import commands
from attnfig.text.maths.scanner import MathError
from attnfig.text.maths.tree import Command, Group, MathTable, Node, Row, Scripts, children, walk

MAX_REPEATED = 5

# These set their argument several times, to measure it or to try each style, so the work multiplies.
_REPEATING = {
    *commands.ACCENTS,
    *commands.LINES,
    *commands.ARROWS,
    *commands.PHANTOMS,
    *commands.BRACES,
    *("binom", "dbinom", "tbinom", "overset", "underset", "boxed", "smash"),
} - {"overline", "underline"}


def check_nesting(row: Row, depth: int = 0) -> None:
    for node in row:
        inner = depth + _repeats(node)
        if inner > MAX_REPEATED:
            kinds = "accents, arrows, braces, boxes and matrices"
            raise MathError(f"{kinds} are nested more than {MAX_REPEATED} deep")
        if isinstance(node, Command) and _is_narrow_accent(node) and not _stacks(node.args[0]):
            message = (
                f"\\{node.name} can hold another accent only directly, as in \\{node.name}{{\\bar{{x}}}}"
            )
            raise MathError(message, r"use \widehat, \widetilde, \overline or \overrightarrow")
        for child in children(node):
            check_nesting(child, inner)


def _repeats(node: Node) -> bool:
    if isinstance(node, Command):
        return node.name in _REPEATING or (node.name == "sqrt" and bool(node.args[1]))
    return isinstance(node, MathTable)


def _is_narrow_accent(node: Node) -> bool:
    return isinstance(node, Command) and node.name in commands.ACCENTS and not node.name.startswith("wide")


def _stacks(row: Row) -> bool:
    """Whether any accents in this row lie on one another. amsmath takes it that they do, and fails if not."""
    is_direct = len(row) == 1 and not (isinstance(row[0], Group) and row[0].color)
    if is_direct and (isinstance(row[0], Group | Scripts) or _is_narrow_accent(row[0])):
        base, *scripts = children(row[0])
        return _stacks(base) and not any(_is_narrow_accent(node) for rest in scripts for node in walk(rest))
    return not any(map(_is_narrow_accent, walk(row)))
