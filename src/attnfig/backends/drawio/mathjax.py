"""Writes a formula in the TeX that draw.io's MathJax knows, which is less than LaTeX's."""

from __future__ import annotations

import re

from attnfig.backends.tex_math import _Writer
from attnfig.text.maths import Formula
from attnfig.text.maths.tree import Command, Group, Letters, Node, Symbol, Words

_UNKNOWN_SYMBOLS = re.compile(r"\\(?:mathchar|mathsterling|P)(?![A-Za-z])")
_SPELLINGS = {"%": r"\%", "$": r"\$", "_": r"\_"}
_LONG_ARROWS = {
    "xleftrightarrow": r"\longleftrightarrow",
    "xRightarrow": r"\Longrightarrow",
    "xLeftarrow": r"\Longleftarrow",
    "xmapsto": r"\longmapsto",
}
"""For the arrows of mathtools. These do not grow."""
_SPECIAL = re.compile(r"([\\{}$%#&_^~`'])")


def mathjax_tex(formula: Formula) -> str:
    tex = _MathJaxWriter(str, set(), crowded=False).row(formula.body, 1)
    # These two mend things that only LaTeX does. No text of the user's has a backslash in it by now.
    return tex.replace(r"\relax", " ").replace(r"\kern-\nulldelimiterspace", r"\!")


class _MathJaxWriter(_Writer):
    def node(self, node: Node, level: int) -> str:
        if isinstance(node, Group) and node.color:
            return rf"{{\color{{{node.hex}}}{self.row(node.body, level)}}}"
        return super().node(node, level)

    def symbol(self, symbol: Symbol, level: int) -> str:
        if _UNKNOWN_SYMBOLS.search(symbol.tex):
            return rf"\math{symbol.atom}{{{symbol.char}}}"
        return _SPELLINGS.get(symbol.char, symbol.tex)

    def letters(self, node: Letters) -> str:
        body = self.row(node.symbols, 1)
        if node.alphabet == "rm" and node.bold:
            return rf"\mathbf{{{body}}}"
        text = rf"\math{node.alphabet}{{{body}}}" if node.alphabet else "{" + body + "}"
        return rf"\boldsymbol{{{text}}}" if node.bold else text

    def words(self, node: Words) -> str:
        """Versions of MathJax differ on the signs inside \\text, so those stand between pieces of it."""
        command = r"\text" + (node.family or ("it" if node.italic else "bf" if node.bold else ""))
        pieces = [
            rf"\unicode{{{ord(piece)}}}" if _SPECIAL.fullmatch(piece) else f"{command}{{{piece}}}"
            for piece in _SPECIAL.split(node.text)
            if piece
        ]
        text = pieces[0] if len(pieces) == 1 else "{" + "".join(pieces) + "}"
        return rf"\pmb{{{text}}}" if node.bold and command != r"\textbf" else text

    def command(self, node: Command, level: int) -> str:
        if node.name not in _LONG_ARROWS:
            return super().command(node, level)
        above, below = (self.row(row, 2) for row in node.args)
        return rf"\mathrel{{\overset{{{above}}}{{\underset{{{below}}}{{{_LONG_ARROWS[node.name]}}}}}}}"
