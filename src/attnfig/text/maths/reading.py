"""A formula as plain text."""

import unicodedata
from collections.abc import Iterator

from attnfig.text.maths import commands
from attnfig.text.maths.tree import (
    Command,
    Fenced,
    Formula,
    Group,
    Letters,
    MathTable,
    Name,
    Node,
    Row,
    Scripts,
    Sized,
    Space,
    Symbol,
    Words,
    base_of,
    walk,
)

_RAISED = dict(zip("0123456789+−=()inT⊤′∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀᵀ′°", strict=True))
_LOWERED = dict(zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_BLACKBOARD = str.maketrans("CENPQRZ1", "ℂ𝔼ℕℙℚℝℤ𝟙")


def texts(formula: Formula) -> Iterator[str]:
    """The pieces of literal text, which are set in the text fonts."""
    return (node.text for node in walk(formula.body) if isinstance(node, Words))


def plain(formula: Formula) -> str:
    """One readable line of Unicode, for messages and alt text."""
    return unicodedata.normalize("NFC", _row(formula.body))


def _row(row: Row, tight: bool = False) -> str:
    out = ""
    for index, node in enumerate(row):
        text = _node(node)
        base = base_of(node)
        atom = base.atom if isinstance(base, Symbol) else "op" if isinstance(base, Name) else "ord"
        infix = index < len(row) - 1 and out[-1:] not in " ([{"
        if not tight and (atom == "rel" or (atom == "bin" and infix)):
            text = f" {text} "
        elif atom == "op":
            text = f" {text} " if out[-1:].isalnum() else f"{text} "
        elif atom == "punct" and not tight:
            text += " "
        elif index and text[:1] == "(" and isinstance(row[index - 1], Name):
            out = out.rstrip()
        out += text
    return " ".join(out.split())


def _operand(row: Row, tight: bool = False) -> str:
    text = _row(row, tight)
    return text if len(row) == 1 or text.isalnum() else f"({text})"


def _script(row: Row | None, sign: str, small: dict[str, str]) -> str:
    text = _row(row or (), tight=True)
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    return sign + _operand(row or (), tight=True)


def _node(node: Node) -> str:
    match node:
        case Symbol():
            return node.char
        case Letters(alphabet="bb"):
            return node.text.translate(_BLACKBOARD)
        case Letters() | Name() | Words():
            return node.text
        case Space():
            return " " if node.mu > 0 else ""
        case Group():
            return _row(node.body)
        case Scripts():
            scripts = _script(node.sub, "_", _LOWERED) + _script(node.sup, "^", _RAISED)
            return _node(node.base) + "′" * node.primes + scripts
        case Sized():
            return node.symbol.char
        case Fenced():
            return node.left.char + _row(node.body) + node.right.char
        case MathTable():
            fence = commands.ENVIRONMENTS.get(node.name, "")
            gap = " " if node.name == "aligned" else ", "
            body = "; ".join(gap.join(_row(cell) for cell in cells) for cells in node.rows)
            return fence[:1] + body + fence[1:]
        case Command():
            return _command(node.name, node.args)
    return ""


def _command(name: str, args: tuple[Row, ...]) -> str:
    first = _row(args[0])
    if mark := commands.ACCENTS.get(name) or commands.LINES.get(name):
        if not name.endswith("line"):
            return first + mark
        return "".join(char if unicodedata.combining(char) else char + mark for char in first)
    if name.endswith("frac"):
        return f"{_operand(args[0])}/{_operand(args[1])}"
    if name.endswith("binom"):
        return f"C({first}, {_row(args[1])})"
    if name == "sqrt":
        return _script(args[1], "", _RAISED) + "√" + _operand(args[0])
    if name == "overset":
        return _row(args[1]) + _script(args[0], "^", _RAISED)
    if name == "underset":
        return _row(args[1]) + _script(args[0], "_", _LOWERED)
    if name in commands.ARROWS:
        return f" {commands.ARROWS[name]}{_script(args[1], '_', {})}{_script(args[0], '^', {})} "
    if name == "not":
        return first + "\u0338"
    return "" if name in commands.PHANTOMS else first
