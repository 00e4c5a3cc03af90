"""Alphabets: what a font command does to a symbol, and the styled letters of Unicode."""

import unicodedata

from attnfig.text.maths.symbols import CHARACTERS, COMMANDS
from attnfig.text.maths.tree import Letters, Symbol

_CAPITAL_GREEK = "ΓΔΘΛΞΠΣΥΦΨΩ"
_OTHER_BOLD = "αβγδϵεζηθϑικλμνξπϖρϱσςτυϕφχψω∂∇𝛤𝛥𝛩𝛬𝛯𝛱𝛴𝛶𝛷𝛹𝛺"
_LATIN_LOOKALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
_UNICODE_ALPHABETS = {
    "DOUBLE-STRUCK": "bb",
    "SCRIPT": "cal",
    "FRAKTUR": "frak",
    "BLACK-LETTER": "frak",
    "SANS-SERIF": "sf",
    "MONOSPACE": "tt",
    "ITALIC": "",
    "PLANCK": "",
}


def restyle(symbol: Symbol, alphabet: str, bold: bool, heavy: bool = False) -> Symbol | Letters:
    """A symbol under a font command and, if `heavy`, under \\bm.

    As in LaTeX, a font command reaches letters, digits and capital Greek only. What an alphabet lacks stays
    in the usual one, where LaTeX would print an unrelated sign.
    """
    char = symbol.char
    if char in _CAPITAL_GREEK:
        symbol = COMMANDS["var" + symbol.tex[1:]] if alphabet == "it" else symbol
        alphabet = alphabet if bold else ""
    elif char in _OTHER_BOLD:
        alphabet, bold = "", False
    elif not (char.isascii() and char.isalnum()):
        return symbol
    elif char.isdigit() and alphabet in ("cal", "scr"):
        alphabet = ""
    bold = (bold or heavy) and alphabet not in ("bb", "scr", "tt")
    return Letters((symbol,), alphabet, bold) if alphabet or bold else symbol


def styled_letter(char: str) -> tuple[Symbol, str, bool] | None:
    """The plain letter, the alphabet and the boldness of a character such as ℝ or 𝐱."""
    if char in _LATIN_LOOKALIKES:
        return CHARACTERS[_LATIN_LOOKALIKES[char]], "rm", False
    kind, _, code = unicodedata.decomposition(char).partition(" ")
    if kind != "<font>" or (symbol := CHARACTERS.get(chr(int(code, 16)))) is None:
        return None
    words = unicodedata.name(char).split()
    alphabet = next((value for word, value in _UNICODE_ALPHABETS.items() if word in words), "rm")
    return symbol, alphabet, "BOLD" in words


def script_character(token: str) -> tuple[str, str]:
    """The script sign and the plain form of a character such as ² or ᵢ; two empty strings for any other."""
    if len(token) == 1 and not token.isascii():
        kind, _, code = unicodedata.decomposition(token).partition(" ")
        if kind in ("<super>", "<sub>") and " " not in code and (char := chr(int(code, 16))) in CHARACTERS:
            return "^" if kind == "<super>" else "_", char
    return "", ""
