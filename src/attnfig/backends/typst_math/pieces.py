"""Joins the atoms of a row into Typst source, with the spaces that TeX would put between them."""

from typing import NamedTuple

from attnfig.text.maths.extent import is_character
from attnfig.text.maths.spacing import SCALES
from attnfig.text.maths.tree import Letters, Name, Node, Row, Scripts, Space, Symbol, Words, base_of

_TOLERANCE = 0.07
"""The drift, in ems of the label, that is let pass: about 0.5 pt at 8 pt."""

_NAMED_SPACES = {"thin": 3 / 18, "med": 4 / 18, "thick": 5 / 18, "quad": 1.0, "wide": 2.0}
_BRACKETS = {")": "(", "]": "[", "}": "{"}


class Piece(NamedTuple):
    """Typst for one atom, its class as each neighbour sees it, and how much wider TeX sets it.

    The classes are TeX's and three more. A `vary` sign is binary after an operand, a `fence` keeps the spaces
    that the source has around it, and `none` is a side that ends in an explicit space.
    """

    text: str
    left: str = "ord"
    right: str = "ord"
    excess: float = 0.0


EMPTY = Piece('""')


def em(length: float) -> str:
    """A length as Typst code that can follow a hash."""
    length = round(length, 2)
    return f"{abs(length):g}em" if length >= 0 else f"({length:g}em)"


def is_plain(node: Node) -> bool:
    """Whether Typst places the scripts of this base without regard to its size."""
    return isinstance(node, Letters | Name | Words | Space) or is_character(node)


def pair_brackets(row: Row, pieces: dict[int, Piece], level: int) -> None:
    """Brackets that match need no backslash, unless Typst would attach scripts to all they enclose."""
    opened: list[int] = []
    for index, piece in pieces.items():
        node = row[index]
        if piece.text[0] != "\\" or not isinstance(base_of(node), Symbol):
            continue
        if piece.text[1:] in _BRACKETS.values():
            opened.append(index)
        elif opened and _BRACKETS.get(piece.text[1]) == pieces[opened[-1]].text[1]:
            start = opened.pop()
            has_scripts = isinstance(node, Scripts)
            if has_scripts and not all(map(is_plain, row[start:index])):
                continue
            first = pieces[start]
            left = "ord" if has_scripts or level >= 2 else first.left
            pieces[start] = first._replace(text=first.text[1:], left=left)
            pieces[index] = piece._replace(text=piece.text[1:], right="ord" if level >= 2 else piece.right)


def join_numbers(row: Row, pieces: dict[int, Piece]) -> None:
    """Digits, and one point between them, are written as one number."""
    start, number = 0, ""
    for index, node in enumerate(row):
        text = pieces[index].text if index in pieces else ""
        is_point = text == "." and "." not in number and any(map(_is_digit, row[index + 1 : index + 2]))
        if number.replace(".", "").isdigit() and (is_point or (_is_digit(node) and text[:1].isdigit())):
            number += text
            pieces[start] = pieces.pop(index)._replace(text=number)
        else:
            start, number = index, text if _is_digit(node) else ""


def join(pieces: list[Piece], spaces: list[float], level: int, whole: bool = False) -> Piece:
    """Set pieces with the `spaces` that TeX has before each and after the last.

    The drift at the end of a part is left to the row around it; a `whole` formula makes up its own.
    """
    out, drift = "", 0.0
    last: Piece | None = None
    for piece, space in zip([*pieces, None], spaces, strict=True):
        # A sign's excess lies half on each side of it.
        before = piece.excess / 2 if piece and piece.left in ("bin", "rel") else 0
        drift += before
        seen = piece
        if last and piece and piece.left == "vary" and last.right in ("ord", "close", "fence"):
            seen = piece._replace(left="bin", right="bin")
        automatic = _automatic(last.right, seen.left, level) if last and seen else 0
        tolerance = _TOLERANCE * (1 if piece or whole else 2)
        if abs(drift + space - automatic) > tolerance or (not automatic and abs(space) > 0.085):
            text, width = _space(space, drift, level)
            is_comma = piece and piece.text[0] == "," and text.isalpha()
            out += f" {text}" if is_comma else f" {text} "
            drift += space - width
            seen = piece
        else:
            out += _separator(last, seen, automatic > 0) if last and seen else ""
            drift += space - automatic
        if seen:
            out += seen.text
            drift += seen.excess - before
        last = seen
    if not out:
        return EMPTY
    left = pieces[0].left if out[0] != " " else "none"
    right = pieces[-1].right if out[-1] != " " else "none"
    return Piece(out.strip(), left, right, drift)


def _automatic(left: str, right: str, level: int) -> float:
    """The space that Typst puts between two classes, in ems of the label."""
    full = level < 2
    if right == "punct" or "none" in (left, right):
        mu = 0
    elif left == "punct" and full:
        mu = 3
    elif left == "open" or right == "close" or left == right == "rel":
        mu = 0
    elif full and "rel" in (left, right):
        mu = 5
    elif full and "bin" in (left, right):
        mu = 4
    else:
        mu = 3 if "op" in (left, right) and not (left == "op" and right in ("open", "fence")) else 0
    return mu / 18 * SCALES[level]


def _space(space: float, drift: float, level: int) -> tuple[str, float]:
    """An explicit space, by name if one is near enough, and its width."""
    scale = SCALES[level]
    for name, size in _NAMED_SPACES.items():
        if abs(size * scale - space) < 0.03 and abs(space + drift - size * scale) <= _TOLERANCE:
            return name, size * scale
    size = round((space + drift) / scale, 2) if space or abs(drift) > _TOLERANCE else 0
    return f"#h({size + 0:g}em)", size * scale


def _separator(before: Piece, after: Piece, is_spaced: bool) -> str:
    """What goes between two pieces in the source: a space, unless it is tidier or needed to leave it out."""
    left, right = before.text, after.text
    if "fence" in (before.right, after.left) and not is_spaced:
        is_shorthand = left[-1] + right[0] in ("||", "[|", "|]", "|-", "|=")
        is_one_name = left[-1] != "|" and right[0] != "|"
        return " #h(0em) " if is_shorthand or is_one_name else ""
    if "|" in (left[-1], right[0]):
        return " "
    if left.lstrip("\\") in _BRACKETS.values() or right.lstrip("\\")[:1] in (*_BRACKETS, ",", ";"):
        return ""
    is_call = right[0] == "(" and ((len(left) == 1 and left.isalpha()) or left.endswith('")'))
    is_sign = before.right == "vary" and len(left) == 1 and right[0].isalnum()
    return "" if is_sign or (is_call and not {"_", "^"} & set(left)) else " "


def _is_digit(node: Node) -> bool:
    base = base_of(node)
    return isinstance(base, Symbol) and base.char in "0123456789"
