"""The allow-list of commands other than symbols."""

from typing import Any, get_args

from attnfig.text.maths.tree import Atom, Name, Space

ACCENTS = {
    "hat": "\u0302",
    "widehat": "\u0302",
    "tilde": "\u0303",
    "widetilde": "\u0303",
    "bar": "\u0304",
    "vec": "\u20d7",
    "dot": "\u0307",
    "ddot": "\u0308",
    "dddot": "\u20db",
    "ddddot": "\u20dc",
    "acute": "\u0301",
    "grave": "\u0300",
    "breve": "\u0306",
    "check": "\u030c",
    "mathring": "\u030a",
}
"""Accents and their combining characters."""

LINES = {
    "overline": "\u0305",
    "underline": "\u0332",
    "overrightarrow": "\u20d7",
    "overleftarrow": "\u20d6",
    "overleftrightarrow": "\u20e1",
    "underrightarrow": "\u20ef",
    "underleftarrow": "\u20ee",
    "underleftrightarrow": "\u034d",
}
"""Marks that are as wide as their argument."""

CLASSES: dict[str, Atom] = {"math" + atom: atom for atom in get_args(Atom)}

ARROWS = {
    "xrightarrow": "→",
    "xleftarrow": "←",
    "xleftrightarrow": "↔",
    "xRightarrow": "⇒",
    "xLeftarrow": "⇐",
    "xmapsto": "↦",
}
"""Arrows that grow to fit what is above and below them."""

FRACTIONS = ("frac", "dfrac", "tfrac", "binom", "dbinom", "tbinom")
PHANTOMS = ("phantom", "hphantom", "vphantom")
BRACES = ("overbrace", "underbrace")

ARITY = {
    **dict.fromkeys((*ACCENTS, *LINES, *CLASSES, *ARROWS, *PHANTOMS, *BRACES, "sqrt", "boxed", "smash"), 1),
    **dict.fromkeys((*FRACTIONS, "overset", "underset"), 2),
}
"""The number of required arguments of each command that becomes a `Command`."""

SYNONYMS = {
    "cfrac": "dfrac",
    "stackrel": "overset",
    "boldsymbol": "bm",
    "pmb": "bm",
    "mathbbm": "mathbb",
    "mathds": "mathbb",
    "Bbb": "mathbb",
    "mbox": "text",
    "hbox": "text",
    "emph": "textit",
    "thinspace": ",",
    "medspace": ":",
    ">": ":",
    "thickspace": ";",
    "negthinspace": "!",
    "space": " ",
    "nobreakspace": " ",
    "enskip": "enspace",
    "cr": "\\",
}

ALPHABETS = {
    "mathnormal": ("", False),
    "mathbf": ("rm", True),
    **{"math" + name: (name, False) for name in ("rm", "it", "sf", "tt", "cal", "scr", "frak", "bb")},
}
"""Each font command's alphabet, and whether it is bold."""

SWITCHES = {name: "math" + name for name in ("rm", "bf", "it", "sf", "tt", "cal")}

TEXT_STYLES: dict[str, dict[str, Any]] = {
    "text": {},
    "textnormal": {"family": "", "bold": False, "italic": False},
    "textrm": {"family": ""},
    "textsf": {"family": "sf"},
    "texttt": {"family": "tt"},
    "textbf": {"bold": True},
    "textmd": {"bold": False},
    "textit": {"italic": True},
    "textup": {"italic": False},
}
"""The fields of `Words` that each text command sets."""

TEXT_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvc",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
"""The accents of text, such as \\' and \\v, and their combining characters."""

TEXT_SYMBOLS = {
    **{char: char for char in "#$%&_{} "},
    **dict.fromkeys(",:;", " "),
    **dict.fromkeys(("dots", "ldots"), "…"),
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textunderscore": "_",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
}

STYLES = ("displaystyle", "textstyle", "scriptstyle", "scriptscriptstyle")

SPACES = {
    ",": Space(3),
    ":": Space(4),
    ";": Space(5),
    "!": Space(-3),
    "negmedspace": Space(-4),
    "negthickspace": Space(-5),
    " ": Space(6, fixed=True),
    "enspace": Space(9, fixed=True),
    "quad": Space(18, fixed=True),
    "qquad": Space(36, fixed=True),
}

KERNS = ("hspace", "kern", "hskip", "mkern", "mskip", "mspace")

UNITS = {"mu": 1, "em": 18, "ex": 7.75, "pt": 1.8, "bp": 1.807, "mm": 5.121, "cm": 51.21, "in": 130.1}
"""Lengths in eighteenths of an em, for maths set at 10 pt."""

SIZES = ("big", "Big", "bigg", "Bigg")
_SIDES: dict[str, Atom] = {"": "ord", "l": "open", "r": "close", "m": "rel"}
BIG = {name + side: (size, atom) for size, name in enumerate(SIZES, 1) for side, atom in _SIDES.items()}

_PLAIN_NAMES = (
    "arccos arcsin arctan arg cos cosh cot coth csc deg dim exp hom ker lg ln log sec sin sinh tan tanh"
)
NAMES = {
    **{name: Name(name, False) for name in _PLAIN_NAMES.split()},
    **{name: Name(name, True) for name in ("det", "gcd", "inf", "lim", "max", "min", "Pr", "sup")},
    **{head + tail: Name(f"{head} {tail}", True) for head, tail in (("lim", "inf"), ("lim", "sup"))},
    **{head + "lim": Name(f"{head} lim", True) for head in ("inj", "proj")},
    **{"arg" + tail: Name(f"arg {tail}", True) for tail in ("max", "min")},
}

# The other signs that mathtools builds from centered colons. A capital in the name doubles the colon.
_BESIDE_COLON = {"approx": r"\approx", "sim": r"\sim", "dash": r"\mathrel{-}"}
_COLON_SIGNS = {
    "Eqqcolon": r"=\mkern-1.2mu\dblcolon",
    "Eqcolon": r"=\mkern-1.2mu\dblcolon",
    **{f"colon{name}": rf"\vcentcolon\mkern-1.2mu{sign}" for name, sign in _BESIDE_COLON.items()},
    **{f"Colon{name}": rf"\dblcolon\mkern-1.2mu{sign}" for name, sign in _BESIDE_COLON.items()},
    **{f"{name}colon": rf"{sign}\mkern-1.2mu\vcentcolon" for name, sign in _BESIDE_COLON.items()},
    **{f"{name.title()}colon": rf"{sign}\mkern-1.2mu\dblcolon" for name, sign in _BESIDE_COLON.items()},
}
_NEGATED = ("leqq", "geqq", "leqslant", "geqslant", "subseteqq", "supseteqq")

MACROS = {
    **{f"n{name}": rf"\not\{name}" for name in _NEGATED},
    **{name: rf"\mathrel{{{body}}}" for name, body in _COLON_SIGNS.items()},
    "iff": r"\;\Longleftrightarrow\;",
    "implies": r"\;\Longrightarrow\;",
    "impliedby": r"\;\Longleftarrow\;",
    "colon": r"\mkern2mu{:}\mkern6mu",
    "bmod": r"\mathbin{\mathrm{mod}}",
    "mod": r"\mkern12mu\mathrm{mod}\mkern6mu",
    "And": r"\;\&\;",
    "Bbbk": r"\mathbb{k}",
    "degree": r"{{}^\circ}",
    "mathstrut": r"\vphantom{(}",
    "idotsint": r"\int\cdots\int",
    "bigtimes": r"\mathop{\times}",
    "varliminf": r"\mathop{\underline{\mathrm{lim}}}",
    "varlimsup": r"\mathop{\overline{\mathrm{lim}}}",
    "varinjlim": r"\mathop{\underrightarrow{\mathrm{lim}}}",
    "varprojlim": r"\mathop{\underleftarrow{\mathrm{lim}}}",
}
"""Commands that stand for other maths."""

MATRICES = {
    "matrix": "",
    "pmatrix": "()",
    "bmatrix": "[]",
    "Bmatrix": "{}",
    "vmatrix": "||",
    "Vmatrix": "‖‖",
    "smallmatrix": "",
}
ENVIRONMENTS = {**MATRICES, "cases": "{", "array": "", "aligned": "", "gathered": ""}
"""Each environment's delimiters."""
