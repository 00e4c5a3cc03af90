"""Turns rows, and the nodes that hold rows, into Typst."""

import unicodedata

from attnfig.backends.typst_math.leaves import Leaves
from attnfig.backends.typst_math.pieces import EMPTY, Piece, em, is_plain, join, join_numbers, pair_brackets
from attnfig.backends.typst_math.prelude import PADDED
from attnfig.text.maths import Formula, commands
from attnfig.text.maths import extent as tex
from attnfig.text.maths.spacing import (
    SCALES,
    atom_of,
    cell_level,
    fraction_levels,
    gaps,
    has_limits,
    script_level,
)
from attnfig.text.maths.symbols import CHARACTERS, COMMANDS, NULL
from attnfig.text.maths.tree import (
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
    Space,
    Style,
    Symbol,
    Words,
    walk,
)
from attnfig.text.maths.widths import rough_width, subscript_excess

_MAX_BOXES = 2
"""How deep to nest boxes that only fine-tune positions. Each takes some of Typst's 64 nested show rules."""

_STYLES = ("display", "inline", "script", "sscript")
_ACCENTS = {
    "bar": "macron",
    "vec": "arrow",
    "ddot": "dot.double",
    "dddot": "dot.triple",
    "ddddot": "dot.quad",
    "check": "caron",
    "mathring": "std.sym.circle",
}
_CLASS_NAMES = {"ord": "normal", "op": "large", "rel": "relation"}
_SPANS = {"rightarrow": "->", "leftarrow": "<-", "leftrightarrow": "<->"}
_STACKED = (*commands.ARROWS, *commands.BRACES, "overset", "underset", "dddot", "ddddot")
"""The commands that are written with something attached already."""
_ARROWS = frozenset("←→↔⇐⇒⇔⟵⟶⟷⟸⟹⟺↦⟼")


def render(formula: Formula, helpers: dict[str, str]) -> str:
    """The Typst between the dollar signs. The definitions that it needs are added to `helpers`."""
    return _Writer(helpers).run(formula.body, gaps(formula.body, 1), 1, whole=True).text


def _as_base(node: Node | None, piece: Piece) -> tuple[str, str]:
    """The classes of a piece once it has scripts. A sign that `SETUP` matches loses its own."""
    if (isinstance(node, Symbol) and node.char in PADDED) or "none" in (piece.left, piece.right):
        return "ord", "ord"
    return piece.left, piece.right


class _Writer(Leaves):
    def __init__(self, helpers: dict[str, str]) -> None:
        super().__init__(helpers)
        self.in_radical = False
        self.boxes = 0

    def argument(self, row: Row, level: int) -> Piece:
        before, self.in_call = self.in_call, True
        piece = self.row(row, level)
        self.in_call = before
        return piece

    def boxed(self, row: Row, level: int) -> Piece:
        """An argument of a helper that puts it in a box."""
        self.boxes += 1
        piece = self.argument(row, level)
        self.boxes -= 1
        return piece

    def row(self, row: Row, level: int, middle: float = 0) -> Piece:
        """A row, whose \\middle delimiters have the size `middle`."""
        return self.run(row, gaps(row, level), level, middle)

    def run(self, row: Row, spaces: list[float], level: int, middle: float = 0, whole: bool = False) -> Piece:
        pieces: dict[int, Piece] = {}
        spaces = spaces.copy()
        for index, node in enumerate(row):
            if isinstance(node, Style) and node.level != level:
                before, self.in_call = self.in_call, True
                rest = self.run(row[index + 1 :], spaces[index + 1 :], node.level, middle)
                self.in_call = before
                styled = rest._replace(text=f"{_STYLES[node.level]}({rest.text})")
                pieces[index] = self.wrapped("unit", styled)
                spaces[-1] = 0
                break
            if isinstance(node, Sized) and not node.size:
                pieces[index] = self.delimiter(node.symbol, middle, level)
            elif not isinstance(node, Space | Style):
                pieces[index] = self.node(node, level)
        pair_brackets(row, pieces, level)
        join_numbers(row, pieces)
        return join(list(pieces.values()), [*(spaces[index] for index in pieces), spaces[-1]], level, whole)

    def node(self, node: Node, level: int) -> Piece:
        match node:
            case Symbol():
                return self.symbol(node, level)
            case Letters():
                return self.letters(node, level)
            case Name():
                return self.name(node, level)
            case Words():
                return self.words(node)
            case Group() if node.color:
                body = self.argument(node.body, level)
                return Piece(f'{self.use("colored")}({body.text}, #"{node.hex}")', excess=body.excess)
            case Group():
                return self.group(node.body, level)
            case Scripts():
                return self.scripts(node, level)
            case Sized():
                return self.delimiter(node.symbol, tex.big_size(node.size), level, padded=False)
            case Fenced():
                size = tex.delimiter_size(tex.extent(node.body, level), level)
                return self.fence(node.left, self.row(node.body, level, size), node.right, size, level)
            case MathTable():
                return self.table(node, level)
            case Command():
                return self.command(node, level)
        return EMPTY

    def group(self, row: Row, level: int, kind: str = "ord") -> Piece:
        body = self.argument(row, level)
        is_atom = len(row) == 1 and isinstance(row[0], Symbol | Letters | Words)
        if not row or (is_atom and kind == body.left):
            return body
        if kind == "ord" and not is_atom:
            return self.wrapped("unit", body)
        return Piece(f'class("{_CLASS_NAMES[kind]}", {body.text})', kind, kind, body.excess)

    def script(self, row: Row, level: int, lifted: bool = False) -> Piece:
        piece = self.boxed(row, script_level(level)) if lifted else self.row(row, script_level(level))
        text = piece.text
        if lifted:
            return piece._replace(text=f"{self.use('lift')}({text})")
        is_word = text.isascii() and (text.isalpha() or text.isdigit())
        is_call = (
            len(row) == 1 and isinstance(row[0], Letters | Words) and text.endswith(")") and "#" not in text
        )
        return piece if is_word or is_call else piece._replace(text=f"({text})")

    def scripts(self, node: Scripts, level: int) -> Piece:
        limits, plain = has_limits(node, level), is_plain(node.base)
        sup, below = (COMMANDS["prime"],) * node.primes + (node.sup or ()), node.sub or ()
        tuck = subscript_excess(node.base) * SCALES[level] if below and not limits else 0
        if tuck > 0.085:
            below, tuck = (Space(tuck * 18, fixed=True), *below), 0
        may_box = self.boxes < _MAX_BOXES
        if may_box and self.in_radical and plain and below and not sup and not limits:
            # With its subscript as low as Typst has it, the radical would be one size larger.
            base, sub = self.boxed((node.base,), level), self.boxed(below, script_level(level))
            return Piece(f"{self.use('subscript')}({base.text}, {sub.text})", excess=sub.excess + tuck)
        base = self.base(node.base, level, limits)
        nested = any(isinstance(inner, Scripts) and inner.sub for inner in walk(below))
        text, excess = base.text, base.excess
        if sup and not limits and not node.sup:
            text, sup = text + "'" * node.primes, ()
        if below:
            sub = self.script(
                below, level, lifted=may_box and not limits and (not plain or (nested and not sup))
            )
            text += "_" + sub.text
            is_letter = isinstance(node.base, Symbol | Letters) and atom_of(node.base) == "ord"
            excess = sub.excess + tuck + (0 if is_letter and abs(excess) < 0.05 else excess)
        if sup:
            top = self.script(sup, level)
            text += "^" + top.text
            if rough_width(sup) >= rough_width(below):
                excess = base.excess + top.excess
        after = 0.04 - 0.056 * SCALES[level]  # TeX's \scriptspace, less Typst's
        return Piece(text, *_as_base(node.base, base), base.excess if limits else excess + after)

    def base(self, node: Node, level: int, limits: bool) -> Piece:
        """A node as the one thing that scripts attach to, above and below it if `limits`."""
        name = node.name if isinstance(node, Command) else ""
        is_fenced = isinstance(node, Fenced | MathTable) or name.endswith("binom")
        if is_fenced and self.boxes < _MAX_BOXES:
            return self.wrapped("inbox", self.boxed((node,), level))
        before, self.in_call = self.in_call, True
        piece = self.node(node, level)
        self.in_call = before
        if name in commands.BRACES and limits:
            return piece
        if is_fenced or name in _STACKED:
            return self.wrapped("unit", piece)
        if limits or piece.left == "rel" or (piece.left == "op" and level == 0):
            return piece._replace(text=f"{'limits' if limits else 'scripts'}({piece.text})")
        return piece

    def fence(self, left: Symbol, body: Piece, right: Symbol, size: float, level: int) -> Piece:
        opener, closer = self.delimiter(left, size, level), self.delimiter(right, size, level)
        if opener.right != "open" and body.left == "vary":
            body = body._replace(text=f"#h(0em) {body.text}", left="none")
        return join([opener, body, closer], [0, 0, 0, 0], level)

    def command(self, node: Command, level: int) -> Piece:
        name, first = node.name, node.args[0]
        if name in commands.FRACTIONS:
            return self.fraction(node, level)
        if name == "sqrt":
            return self.radical(node, level)
        if name in commands.CLASSES or name == "operatorname":
            return self.group(first, level, "op" if atom_of(node) == "op" else "ord")
        if name in commands.ARROWS:
            return self.arrow(node, level)
        if name in ("overset", "underset"):
            return self.stack(node, level)
        if name == "not":
            return self.negation(first, level)
        body = self.argument(first, 0 if name in (*commands.BRACES, "boxed") else level)
        if name in commands.BRACES:
            text = f"{self.use('braced')}({body.text}, #{'top' if name == 'overbrace' else 'bottom'})"
        elif name in ("overline", "underline"):
            text = f"{name}({body.text})"
        elif name in commands.LINES:
            side, arrow = ("top", name[4:]) if name.startswith("over") else ("bottom", name[5:])
            text = f"{self.use('spanned')}({body.text}, {_SPANS[arrow]}, #{side})"
        elif name in commands.ACCENTS:
            size = ", size: #100%" * name.startswith("wide")
            base = f"{self.use('keepdot')}({body.text})" if body.text in ("i", "j") else body.text
            text = f"{_ACCENTS.get(name, name.removeprefix('wide'))}({base}{size})"
        elif name == "boxed":
            text = f"{self.use(name)}({body.text})"
        else:
            return self.phantom(name, first, body, level)
        if len(first) == 1 and body.left != "ord" and name in (*commands.ACCENTS, "overline", "underline"):
            text = f'class("normal", {text})'  # It would keep the class of its base.
        if name in ("dddot", "ddddot") and rough_width(first) < 2:
            # amsmath makes the base as wide as the dots.
            return join([Piece(text)], [(0.2 if name == "dddot" else 0.33) * SCALES[level]] * 2, level)
        return Piece(text, excess=body.excess)

    def arrow(self, node: Command, level: int) -> Piece:
        above, below = (self.argument(row, script_level(level)).text if row else "#none" for row in node.args)
        char = commands.ARROWS[node.name]
        # mathtools leaves more room beside the labels of these.
        is_roomy = char == "↔" or (char in "⇐⇒" and max(map(rough_width, node.args)) > 1.5)
        text = f"{self.use('xarrow')}({CHARACTERS[char].typst}, {above}, {below})"
        return Piece(text, "rel", "rel", 0.16 * is_roomy)

    def phantom(self, name: str, row: Row, body: Piece, level: int) -> Piece:
        height, depth = (side / SCALES[level] for side in tex.extent(row, level))
        if name == "vphantom":
            return Piece(f"{self.use('strut')}(#{em(height)}, #{em(depth)})")
        if name != "smash":
            body = body._replace(text=f"std.hide({body.text})")
        if name == "phantom":
            return self.wrapped("unit", body)
        return self.padded(body, -height, -depth)

    def padded(self, body: Piece, top: float, bottom: float) -> Piece:
        """The piece in a box with so many ems above and below it. Negative ones take room away."""
        return self.wrapped("inbox", body, f"inset: #(top: {top:.2f}em, bottom: {bottom:.2f}em)")

    def fraction(self, node: Command, outer: int) -> Piece:
        level, inner = fraction_levels(node.name, outer)
        top, bottom = (self.argument(row, inner) for row in node.args)
        widest = top if rough_width(node.args[0]) >= rough_width(node.args[1]) else bottom
        if node.name.endswith("binom"):
            layout = (
                f"style: {_STYLES[inner]}, pitch: #0em, row-gap: #0.09em" if level else "row-gap: #0.16em"
            )
            stack = Piece(f"{self.use('cells')}({layout}, {top.text} ; {bottom.text})", excess=widest.excess)
            return self.fence(CHARACTERS["("], stack, CHARACTERS[")"], tex.binomial_size(level), outer)
        text = f"frac({top.text}, {bottom.text})"
        # TeX pads a fraction equally in every style.
        excess = widest.excess + 0.2 * (1 - SCALES[level])
        return Piece(text if level == outer else f"{_STYLES[level]}({text})", excess=excess)

    def radical(self, node: Command, level: int) -> Piece:
        before, self.in_radical = self.in_radical, True
        body = self.argument(node.args[0], level)
        self.in_radical = before
        size, scale = tex.radical_size(tex.extent(node.args[0], level, True), level), SCALES[level]
        excess = 0.1 * scale * (level - 1) if size == scale else (0.833 if size <= 1 else 1) - scale
        text = f"root({self.argument(node.args[1], 3).text}, " if node.args[1] else "sqrt("
        return Piece(text + body.text + ")", excess=body.excess + excess)

    def stack(self, node: Command, level: int) -> Piece:
        base, script = self.argument(node.args[1], level), self.script(node.args[0], level)
        only = node.args[1][0] if len(node.args[1]) == 1 else None
        if isinstance(only, Symbol) and only.char in _ARROWS:
            # TeX's arrows count as no higher than an equals sign.
            base = self.wrapped("inbox", base, "inset: #(top: -0.14em)")
        elif not isinstance(only, Symbol):
            base = self.wrapped("unit", base)
        sign = "^" if node.name == "overset" else "_"
        return Piece(f"limits({base.text}){sign}{script.text}", *_as_base(only, base), base.excess)

    def negation(self, row: Row, level: int) -> Piece:
        (symbol,) = row
        base = self.argument(row, level)
        kind = "rel" if atom_of(symbol) == "rel" else "ord"
        char = unicodedata.normalize("NFC", symbol.char + "\u0338") if isinstance(symbol, Symbol) else ""
        if len(char) == 1 and base.left == "rel":
            return base._replace(text=char)
        struck = f"cancel({base.text}, angle: #20deg, length: #1em)"
        return Piece(f'class("{_CLASS_NAMES[kind]}", {struck})', kind, kind, base.excess)

    def table(self, node: MathTable, level: int) -> Piece:
        inner, name = cell_level(node.name), node.name
        rows = [
            ", ".join(self.cell(cell, align, name) for cell, align in zip(cells, node.columns, strict=True))
            for cells in node.rows
        ]
        options = {
            "cases": "pitch: #1.44em, ",
            "aligned": "style: display, row-gap: #0.3em, column-gap: #0em, ",
            "gathered": "style: display, row-gap: #0.3em, ",
        }.get(name, "")
        box = tex.table_extent(node)
        if inner == 2:
            # Typst makes every row as tall as a bracket, so take from the gaps what it adds.
            extents = tex.row_extents(node)
            spare = [(max(0.525 - height, 0), max(0.175 - depth, 0)) for height, depth in extents]
            filled = sum(map(sum, (*extents, *spare))) - spare[0][0] - spare[-1][1]
            gap = (box.height + box.depth - filled) / max(len(rows) - 1, 1)
            options = f"style: script, pitch: #0em, row-gap: #{em(gap)}, column-gap: #0.28em, "
        if {0, len(node.columns)} & {*node.bars} or {0, len(rows)} & {*node.lines}:
            self.use("outer-rules")
        if node.bars or node.lines:
            hline, vline = ("".join(f"{at}," for at in rules) for rules in (node.lines, node.bars))
            options += f"augment: #(hline: ({hline}), vline: ({vline})), "
        body = Piece(f"{self.use('cells')}({options}{'; '.join(rows)}{';' * (len(rows) == 1)})")
        if name == "substack":
            return self.padded(body, -spare[0][0] / SCALES[level], -spare[-1][1] / SCALES[level])
        if name == "smallmatrix":
            return join([body], [1 / 6, 1 / 6], level)
        if name == "array":
            # Typst pads outside an outer rule, and runs the horizontal rules on through the padding.
            edges = ((-0.48 if at in node.bars else 0.5) / SCALES[level] for at in (0, len(node.columns)))
            inset = "#(left: {:.2f}em, right: {:.2f}em, y: 0.02em)".format(*edges)
            return self.wrapped("inbox", body, f"inset: {inset}", "clip: #true")
        if not (fence := commands.ENVIRONMENTS.get(name)):
            return body
        left, right = (COMMANDS[char] if char in "{}" else CHARACTERS[char] for char in (fence[0], fence[-1]))
        size = tex.delimiter_size(box, level)
        return self.fence(left, body, NULL if name == "cases" else right, size, level)

    def cell(self, row: Row, align: str, environment: str) -> str:
        level = cell_level(environment)
        if environment == "aligned" and align == "l":
            row = (Group(()), *row)
        text = self.argument(row, level).text
        if any(isinstance(node, Symbol) and node.char in "⋮⋱" for node in row):
            text += f" {self.use('strut')}(#1.5em, #0em)"
        text = {"l": f"&{text}", "r": f"{text} &"}.get(align, text)
        # A semicolon straight after code would end the code, not the row.
        return text + " " if text.endswith("em)") else text
