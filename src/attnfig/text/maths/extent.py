"""How high and deep TeX sets a row, closely enough to tell which size of delimiter it will choose.

The rules are those of The TeXbook's appendix G and the numbers those of Computer Modern. Lengths are in ems
of the label.
"""

from math import ceil
from typing import NamedTuple

from attnfig.text.maths import commands
from attnfig.text.maths.spacing import SCALES, cell_level, fraction_levels, has_limits, script_level
from attnfig.text.maths.tree import (
    SLANTED,
    Command,
    Fenced,
    Group,
    Letters,
    MathTable,
    Name,
    Node,
    Row,
    Scripts,
    Sized,
    Style,
    Symbol,
    Words,
)

_AXIS = 0.25
_RULE = 0.04
# Height and depth by character. Any other is as high as a capital.
_CHARACTERS = {
    **dict.fromkeys("acemnorsuvwxzαϵεικνπϖστυω𝚤∞=∼≈→←⋅∘∗.:∶∷…⋯", (0.431, 0.0)),
    **dict.fromkeys("gpqyγημρϱςφχ𝚥,;", (0.431, 0.194)),
    **dict.fromkeys("fQβζξϕψ≠", (0.694, 0.194)),
    **dict.fromkeys("bdhklθλδ⊤", (0.694, 0.0)),
    **dict.fromkeys("it0123456789", (0.644, 0.0)),
    **dict.fromkeys("()[]{}⟨⟩⌊⌋⌈⌉⟦⟧|‖/\\∣∥", (0.75, 0.25)),
    **dict.fromkeys("+−×±⊕⊗⊙", (0.583, 0.083)),
    **dict.fromkeys("<>∈⊂⊃", (0.54, 0.04)),
    **dict.fromkeys("≤≥⊆⊇", (0.636, 0.136)),
    **dict.fromkeys("⋮⋱", (1.506, 0.0)),
    "j": (0.66, 0.194),
    "′": (0.556, 0.0),
}

# By style: the least rise of a superscript, and the least drop of a subscript alone and under a superscript.
_SCRIPT_SHIFTS = ((0.413, 0.15, 0.247), (0.363, 0.15, 0.247), (0.302, 0.1, 0.2), (0.202, 0.1, 0.2))
# By style: the least rise of a numerator and the least drop of a denominator.
_FRACTION_SHIFTS = ((0.677, 0.686), (0.394, 0.345), (0.269, 0.241), (0.193, 0.266))


class Extent(NamedTuple):
    height: float
    depth: float


def extent(row: Row, level: int, cramped: bool = False) -> Extent:
    """The extent of a row in a style. Superscripts rise less where it is `cramped`, as under a bar."""
    height = depth = 0.0
    for node in row:
        if isinstance(node, Style):
            level = node.level
        box = _node(node, level, cramped)
        height, depth = max(height, box.height), max(depth, box.depth)
    return Extent(height, depth)


def delimiter_size(body: Extent, level: int) -> float:
    """The full height of the delimiters that \\left and \\right put around `body`."""
    axis = _AXIS * SCALES[level]
    reach = 2 * max(body.height - axis, body.depth + axis)
    return _next_size(max(0.901 * reach, reach - 0.5), level)


def radical_size(body: Extent, level: int) -> float:
    return _next_size(body.height + body.depth + _clearance(level), level)


def big_size(size: int) -> float:
    return 0.6 + 0.6 * size


def binomial_size(level: int) -> float:
    return (2.4, 1.2, 1.0, 0.7)[level]


def row_extents(table: MathTable) -> list[Extent]:
    level = cell_level(table.name)
    strut = 0.0 if level == 2 else 1.44 if table.name == "cases" else 1.2
    least = Extent(0.7 * strut, 0.3 * strut)
    return [_cover(least, *(extent(cell, level) for cell in cells)) for cells in table.rows]


def table_extent(table: MathTable) -> Extent:
    """The extent of a table's cells, without its delimiters."""
    level = cell_level(table.name)
    pitch, gap = (0.57, 0.12) if table.name == "substack" else ((1.5, 0.4), (0.0, 0.0), (0.6, 0.15))[level]
    total = _RULE * len(table.lines)
    above: Extent | None = None
    for box in row_extents(table):
        total += box.height + box.depth
        if above:
            room = pitch - above.depth - box.height
            total += room if level == 0 and room >= 0.3 else max(room, gap)
        above = box
    return _centred(total, 1)


def _next_size(need: float, level: int) -> float:
    return next((size for size in (*SCALES[level:0:-1], 1.0, 1.2) if size >= need), 0.6 * ceil(need / 0.6))


def _clearance(level: int) -> float:
    return _RULE + (0.108 if level == 0 else _RULE / 4)


def _cover(*boxes: Extent) -> Extent:
    return Extent(max(box.height for box in boxes), max(box.depth for box in boxes))


def _centred(size: float, level: int) -> Extent:
    axis = _AXIS * SCALES[level]
    return Extent(size / 2 + axis, size / 2 - axis)


def _characters(text: str, level: int, upright: bool) -> Extent:
    sizes = [_CHARACTERS.get(char, (0.683, 0.0)) for char in (text.replace("f", "l") if upright else text)]
    return Extent(*(max(side) * SCALES[level] for side in zip((0.0, 0.0), *sizes, strict=True)))


def _node(node: Node, level: int, cramped: bool) -> Extent:
    match node:
        case Symbol(atom="op"):
            sizes = (2.222, 1.111) if "int" in node.tex else (1.6, 1.0)
            return _centred(sizes[level > 0] * SCALES[level], level)
        case Symbol():
            return _characters(node.char, level, False)
        case Letters():
            return _characters(node.text, level, node.alphabet not in ("", SLANTED))
        case Name() | Words():
            return _characters(node.text, level, True)
        case Group():
            return extent(node.body, level, cramped)
        case Scripts():
            return _scripts(node, level, cramped)
        case Sized() if node.size:
            return _centred(big_size(node.size), 1)
        case Fenced():
            body = extent(node.body, level, cramped)
            return _cover(body, _centred(delimiter_size(body, level), level))
        case MathTable():
            body = table_extent(node)
            fenced = commands.ENVIRONMENTS.get(node.name)
            return _cover(body, _centred(delimiter_size(body, level), level)) if fenced else body
        case Command():
            return _command(node, level, cramped)
    return Extent(0.0, 0.0)


def _stacked(base: Extent, above: Row | None, below: Row | None, level: int) -> Extent:
    height, depth = base
    if above:
        box = extent(above, script_level(level))
        height += max(0.111 + box.depth, 0.2) + box.height + 0.1
    if below:
        box = extent(below, script_level(level))
        depth += max(0.167 + box.height, 0.6) + box.depth + 0.1
    return Extent(height, depth)


def _scripts(node: Scripts, level: int, cramped: bool) -> Extent:
    base = _node(node.base, level, cramped)
    above = (Symbol("′", "", ""),) * node.primes + (node.sup or ())
    if has_limits(node, level):
        return _stacked(base, above, node.sub, level)
    sup, sub = extent(above, script_level(level), cramped), extent(node.sub or (), script_level(level), True)
    rise, alone, under = _SCRIPT_SHIFTS[level]
    rise = 0.289 * SCALES[level] if cramped else rise
    drop = under if above else alone
    if not is_character(node.base):
        rise, drop = max(rise, base.height - 0.247), max(drop, base.depth + 0.05)
    x_height = 0.431 * SCALES[level]
    rise = max(rise, sup.depth + x_height / 4)
    if not above:
        drop = max(drop, sub.height - 0.8 * x_height)
    elif node.sub and (lack := 4 * _RULE - (rise - sup.depth) + (sub.height - drop)) > 0:
        extra = max(0.8 * x_height - (rise - sup.depth), 0)
        rise, drop = rise + extra, drop + lack - extra
    return _cover(base, Extent(rise + sup.height if above else 0, drop + sub.depth if node.sub else 0))


def is_character(node: Node) -> bool:
    """Whether TeX places the scripts of this base without regard to its size."""
    if isinstance(node, Command) and node.name in commands.ACCENTS:
        return len(node.args[0]) == 1 and is_character(node.args[0][0])
    if isinstance(node, Letters):
        return len(node.symbols) == 1
    return isinstance(node, Symbol) and node.atom != "op"


def _fraction(node: Command, level: int) -> Extent:
    level, inner = fraction_levels(node.name, level)
    top, bottom = extent(node.args[0], inner), extent(node.args[1], inner, True)
    rise, drop = _FRACTION_SHIFTS[level]
    axis, clear = _AXIS * SCALES[level], _RULE * (3.5 if level == 0 else 1.5)
    box = Extent(
        top.height + max(rise, axis + clear + top.depth),
        bottom.depth + max(drop, bottom.height + clear - axis),
    )
    return _cover(box, _centred(binomial_size(level), level)) if node.name.endswith("binom") else box


def _command(node: Command, level: int, cramped: bool) -> Extent:
    name, scale = node.name, SCALES[level]
    if name in commands.FRACTIONS:
        return _fraction(node, level)
    if name in commands.ARROWS:
        return _stacked(Extent(0.367, 0), node.args[0], node.args[1], level)
    if name in ("overset", "underset"):
        above, below = (node.args[0], ()) if name == "overset" else ((), node.args[0])
        return _stacked(extent(node.args[1], level), above, below, level)
    cramped = cramped or name in (*commands.ACCENTS, "sqrt", "overline")
    height, depth = body = extent(node.args[0], 0 if name in (*commands.BRACES, "boxed") else level, cramped)
    if name in commands.ACCENTS:
        return Extent(max(height, 0.431 * scale) + (0.16 if name == "bar" else 0.26) * scale, depth)
    if name == "sqrt":
        size, clear = radical_size(body, level), _clearance(level)
        top = height + clear + (size - _RULE - height - depth - clear) / 2 + _RULE
        return Extent(top + _RULE, size - top)
    if name in (*commands.LINES, *commands.BRACES):
        extra = 0.2 if name.endswith("line") else 0.68 if name.endswith("brace") else 0.367
        return Extent(height + extra, depth) if name.startswith("over") else Extent(height, depth + extra)
    if name == "boxed":
        return Extent(height + 0.34, depth + 0.34)
    return Extent(0.0, 0.0) if name in ("smash", "hphantom") else body
