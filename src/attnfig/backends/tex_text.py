"""Labels as LaTeX that prints what was typed, in any paper, and runs nothing."""

from __future__ import annotations

import re
import unicodedata
from itertools import accumulate, groupby, pairwise

from attnfig.backends import tex_math
from attnfig.backends.dialect import number
from attnfig.text import maths
from attnfig.text.label import Line, letters
from attnfig.text.maths.commands import TEXT_ACCENTS
from attnfig.text.measure import Face, Fonts

# Safe in every font encoding. Babel redefines \%, and Computer Modern has \$ only as a bitmap.
_ESCAPES = {
    "…": "...",
    "&": r"\&",
    "#": r"\#",
    "%": r"{\char37}",
    "$": r"{\char36}",
    "\xa0": r"\nobreakspace{}",
}
# In ems. Typst makes these up where a font lacks them, and TeX does not.
_SPACES = dict(
    zip(
        "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
        (0.5, 1, 0.5, 1, 0.33, 0.25, 0.17, 0.5, 0.28, 0.2, 0.03, 0.17, 0.22, 1),
        strict=True,
    )
)
# The signs that tokens show, built to the widths that they have in Typst.
_SIGNS = {
    "▁": r"\rule{0.664em}{0.083em}",
    "↵": r"\makebox[0.65em]{\scalebox{0.6}[1]{$\leftarrow$}\kern-0.05em\rule[0.23em]{0.04em}{0.42em}}",
    "⇥": r"\makebox[1.018em]{$\rightarrow$\kern-0.06em\rule{0.04em}{0.5em}}",
}
# These need T1 or Unicode fonts: in TeX's default encoding they are missing or print as something else.
_TABLE = r"""
    _:_ {:{ }:} \:textbackslash <:textless >:textgreater |:textbar ~:textasciitilde ^:textasciicircum
    ":textquotedbl ':textquotesingle `:textasciigrave –:textendash —:textemdash ‘:textquoteleft
    ’:textquoteright “:textquotedblleft ”:textquotedblright „:quotedblbase ‚:quotesinglbase
    «:guillemotleft »:guillemotright ‹:guilsinglleft ›:guilsinglright ¡:textexclamdown ¿:textquestiondown
    ·:textperiodcentered •:textbullet °:textdegree ×:texttimes ÷:textdiv ±:textpm
    §:textsection ¶:textparagraph †:textdagger ‡:textdaggerdbl ©:textcopyright ®:textregistered
    ™:texttrademark £:textsterling €:texteuro ¥:textyen ¢:textcent µ:textmu ¹:textonesuperior
    ²:texttwosuperior ³:textthreesuperior ½:textonehalf ¼:textonequarter ¾:textthreequarters
    ª:textordfeminine º:textordmasculine ‰:textperthousand ␣:textvisiblespace ß:ss æ:ae Æ:AE œ:oe Œ:OE
    ø:o Ø:O ł:l Ł:L đ:dj Đ:DJ ð:dh Ð:DH þ:th Þ:TH ŋ:ng Ŋ:NG ı:i
"""
_COMMANDS = {pair[0]: pair[2:] for pair in _TABLE.split()}
_ACCENTS = {mark: name for name, mark in TEXT_ACCENTS.items()} | {"\u0328": "k", "\u0323": "d"}
# Typst sets full-width punctuation half as wide next to more punctuation and at the end of a line.
_OPENING, _CLOSING = "《（『「【〖〔〈［｛", "，。．、：；？！》）』」】〗〕〉］｝"
_HALF_WIDTH = re.compile(f"(?<=[{_CLOSING}])(?=[{_OPENING}{_CLOSING}])|(?<=[{_OPENING}])(?=[{_OPENING}])")
_KERN = r"\kern-0.5em "
_LIGATURE = (
    r"(?:-|dash\{\})(?=-)|,(?=,)|less\{\}(?=\\textless)|greater\{\}(?=\\textgreater)"
    r"|(?:[!?]|quote(?:left|right)\{\})(?=\\textquote[lr])"
)
# These variation selectors choose between a sign's plain and colored form. TeX has only the plain one.
_EMOJI_STYLE = re.compile("[\ufe0e\ufe0f]")
_SHAPED_SCRIPTS = ("Arabic", "Hebrew", "Devanagari", "Bengali", "Tamil", "Telugu", "Thai", "Khmer")


class TexText:
    """Writes lines, and remembers what the document must provide for them."""

    def __init__(self, fonts: Fonts) -> None:
        self.fonts = fonts
        self.packages: set[str] = set()
        self.needs_encoding = self.has_maths = False
        self.unicode_char: str | None = None
        """The first character that pdflatex cannot set."""
        self.switches: dict[str, str] = {}
        """By definition, the name of each font switch."""

    def line(self, line: Line) -> str:
        source = "".join(
            self.escape(run) if isinstance(run, str) else self._formula(run) for run in line.runs
        )
        last = line.runs[-1] if line.runs else ""
        if isinstance(last, str) and last.endswith(tuple(_CLOSING)):
            source += _KERN.rstrip()
        return rf"\textbf{{{source}}}" if line.bold else source

    def needing_font(self, text: str) -> list[str]:
        """The clusters that TeX has no command for."""
        return [cluster for cluster in _clusters(_EMOJI_STYLE.sub("", text)) if self._known(cluster) is None]

    def escape(self, text: str) -> str:
        text = _EMOJI_STYLE.sub("", text)
        clusters = _clusters(text)
        words = _greek_words(text)
        starts = list(accumulate(map(len, clusters), initial=0))
        known = [None if starts[i] in words else self._known(cluster) for i, cluster in enumerate(clusters)]
        if self.fonts.generic == "sans":
            # TeX's Helvetica joins an f to these, and the sans that Typst measured does not.
            for i, pair in enumerate(pairwise(clusters)):
                known[i] = r"f\kern0pt{}" if pair[0] == "f" and pair[1] in ("f", "i", "l") else known[i]
        foreign = {i: clusters[i][0] for i, source in enumerate(known) if source is None}
        faces = self.fonts.installed_faces(foreign.values()) if foreign else {}
        setters = [faces[foreign[i]] if i in foreign else None for i in range(len(clusters))]
        for i in range(1, len(setters) - 1):
            # A space stays inside a right-to-left run, or its words would come out in the wrong order.
            if known[i] == " " and setters[i - 1] == setters[i + 1] and _is_right_to_left(clusters[i - 1]):
                setters[i] = setters[i - 1]
        pieces = []
        for face, group in groupby(range(len(clusters)), setters.__getitem__):
            if face:
                pieces.append(self._in_font("".join(clusters[i] for i in group), face))
            else:
                pieces.append(_unligated("".join(known[i] or "" for i in group)))
        return "".join(pieces)

    def _formula(self, formula: maths.Formula) -> str:
        self.has_maths = True
        formula = maths.in_sans(formula) if self.fonts.generic == "sans" else formula
        return f"${tex_math.render(formula, self.escape, self.packages)}$"

    def _known(self, cluster: str) -> str | None:
        """The cluster in commands that every engine has, if there are such."""
        if cluster in _SPACES:
            return rf"\makebox[{_SPACES[cluster]}em]{{}}"
        if cluster[0] < "\u0250" and cluster[-1] in "\u200c\u200d" and len(cluster) > 1:
            return self._known(cluster[:-1])
        if escape := _ESCAPES.get(cluster) or _SIGNS.get(cluster):
            return escape
        if cluster in _COMMANDS:
            self.needs_encoding = True
            name = _COMMANDS[cluster]
            return f"\\{name}{{}}" if name.isalpha() else f"\\{name}"
        if cluster.isascii():
            return cluster
        base, *marks = list(unicodedata.normalize("NFD", cluster))
        if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
            self.needs_encoding = True
            return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
        if unicodedata.category(cluster[0]) == "Cf":
            return ""
        try:
            symbol = maths.parse(cluster)
        except maths.MathError:
            return None
        return None if any(maths.texts(symbol)) or cluster.isspace() else self._formula(symbol)

    def _in_font(self, text: str, face: Face) -> str:
        self.unicode_char = self.unicode_char or text[0]
        script = unicodedata.name(text[0], "").split(" ")[0].title()
        options = [f"Script={script}"] if script in _SHAPED_SCRIPTS else []
        options += [f"Scale={number(face.scale)}"] if number(face.scale) != "1" else []
        definition = rf"\fontspec{{{face.family}}}" + (f"[{', '.join(options)}]" if options else "")
        name = self.switches.setdefault(definition, "script" + letters(len(self.switches)).upper())
        text = re.sub(r"[\\{}$&#%^_~]", lambda found: rf"{{\char{ord(found[0])}}}", text)
        text = _HALF_WIDTH.sub(lambda _: _KERN, text)
        if _is_right_to_left(text):
            lua, xetex = rf"\textdir TRT {text}", rf"\TeXXeTstate=1 \hbox{{\beginR {text}\endR}}"
            return rf"\mbox{{\{name}\ifdefined\textdir{lua}\else{xetex}\fi}}"
        return rf"{{\{name} {text}}}"


def _clusters(text: str) -> list[str]:
    """Each character with the marks and joiners that follow it."""
    clusters: list[str] = []
    for char in text:
        if clusters and (unicodedata.category(char).startswith("M") or char in "\u200c\u200d"):
            clusters[-1] += char
        else:
            clusters.append(char)
    return clusters


def _greek_words(text: str) -> set[int]:
    """A Greek letter by itself is a symbol, which maths fonts have. Words need a text font."""
    return {i for word in re.finditer("[\u0370-\u03ff\u1f00-\u1fff]{3,}", text) for i in range(*word.span())}


def _is_right_to_left(text: str) -> bool:
    return unicodedata.bidirectional(text[0]) in ("R", "AL")


def _unligated(source: str) -> str:
    """Keeps TeX from merging dashes, commas and spaces."""
    source = re.sub(_LIGATURE, lambda found: found[0] + r"\kern0pt{}", source)
    return re.sub("(?<= ) ", r"\\ ", source)
