"""Labels as Typst content that prints what was typed and runs nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable

from attnfig.backends.typst_math.prelude import SETUP
from attnfig.backends.typst_syntax import array, string
from attnfig.text import maths
from attnfig.text.label import Line
from attnfig.text.maths.tree import Letters, Scripts, Symbol, walk
from attnfig.text.measure import MATH_FAMILY

# Anything else could be markup, a shorthand or a comment, and goes in a string.
_PLAIN = re.compile(
    r"(?!\d+\.(?: |$))"
    r"(?:[^\W_]|[;:!?%&()]|,(?!,)|(?<=\w)-(?=\w)|\.(?!\.)| (?! )|[\u3001-\u30ff\uff01-\uffee])*"
)
# New Computer Modern joins these into dashes and quotation marks, and has ligatures that TeX lacks.
_UNJOINED = "f+[bhjkt]|[–—-]-+|,,+|''+|``+|[!?][`‘]|‘‘+|’’+"
_ITALIC = '#text(style: "italic")[{}];'
_LONE_GREEK = "((?<![\u0370-\u03ff\u1f00-\u1fff])[α-ω]{1,2}(?![\u0370-\u03ff\u1f00-\u1fff]))"


class TypstText:
    """Writes lines, and remembers the definitions that they need."""

    def __init__(self, is_sans: bool = False) -> None:
        self._is_sans = is_sans
        self.helpers: dict[str, str] = {}
        self.has_maths = self.has_intricate_maths = False

    def line(self, line: Line) -> str:
        """A string or a content block."""
        if len(line.runs) == 1 and isinstance(text := line.runs[0], str) and len(_at_lone_greek(text)) == 1:
            return f"[{text}]" if _PLAIN.fullmatch(text) else string(text)
        self.has_maths |= any(not isinstance(run, str) or "ε" in run for run in line.runs)
        pieces = (self._markup(run) if isinstance(run, str) else self._formula(run) for run in line.runs)
        return f"[{''.join(pieces)}]"

    def _formula(self, formula: maths.Formula) -> str:
        from attnfig.backends.typst_math.writer import render

        self.has_intricate_maths |= not _is_simple(formula)
        return f"${render(maths.in_sans(formula) if self._is_sans else formula, self.helpers)}$"

    def _markup(self, text: str) -> str:
        # LaTeX has a lone Greek letter only as maths, which is italic.
        pieces = _at_lone_greek(text)
        if len(pieces) > 1:
            return "".join(self._italic(p) if i % 2 else self._markup(p) for i, p in enumerate(pieces) if p)
        return text if _PLAIN.fullmatch(text) else f"#{string(text)};"

    def _italic(self, letters: str) -> str:
        # The serif's italic ε has the shape of ϵ.
        return "".join("$epsilon$" if c == "ε" and not self._is_sans else _ITALIC.format(c) for c in letters)

    def rules(self, size: str) -> list[str]:
        """They undo whatever the surrounding document has set, given the variable `fonts`."""
        return [
            f'set text(font: fonts, fallback: false, size: {size}, weight: 400, style: "normal")',
            'set text(lang: "en", dir: ltr, tracking: 0pt, spacing: 100%, stretch: 100%, overhang: false, '
            "cjk-latin-spacing: none)",
            f"show regex({string(_UNJOINED)}): set text(ligatures: false)",
            "set par(justify: false, first-line-indent: 0pt, hanging-indent: 0pt)",
            f"show math.equation: set text(font: ({string(MATH_FAMILY)}, ..fonts), weight: 400)",
            *(SETUP if self.has_intricate_maths else ()),
        ]

    def setup(self, families: Iterable[str], size: str) -> list[str]:
        """The statements before any label."""
        return [f"let fonts = {array(map(string, families))}", *self.rules(size), *self.helpers.values()]


def _at_lone_greek(text: str) -> list[str]:
    """The text, split round them. Most labels are ASCII, and spare a build the compiling of the pattern."""
    return [text] if text.isascii() else re.split(_LONE_GREEK, text)


def _is_simple(formula: maths.Formula) -> bool:
    """Whether it is only letters, signs and scripts that the rules of `SETUP` would leave as they are."""
    nodes = list(walk(formula.body))
    if not all(isinstance(n, Letters | Symbol) or (isinstance(n, Scripts) and not n.primes) for n in nodes):
        return False
    signs = [
        s for n in nodes for s in (n.symbols if isinstance(n, Letters) else [n]) if isinstance(s, Symbol)
    ]
    has_scripts = any(isinstance(node, Scripts) for node in nodes)
    return all(s.char.isalnum() or (s.atom in ("bin", "rel") and not has_scripts) for s in signs)
