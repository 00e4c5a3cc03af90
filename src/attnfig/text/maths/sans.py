"""Sets the letters, digits and punctuation of a formula in the font of its label, to match sans-serif text.

Neither Typst nor every TeX has a sans maths font. So these become `Letters` in two alphabets of their own,
which the back ends set as text. Signs, and alphabets such as \\mathbb and \\mathcal, stay in the maths font.
"""

from attnfig.text.maths.tree import (
    SLANTED,
    UPRIGHT,
    Command,
    Formula,
    Group,
    Letters,
    Name,
    Node,
    Row,
    Scripts,
    Space,
    Symbol,
    Words,
    base_of,
    children,
    with_children,
)
from attnfig.text.maths.widths import SANS_GREEK

_PUNCTUATION = "()[],.;!"
_OVERHANGING = "fFKTVWY"
_ITALIC_CORRECTION = Space(2)
"""What follows a slanted letter that leans out over its right side. A text font leaves no room for that."""


def in_sans(formula: Formula) -> Formula:
    return formula._replace(body=_row(formula.body))


def _row(row: Row) -> Row:
    nodes: list[Node] = []
    for node in (part for whole in row for part in _parts(whole)):
        last, base = nodes[-1] if nodes else None, base_of(node)
        if isinstance(last, Letters) and isinstance(base, Letters) and _is_one_word(last, base):
            word = base._replace(symbols=last.symbols + base.symbols)
            nodes[-1] = node._replace(base=word) if isinstance(node, Scripts) else word
        else:
            is_low = isinstance(base, Letters) and base.text in ",."
            nodes += [_ITALIC_CORRECTION, node] if _overhangs(last) and not is_low else [node]
    return tuple(nodes)


def _parts(node: Node) -> Row:
    match node:
        case Symbol():
            return (_letter(node, "", False),)
        case Letters(alphabet="" | "rm" | "it" | "sf"):
            return tuple(_letter(symbol, node.alphabet, node.bold) for symbol in node.symbols)
        case Name():
            word = (Space(3) if char == " " else _upright(char) for char in node.text)
            return (Command("mathop" if node.limits else "operatorname", (_row(tuple(word)),)),)
        case Words(family="sf"):
            return (node._replace(family=""),)
        case Scripts():
            parts = _row((node.base,))
            base = parts[0] if len(parts) == 1 else Group(parts)
            sub, sup = (row and _row(row) for row in (node.sub, node.sup))
            sup = (_ITALIC_CORRECTION, *sup) if sup and _overhangs(base) else sup
            return (node._replace(base=base, sub=sub, sup=sup),)
    return (with_children(node, map(_row, children(node))),)


def _letter(symbol: Symbol, alphabet: str, bold: bool) -> Node:
    char = symbol.char
    is_latin = char.isascii() and char.isalpha()
    if not (is_latin or char in SANS_GREEK or char in "0123456789" or symbol.tex in _PUNCTUATION):
        return Letters((symbol,), alphabet, bold) if alphabet or bold else symbol
    is_slanted = alphabet == "it" or (alphabet == "" and (is_latin or char.islower()))
    return Letters((symbol,), SLANTED if is_slanted else UPRIGHT, bold)


def _upright(char: str) -> Letters:
    return Letters((Symbol(char, char, char),), UPRIGHT, False)


def _is_one_word(left: Letters, right: Letters) -> bool:
    return (
        left.alphabet in (SLANTED, UPRIGHT)
        and (left.alphabet, left.bold) == (right.alphabet, right.bold)
        and all(symbol.atom == "ord" and symbol.char.isascii() for symbol in left.symbols + right.symbols)
    )


def _overhangs(node: Node | None) -> bool:
    return isinstance(node, Letters) and node.alphabet == SLANTED and node.text[-1] in _OVERHANGING
