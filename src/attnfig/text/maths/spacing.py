"""The space that TeX puts between the atoms of a row (The TeXbook, chapter 18 and appendix G)."""

from attnfig.text.maths import commands
from attnfig.text.maths.tree import (
    Atom,
    Command,
    Fenced,
    Letters,
    Name,
    Node,
    Row,
    Scripts,
    Sized,
    Space,
    Style,
    Symbol,
    base_of,
)
from attnfig.text.maths.widths import by_char

SCALES = (1.0, 1.0, 0.7, 0.5)
"""The size of type in each style."""

MU = (1 / 18, 1 / 18, 0.0455, 0.0409)
"""One mu in each style, in ems of the label."""

# The kerns of Computer Modern's maths italic, in mu.
_BEFORE_STOP = by_char({-1: "fjrCHKMNSTXZδνστ", -2: "FJPU", -3: "VWY"})
_BEFORE_SLASH = by_char({-0.5: "CT", -1: "FHJKMPSUZ", -1.5: "NX", -2: "VWY"})
_PAIRS = {"df": -3, "dj": -2, "dY": 1, "dZ": -1, "/A": -1, "/M": -1, "/N": -1, "/Y": 1, "/Z": -1}


def script_level(level: int) -> int:
    return 2 if level < 2 else 3


def fraction_levels(name: str, level: int) -> tuple[int, int]:
    """The style of a fraction or binomial, and that of its two parts."""
    level = {"d": 0, "t": 1}.get(name[0], level)
    return level, min(level + 1, 3)


def cell_level(environment: str) -> int:
    return {"smallmatrix": 2, "substack": 2, "aligned": 0, "gathered": 0}.get(environment, 1)


def atom_of(node: Node) -> Atom:
    """The class of a node, before its neighbours are taken into account."""
    match node:
        case Symbol() | Sized():
            return node.atom
        case Scripts():
            return atom_of(node.base)
        case Letters():
            return node.symbols[0].atom
        case Name():
            return "op"
        case Fenced():
            return "inner"
        case Command(name="overset" | "underset" | "not"):
            inner = atom_of(node.args[-1][0]) if len(node.args[-1]) == 1 else "ord"
            return inner if inner == "rel" or (inner == "bin" and node.name != "not") else "ord"
        case Command() if node.name in commands.ARROWS:
            return "rel"
        case Command() if node.name in (*commands.BRACES, "operatorname"):
            return "op"
        case Command():
            return commands.CLASSES.get(node.name, "ord")
    return "ord"


def has_limits(node: Scripts, level: int) -> bool:
    """Whether the scripts go above and below the base, rather than beside it."""
    base = node.base
    if node.limits is not None:
        return node.limits
    if isinstance(base, Command):
        return base.name in commands.BRACES or (base.name == "mathop" and level == 0)
    if isinstance(base, Symbol):
        return level == 0 and base.atom == "op" and "int" not in base.tex
    return level == 0 and isinstance(base, Name) and base.limits


def gaps(row: Row, level: int) -> list[float]:
    """The space before each node and after the last, in ems of the label.

    Explicit spaces are counted in the gap before the next atom.
    """
    result = [0.0] * (len(row) + 1)
    sides = _sides(row)
    previous: Atom | None = None
    explicit = 0.0
    for index, node in enumerate(row):
        if isinstance(node, Style):
            level = node.level
        elif isinstance(node, Space):
            explicit += node.mu * MU[1 if node.fixed else level]
        else:
            left, right = sides[index]
            mu = _between(previous, left, level) + _kern(row[index - 1], node) if previous else 0
            result[index] = explicit + mu * MU[level]
            previous, explicit = right, 0.0
    result[-1] = explicit
    return result


def _sides(row: Row) -> dict[int, tuple[Atom, Atom]]:
    """Each atom's class as the neighbour on each side sees it. A sign without two operands is ordinary."""
    sides: dict[int, tuple[Atom, Atom]] = {}
    last = None
    for index, node in enumerate(row):
        if isinstance(node, Space | Style):
            continue
        left = right = atom_of(node)
        before = "open" if last is None else sides[last][1]
        if isinstance(node, Sized) and not node.size:
            left, right = "close", "open"
        elif left == "bin" and before in ("bin", "op", "rel", "open", "punct"):
            left = right = "ord"
        if last is not None and before == "bin" and left in ("rel", "close", "punct"):
            sides[last] = ("ord", "ord")
        sides[index] = (left, right)
        last = index
    if last is not None and sides[last][1] == "bin":
        sides[last] = ("ord", "ord")
    return sides


def _between(left: Atom, right: Atom, level: int) -> int:
    if (right == "op" and left in ("ord", "op", "close", "inner")) or (left, right) == ("op", "ord"):
        return 3
    if level >= 2 or left == "open":
        return 0
    if left == "punct" or (left, right) == ("inner", "punct"):
        return 3
    if right in ("close", "punct") or left == right == "rel":
        return 0
    if "rel" in (left, right):
        return 5
    if "bin" in (left, right):
        return 4
    return 3 if "inner" in (left, right) else 0


def _kern(left: Node, right: Node) -> float:
    right = base_of(right)
    if not (isinstance(left, Symbol) and isinstance(right, Symbol)):
        return 0
    table = {",": _BEFORE_STOP, ".": _BEFORE_STOP, "/": _BEFORE_SLASH}.get(right.char, {})
    return table.get(left.char, 0) + _PAIRS.get(left.char + right.char, 0)
