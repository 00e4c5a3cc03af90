"""The tree of a formula.

Only `Words.text` holds free text, which a back end must escape. Every other string that is written comes from
the allow-list, or is made of ASCII letters and digits.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

Atom: TypeAlias = Literal["ord", "op", "bin", "rel", "open", "close", "punct", "inner"]
"""TeX's classes, which decide the space between neighbours."""


UPRIGHT, SLANTED = "upright", "slanted"
"""The alphabets that are set in the font of the label. No command selects them; see `sans.py`."""


class Symbol(NamedTuple):
    """One letter, digit or sign, with its spelling in each dialect."""

    char: str
    tex: str
    typst: str
    atom: Atom = "ord"
    package: str = ""


class Letters(NamedTuple):
    """A run of symbols in one alphabet: rm, it, sf, tt, cal, scr, frak, bb, or "" for the usual one."""

    symbols: tuple[Symbol, ...]
    alphabet: str
    bold: bool

    @property
    def text(self) -> str:
        return "".join(symbol.char for symbol in self.symbols)


class Name(NamedTuple):
    """An upright operator name. A space in it is a thin one; `limits` puts scripts below it in display."""

    text: str
    limits: bool


class Space(NamedTuple):
    """Explicit space, in eighteenths of an em. Unless it is `fixed`, it shrinks in scripts."""

    mu: float
    fixed: bool = False


class Style(NamedTuple):
    """A switch, for the rest of its row, to display (0), text (1), script (2) or scriptscript (3) style."""

    level: int


class Words(NamedTuple):
    """Literal text. `family` is sf, tt, or "" for that of the label."""

    text: str
    family: str = ""
    bold: bool = False
    italic: bool = False


class Group(NamedTuple):
    """Braces, or a \\textcolor. `color` is as typed. Only `hex`, which the layout sets, is written."""

    body: "Row"
    color: str = ""
    hex: str = "#000000"


class Scripts(NamedTuple):
    """A base and what is attached to it. `limits` is set by \\limits and \\nolimits."""

    base: "Node"
    sub: "Row | None" = None
    sup: "Row | None" = None
    primes: int = 0
    limits: bool | None = None


class Command(NamedTuple):
    """A command with maths for arguments. An optional argument comes last, and is empty if left out."""

    name: str
    args: "tuple[Row, ...]"


class Sized(NamedTuple):
    """A delimiter of size 1 (\\big) to 4 (\\Bigg), or of size 0 after \\middle."""

    symbol: Symbol
    size: int
    atom: Atom


class Fenced(NamedTuple):
    """\\left … \\right."""

    left: Symbol
    body: "Row"
    right: Symbol


class MathTable(NamedTuple):
    """An environment or a \\substack. All rows have a cell for each of `columns`, a string of l, c and r.

    `bars` lists the columns that have a rule before them, and `lines` the rows that have one above.
    """

    name: str
    columns: str
    rows: "tuple[tuple[Row, ...], ...]"
    bars: tuple[int, ...] = ()
    lines: tuple[int, ...] = ()


Node: TypeAlias = (
    Symbol | Letters | Name | Space | Style | Words | Group | Scripts | Command | Sized | Fenced | MathTable
)
Row: TypeAlias = tuple[Node, ...]


class Formula(NamedTuple):
    """A parsed formula.

    Nodes are tuples, so two of different classes may compare equal. The source is kept to tell formulas
    apart; nothing is ever written from it.
    """

    source: str
    body: Row


def base_of(node: Node) -> Node:
    """The node without its scripts."""
    return node.base if isinstance(node, Scripts) else node


def children(node: Node) -> tuple[Row, ...]:
    if isinstance(node, Group | Fenced):
        return (node.body,)
    if isinstance(node, Scripts):
        return (node.base,), node.sub or (), node.sup or ()
    if isinstance(node, MathTable):
        return tuple(cell for cells in node.rows for cell in cells)
    return node.args if isinstance(node, Command) else ()


def with_children(node: Node, rows: Iterable[Row]) -> Node:
    """The node with other rows in place of its `children`."""
    rest = iter(rows)
    if isinstance(node, Group | Fenced):
        return node._replace(body=next(rest))
    if isinstance(node, Scripts):
        (base,), sub, sup = rest
        return node._replace(base=base, sub=node.sub and sub, sup=node.sup and sup)
    if isinstance(node, MathTable):
        return node._replace(rows=tuple(tuple(next(rest) for _ in cells) for cells in node.rows))
    return node._replace(args=tuple(rest)) if isinstance(node, Command) else node


def walk(row: Row) -> Iterator[Node]:
    """Every node of a row, each before its children."""
    for node in row:
        yield node
        for child in children(node):
            yield from walk(child)
