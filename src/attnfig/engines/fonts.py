"""Chooses a figure's fonts, and finds one for every character.

Typst draws a missing glyph as an empty box and says nothing. So a font is taken to lack a character
when that measures exactly as a character that no font has.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence

import typst

from attnfig.backends.typst_syntax import string
from attnfig.backends.typst_text import TypstText
from attnfig.engines.embedded import extents_of, font_set
from attnfig.engines.font_folders import CJK_PACKAGE, folder_of, folders_named_for, font_folders
from attnfig.errors import Mark, Problem, Report, closest, name_character
from attnfig.text.measure import MATH_FAMILY, Face

_SERIF, _LIBERTINUS, _MONO = "New Computer Modern", "Libertinus Serif", "DejaVu Sans Mono"
TIMES = ("Times New Roman", "TeX Gyre Termes", "Nimbus Roman", "Liberation Serif", "Tinos", "Times")
"""Faces with the widths of LaTeX's Times, of which the first that is installed is used."""
TIMES_STAND_IN = _LIBERTINUS
SANS = ("Arimo", "Liberation Sans", "Arial", _LIBERTINUS)
"""Arimo comes with attnfig, and has the widths of LaTeX's Helvetica. The rest are for emitted source in
a Typst without it: the same widths on Linux and on other systems, and a font that every Typst has."""
_GENERIC = ("serif", "times", "sans")
_ALIASES = {
    **dict.fromkeys(map(str.lower, TIMES), "times"),
    **dict.fromkeys(("sans-serif", "sans serif", "helvetica", "arial", "liberation sans"), "sans"),
    **dict.fromkeys(("tex gyre heros", "nimbus sans", "dejavu sans"), "sans"),
}
CJK_SERIF = ("Noto Serif CJK SC", "Source Han Serif SC", "Noto Serif SC", "Songti SC", "SimSun")
CJK_SANS = ("Noto Sans CJK SC", "Source Han Sans SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei")
_BROAD = ("CMU Serif", "Noto Serif", "Liberation Serif", "Times New Roman", "DejaVu Serif", "DejaVu Sans")
_REGIONS = {"JP": "[\u3040-\u30ff]", "KR": "[\uac00-\ud7ff]"}
"""Kana and Hangul tell which forms of the Han characters a text wants."""
_NO_GLYPH = "\U0010fffd"
_CJK = (
    (0x1100, 0x11FF),
    (0x2E80, 0x9FFF),
    (0xAC00, 0xD7FF),
    (0xF900, 0xFAFF),
    (0xFF00, 0xFFEF),
    (0x20000, 0x3FFFF),
)
# TeX's engines cannot draw the glyphs of color fonts.
_COLOR = re.compile("Color Emoji|Twemoji|JoyPixels")
_SAFE_NAME = re.compile(r"[^\W_](?:[^\W_]|[ .+-])*")


class FontBook:
    def __init__(self, name: str, mark: Mark | None, report: Report, without: Collection[str] = ()) -> None:
        """The characters in `without` count as missing, whatever font has them."""
        self.generic = name.lower() if name.lower() in _GENERIC else None
        self.missing: list[str] = []
        """The characters that no font has."""
        self._folders = folders_named_for(TIMES) if self.generic == "times" else ()
        """Most venues ask for Times, and its folder loads in a fifteenth of the time that all fonts take."""
        self._uses_installed = self.generic not in ("serif", "sans") and not self._has_times()
        self._families = self._text_families(name, mark, report)
        self._seen: set[str] = set()
        self._without = without
        self._widths: dict[str, float] = {}
        self._faces: dict[str, Face] = {}

    @property
    def families(self) -> tuple[str, ...]:
        return tuple(self._families)

    @property
    def loaded(self) -> typst.Fonts:
        return font_set(True) if self._uses_installed else font_set(False, *self._folders)

    def _has_times(self) -> bool:
        return bool(self._folders) and not set(TIMES).isdisjoint(font_set(False, *self._folders).families())

    def _text_families(self, name: str, mark: Mark | None, report: Report) -> list[str]:
        if self.generic in ("serif", "sans"):
            return [*SANS] if self.generic == "sans" else [_SERIF]
        known = {family.lower(): family for family in self.loaded.families()}
        if self.generic is None:
            if name.lower() not in known:
                guess = _ALIASES.get(name.lower()) or closest(name, [*_GENERIC, *known.values()])
                hint = f'did you mean "{guess}"?' if guess else "install it, or use serif, times or sans"
                raise Problem(f'the font "{name}" is not installed', mark, hint)
            return [known[name.lower()]]
        family = next((family for family in TIMES if family.lower() in known), None)
        if family is None:
            hint = f"install one of {', '.join(TIMES[:4])}"
            report.note(f"no times font is installed, so {TIMES_STAND_IN} stands in", mark, hint)
        return [family or TIMES_STAND_IN]

    def cover(self, text: str) -> None:
        """Adds the fallbacks that the text needs."""
        chars = [c for c in dict.fromkeys(text) if c not in self._seen and self._may_be_missing(c)]
        if not chars:
            return
        self._seen.update(chars)
        self.missing += [char for char in chars if char in self._without]
        chars = [char for char in chars if char not in self._without]
        alphabetic = [char for char in chars if self.generic is None or not _is_cjk(char)]
        embedded = [*self._families, _SERIF, MATH_FAMILY, _LIBERTINUS]
        found = dict(_first_with(alphabetic, embedded, self.loaded))
        if rest := [char for char in chars if char not in found]:
            self._uses_installed = True
            found |= _first_with(
                rest, [*self._families, *self._likeliest(text, font_set(True).fonts()), _MONO], self.loaded
            )
        self._widths |= {char: width for char, (_, width) in found.items()}
        self._families += [
            name for name in dict.fromkeys(f for f, _ in found.values()) if name not in self._families
        ]
        self.missing += [char for char in chars if char not in found]

    def installed_faces(self, chars: Iterable[str]) -> dict[str, Face]:
        """Where Typst uses an embedded font, the installed one is scaled to take no more room."""
        new = [char for char in dict.fromkeys(chars) if char not in self._faces]
        found = self._first_for_latex(new)
        for family in dict.fromkeys(family for family, _ in found.values()):
            own = {char: width for char, (name, width) in found.items() if name == family}
            measured = sum(self._widths.get(char, width) for char, width in own.items())
            scale = min(1, measured / sum(own.values())) if all(own.values()) else 1
            earlier = next((face for face in self._faces.values() if face.family == family), None)
            self._faces |= dict.fromkeys(own, earlier or Face(family, scale))
        for char in new:
            if char not in found:
                hint = font_advice(char, for_latex=True)
                raise Problem(f"no font that LaTeX can find has {name_character(char)}", hint=hint)
        return self._faces

    def missing_in_latex(self, clusters: Collection[str]) -> list[str]:
        """The characters that no font of LaTeX's has. A mark has to be in the font of its base."""
        found = self._first_for_latex([*dict.fromkeys(cluster[0] for cluster in clusters)])
        missing = []
        for base, *rest in map(list, clusters):
            if base not in found:
                missing.append(base)
            elif marks := [mark for mark in rest if self._may_be_missing(mark)]:
                present = dict(_first_with(marks, [found[base][0]], font_set(True)))
                missing += [mark for mark in marks if mark not in present]
        return missing

    def _first_for_latex(self, chars: list[str]) -> dict[str, tuple[str, float]]:
        """For each character, the first family that LaTeX can set it in, and its width there."""
        if not chars:
            return {}
        names = self._likeliest("".join(chars), system_fonts())
        installed = [family for family in names if not _COLOR.search(family)]
        used = [family for family in self._families if family in installed]
        return dict(_first_with(chars, used + installed, font_set(True)))

    def _may_be_missing(self, char: str) -> bool:
        if char.isascii():
            return self.generic is None and char != " "
        # Joiners, direction marks and variation selectors have no glyph of their own.
        return unicodedata.category(char) != "Cf" and not "\ufe00" <= char <= "\ufe0f"

    def _likeliest(self, text: str, fonts: Iterable[typst.FontInfo]) -> list[str]:
        """The families that are not embedded, the likeliest first. Typst would pick odd faces for CJK."""
        names = {font.family for font in fonts if font.path and _SAFE_NAME.fullmatch(font.family)}
        cjk = [*CJK_SANS, *CJK_SERIF] if self.generic == "sans" else [*CJK_SERIF, *CJK_SANS]
        region = next((code for code, script in _REGIONS.items() if re.search(script, text)), "SC")
        cjk = [*(name.replace("SC", region) for name in cjk), *cjk]
        likely = [*cjk, *_BROAD] if any(map(_is_cjk, text)) else [*_BROAD, *cjk]
        return [name for name in dict.fromkeys([*likely, *sorted(names)]) if name in names]


def _is_cjk(char: str) -> bool:
    return any(first <= ord(char) <= last for first, last in _CJK)


def system_fonts() -> list[typst.FontInfo]:
    """Those that other programs find too: neither embedded nor from a Python package."""
    packaged = tuple(map(str, font_folders()))
    return [font for font in font_set(True).fonts() if font.path and not font.path.startswith(packaged)]


def font_advice(char: str, for_latex: bool = False) -> str:
    if _is_cjk(char):
        noto = "Noto Serif CJK (on Debian and Ubuntu: apt install fonts-noto-cjk)"
        # The extra has neither Hangul nor the rare characters.
        helps = not (for_latex or folder_of(CJK_PACKAGE) or re.match(_REGIONS["KR"], char))
        return f"install attnfig with its extra cjk, or install {noto}" if helps else f"install {noto}"
    if char >= "\U0001f000" and unicodedata.category(char) == "So":
        return "install Noto Emoji or Symbola (on Debian and Ubuntu: apt install fonts-symbola)"
    return "install a Noto font for its script (on Debian and Ubuntu: apt install fonts-noto-core)"


def _first_with(
    chars: list[str], families: Sequence[str], fonts: typst.Fonts
) -> Iterator[tuple[str, tuple[str, float]]]:
    """For each character, the first family that has it, and its width there."""
    for family in dict.fromkeys(families):
        if not chars:
            return
        # The box keeps punctuation from the end of the line, where Typst would narrow it.
        probes = [f"{string(char)} + box()" for char in (_NO_GLYPH, *chars)]
        absent, *extents = extents_of(probes, TypstText(), [family], fonts)
        # A missing combining mark is the same empty box, with no width.
        lacking = (absent, absent._replace(width=0))
        present = {char: e.width for char, e in zip(chars, extents, strict=True) if e not in lacking}
        yield from ((char, (family, width)) for char, width in present.items())
        chars = [char for char in chars if char not in present]
