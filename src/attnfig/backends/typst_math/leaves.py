"""Turns the nodes that hold no others into Typst: symbols, letters, names, text and delimiters."""

from attnfig.backends.typst_math.pieces import Piece, em, join
from attnfig.backends.typst_math.prelude import HELPERS, PADDED, called_by
from attnfig.backends.typst_syntax import string
from attnfig.text.maths import commands
from attnfig.text.maths.spacing import SCALES
from attnfig.text.maths.symbols import CHARACTERS
from attnfig.text.maths.tree import SLANTED, UPRIGHT, Letters, Name, Symbol, Words
from attnfig.text.maths.widths import delimiter_excess, letter_excess, symbol_excess

_NAMED_OPERATORS = {*commands.NAMES} - {"injlim", "projlim", "argmax", "argmin"}
_ESCAPED = frozenset("()[]{}√⟨⟩⟦⟧⌜⌝⌞⌟")

# Typst's class of a symbol is TeX's, but for these.
_CLASSES = {
    **dict.fromkeys("+−±∓", "vary"),
    **dict.fromkeys("|", "fence"),
    **dict.fromkeys("◯⬝!.϶…⋯⋱", "ord"),
    **dict.fromkeys("△◊⧫★▴▾▿\\⋅◀▶▵", "bin"),
    **dict.fromkeys("†‡⋖⋗⊲⊳⊴⊵⟋⟍", "rel"),
    "?": "punct",
    "√": "op",
}


class Leaves:
    """`level` is TeX's style: display (0), text (1), script (2) or scriptscript (3).

    While `in_call`, the output is an argument, where a comma, colon or semicolon would be syntax.
    """

    def __init__(self, helpers: dict[str, str]) -> None:
        self.helpers = helpers
        self.in_call = False

    def use(self, name: str) -> str:
        if name not in self.helpers:
            for other in called_by(name):
                self.use(other)
            self.helpers[name] = HELPERS[name]
        return name

    def wrapped(self, helper: str, body: Piece, *options: str) -> Piece:
        """A call of a helper that makes an ordinary atom, as wide as its body."""
        return Piece(f"{self.use(helper)}({', '.join((body.text, *options))})", excess=body.excess)

    def symbol(self, symbol: Symbol, level: int) -> Piece:
        char, text = symbol.char, symbol.typst
        if char in "⋮⋱" and level >= 2:
            # TeX's dots have room above them, which pushes a subscript down.
            strut = f"{self.use('strut')}(#{em(1.5 / SCALES[level])}, #0em)"
            return Piece(f"{self.use('unit')}({self.use(symbol.tex[1:])} {strut})")
        if char in "⋮⋱" or (char in "…⋯" and level < 2):
            return Piece(self.use(symbol.tex[1:]))
        if char == "⊺":
            return Piece(self.use("intercal"), excess=0.06 * (level >= 2))
        if char == "∅":
            text = self.use(symbol.tex[1:])
        if char == "Ⓢ":
            self.use("circled-s")
        if char == "‖":
            return Piece(self.use("Vert"), excess=0.06 * (level >= 2))
        if char in _ESCAPED or (self.in_call and char in ",;:"):
            text = "\\" + char
        kind = "none" if level >= 2 and char in PADDED else _CLASSES.get(char, symbol.atom)
        return Piece(text, kind, kind, symbol_excess(symbol, level, char in PADDED) * SCALES[level])

    def letters(self, node: Letters, level: int) -> Piece:
        chars, alphabet, bold = node.text, node.alphabet, node.bold
        if alphabet in (UPRIGHT, SLANTED):
            weight = ', weight: "bold"' * bold
            return Piece(f"{self.use('sl' if alphabet == SLANTED else 'up')}({string(chars)}{weight})")
        excess = sum(letter_excess(char, alphabet, level) for char in chars) * SCALES[level]
        if alphabet == "it" or (alphabet == "rm" and len(chars) > 1):
            italic = alphabet == "it"
            correction = letter_excess(chars[-1], "it", level) * italic
            style = ', weight: "bold"' * bold + ', style: "italic"' * italic
            return Piece(f"{self.use('rm')}({string(chars)}{style})", excess=correction * SCALES[level])
        if alphabet in ("bb", "scr") and len(chars) > 1 and excess:
            singles = [self.letters(node._replace(symbols=(symbol,)), level) for symbol in node.symbols]
            return self.wrapped("unit", join(singles, [0] * (len(singles) + 1), level))
        text = " ".join(symbol.typst for symbol in node.symbols)
        if alphabet in ("sf", "tt") and len(chars) > 1:
            text = f"{self.use(alphabet)}({string(chars)})"
        elif alphabet == "sf":
            text = f"sans(upright({text}))"
        elif alphabet == "scr":
            text = f"{self.use(alphabet)}({text})"
        elif alphabet:
            text = f"{ {'rm': 'upright', 'tt': 'mono'}.get(alphabet, alphabet) }({text})"
        return Piece(f"bold({text})" if bold else text, excess=excess)

    def name(self, node: Name, level: int) -> Piece:
        if level >= 2:
            return Piece(" thin ".join(f"{self.use('rm')}({string(word)})" for word in node.text.split()))
        if node.text in _NAMED_OPERATORS and commands.NAMES[node.text] == node:
            return Piece(node.text, "op", "op")
        return Piece(f"op({' thin '.join(map(string, node.text.split()))})", "op", "op")

    def words(self, node: Words) -> Piece:
        text = string(node.text)
        if node.family == "tt":
            return Piece(f"{self.use('tt')}({text})")
        if node.family == "sf":
            text = f"{self.use('sf')}({text})"
            text = f"italic({text})" if node.italic else text
            return Piece(f"bold({text})" if node.bold else text)
        style = ', weight: "bold"' * node.bold + ', style: "italic"' * node.italic
        return Piece(f"{self.use('txt')}({text}{style})")

    def delimiter(self, symbol: Symbol, size: float, level: int, padded: bool = True) -> Piece:
        if not symbol.char:
            return Piece('""', excess=0.1 * padded)
        if size == SCALES[level]:
            return self.symbol(symbol, level)
        if symbol.char in "⟦⟧":
            half = self.delimiter(CHARACTERS["[" if symbol.char == "⟦" else "]"], size, level)
            return Piece(f"{half.text} #h(-0.17em) {half.text}", excess=2 * half.excess)
        sign = "bar.v.double" if symbol.char == "‖" else self.symbol(symbol, 1).text
        return Piece(f"{self.use('tall')}({sign}, #{em(size)})", excess=delimiter_excess(symbol.char, size))
