"""Writes a formula as Typst."""

from attnfig.text.maths import Formula, commands
from attnfig.text.maths.tree import (
    Command,
    Fenced,
    Group,
    Letters,
    Name,
    Node,
    Row,
    Scripts,
    Sized,
    Space,
    Symbol,
    Table,
    Words,
)

SETUP: tuple[str, ...] = ("set math.lr(size: 1em)",)
"""Rules to state once. Brackets grow only after \\left, as in TeX."""

_ALPHABETS = {"rm": "upright", "it": "italic", "sf": "sans", "tt": "mono"}


def render(formula: Formula, helpers: dict[str, str]) -> str:
    """The Typst between the dollar signs. The definitions that it needs are added to `helpers`."""
    return _row(formula.body, helpers)


def _row(row: Row, helpers: dict[str, str]) -> str:
    return " ".join(_node(node, helpers) for node in row) or "zws"


def _sign(symbol: Symbol) -> str:
    return "\\" + symbol.char if symbol.char and symbol.char in "()[]{},;|⟦⟧" else symbol.typst


def _node(node: Node, helpers: dict[str, str]) -> str:
    match node:
        case Symbol():
            return _sign(node)
        case Letters():
            text = (
                f"{_ALPHABETS.get(node.alphabet, node.alphabet or 'italic')}({_row(node.symbols, helpers)})"
            )
            return f"bold({text})" if node.bold else text
        case Name():
            return f'op("{node.text}")'
        case Space():
            return f"#h({node.mu / 18:.3f}em)"
        case Words():
            helpers["txt"] = "let txt(body) = text(font: fonts, body)"
            return 'txt("' + node.text.replace("\\", "\\\\").replace('"', '\\"') + '")'
        case Group():
            return _row(node.body, helpers)
        case Scripts():
            sub = f", b: {_row(node.sub, helpers)}" if node.sub else ""
            sup = "prime " * node.primes + (_row(node.sup, helpers) if node.sup else "")
            return f"attach({_node(node.base, helpers)}{sub}{', t: ' + sup if sup else ''})"
        case Sized():
            return _sign(node.symbol) or "zws"
        case Fenced():
            return f"lr({_sign(node.left)} {_row(node.body, helpers)} {_sign(node.right)}, size: #100%)"
        case Table():
            return "mat(" + "; ".join(", ".join(_row(c, helpers) for c in cells) for cells in node.rows) + ")"
        case Command():
            args = [_row(row, helpers) for row in node.args]
            if node.name in commands.FRACTIONS:
                return f"{node.name.lstrip('dt')}({args[0]}, {args[1]})"
            if mark := commands.ACCENTS.get(node.name) or commands.LINES.get(node.name):
                return f'accent({args[0]}, "\\u{{{ord(mark):x}}}")'
            return f"sqrt({args[0]})" if node.name == "sqrt" else " ".join(args)
    return "zws"
