"""How much wider TeX's fonts set a character than New Computer Modern Math, which Typst uses.

The figures were measured with Latin Modern and the AMS fonts, and are in hundredths of an em at the size of
the character. The tests compare every symbol in both engines, and name any whose figure is out of date.
"""

from attnfig.text.maths.tree import Command, Letters, Name, Node, Row, Scripts, Symbol, Words, children


def by_char(groups: dict[float, str]) -> dict[str, float]:
    return {char: value for value, chars in groups.items() for char in chars}


# Mostly italic corrections, which do not come before a subscript.
_LETTERS = by_char(
    {-3: "c", -2: "dR", -1: "bopIJTρϱϕℓ∂", 1: "gryzMVWYζηθνξπϖσςτ", 2: "fklvwBDOβυψ", 3: "Xω", 4: "j"}
)
_SMALL_LETTERS = by_char({2: "kqrCEHIKNPSUZγν", 3: "gwyDFMOVWδζηθξπϖσςτ", 4: "fvzYβυψω", 5: "BX", 6: "j"})
_SCRIPT = by_char({-3: "DRV", 0: "BEGW", 6: "CY", 13: "FILMOTZ", 18: "AP", 22: "KQU", 29: "HNSX", 44: "J"})
_STRUCK_TWICE = by_char({-8: "r", 4: "hnt", 8: "acefiluz023456789", 12: "dgoqsvwxy", 20: "m"})
_SIGNS = by_char(
    {
        -22: "Ⓢ",
        -16: "⋔⇈⇊",
        -12: "ℜ◃▹∀⧫∤⊭Ⅎ",
        -7: "∠△▽∖ℷ∁∡∢⩞◀▶⊮⊯∦↢↣↰↱⇎",
        -4: "ℏ‵⬝⊼⊻",
        4: "⊲⊳⊴⊵≼⋞≽⋟⋠⋡⋪⋬⋫⋭✠⋘⋙⊪⊩⊬",
        8: "ϰℶℸð◊⫅⋐⫆⋑⫋⫌≬≔≕",
        11: "↩↪★▴▾▿▵⌜⌞⌝⌟∬",
        15: "ℑ⟵⟶⟸⟹⟼⋉⋊⋋⋌∴∵⊸",
        22: "⋈®",
        28: "⟺∭ϝ⟋⟍⊧",
        39: "⟷⨌↭",
        50: "⇠⇢",
        9: "∘",
    }
)
_VARIANTS = {
    r"\smallsetminus": 21,
    r"\smallsmile": -22,
    r"\smallfrown": -22,
    r"\shortmid": -6,
    r"\shortparallel": -11,
    r"\nshortmid": -17,
    r"\nshortparallel": -17,
}
# What TeX's fonts for scripts add to a sign. Typst only scales it down, unless it is one of these.
_OPTICAL = by_char({0: "ℜℑℵ∂∞∇.,:∶;!?@#&%$ℶℷℸϰð", 6: "⟨⟩⌊⌋⌈⌉†‡♭♮♯≀", 24: "⟵⟶⟷⟸⟹⟺⟼", 9: "{}\\∘∙⋆∥∖"})
_SMALLER = (0, 0, 1, 2.8)

# Typst tucks a subscript under these letters, by alphabet and boldness.
_TUCKS = {
    ("", False): by_char({3: "KT", 5: "BIJN", 6: "OUΘ", 8: "CDY", 10: "FGPVWΦ", 12: "ΥΨ", 18: "Γ"}),
    ("", True): by_char({4: "DGJOUVY", 8: "FPWΘ", 10: "Φ", 15: "ΥΨ", 18: "Γ"}),
    ("rm", True): by_char({4: "CDG", 7: "JOU", 12: "T", 15: "Y", 18: "FW", 21: "VP"}),
    ("cal", False): by_char({4: "V", 8: "OY", 10: "P", 15: "F"}),
    ("bb", False): by_char({3: "T", 6: "Y", 10: "W", 12: "PV"}),
}

SANS_GREEK = by_char(
    {
        22: "ι",
        37: "τ",
        45: "ϵεζξ",
        50: "γκλνς",
        56: "αβδηθϑμρϱυϕχΓ",
        60: "σΣ",
        66: "πφΔΛΞΥ",
        73: "ψΠ",
        78: "ϖωΘΩ",
        84: "ΦΨ",
    }
)
"""The whole width of each Greek letter in Arimo. TeX's Helvetica has none, so its own get this much room."""

# From \big to \Bigg, and beyond.
_DELIMITERS = {
    **dict.fromkeys("()[]{}", (0, 0, 0, -9, 0)),
    **dict.fromkeys("⟨⟩", (0, 0, 0, -10, -10)),
    **dict.fromkeys("/\\", (-4, 6, -18, 6, -30)),
    **dict.fromkeys("↑↓↕⇑⇓⇕", (15,) * 5),
}


def symbol_excess(symbol: Symbol, level: int, padded: bool) -> float:
    """A symbol's excess, in its own ems. A `padded` one is known to have its width in scripts already."""
    char = symbol.char
    if char.isalnum() and char not in _SIGNS:
        return (_LETTERS if level < 2 else _SMALL_LETTERS).get(char, 0) / 100
    excess = _VARIANTS.get(symbol.tex, _SIGNS.get(char, 0))
    optical = 0 if padded or symbol.atom == "op" else _OPTICAL.get(char, 11)
    return (excess + optical * _SMALLER[level]) / 100


def rough_width(row: Row) -> float:
    """A width in small letters, good enough to tell which of two stacked rows sets the width of both."""
    width = 0.0
    for node in row:
        parts = [rough_width(child) for child in children(node)]
        if isinstance(node, Symbol):
            width += 1.0 if node.char.islower() or node.char.isdigit() else 1.4
        elif isinstance(node, Letters):
            width += rough_width(node.symbols)
        elif isinstance(node, Name | Words):
            width += len(node.text)
        elif isinstance(node, Scripts):
            width += parts[0] + 0.8 * max(parts[1:])
        else:
            width += max(parts, default=0) + 1.5 * (isinstance(node, Command) and node.name == "sqrt")
    return width


def subscript_excess(base: Node) -> float:
    """How much further right TeX starts a subscript of this base."""
    if isinstance(base, Letters) and len(base.symbols) == 1:
        return _TUCKS.get((base.alphabet, base.bold), {}).get(base.symbols[0].char, 0) / 100
    return _TUCKS["", False].get(base.char, 0) / 100 if isinstance(base, Symbol) else 0


def delimiter_excess(char: str, size: float) -> float:
    """The excess of a delimiter that has grown to `size` ems."""
    return _DELIMITERS[char][min(round(size / 0.6) - 2, 4)] / 100 if char in _DELIMITERS and size > 1 else 0


def letter_excess(char: str, alphabet: str, level: int) -> float:
    """The excess of a letter in one of the alphabets of `Letters`, in its own ems."""
    if alphabet in ("cal", "scr"):
        return ((_SCRIPT[char] if alphabet == "scr" else 0) + 6.5 * _SMALLER[level]) / 100
    if alphabet == "bb":
        return _STRUCK_TWICE.get(char, 0) / 100
    if alphabet == "it":
        return 0.14 if char in "CFHIJKMNPTUVWXYZf" else 0.05  # The italic correction that ends a word.
    if alphabet == "frak":
        return -0.012 if level < 2 else 0
    if alphabet == "sf":
        return 0.035 if level >= 2 else 0
    return 0 if alphabet else {"j": 0.06, "X": 0.04, "R": -0.03}.get(char, 0.01)
