"""What a venue settles for a figure, and its rules that the layout cannot meet."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from attnfig.errors import Report
from attnfig.spec.common import Figure
from attnfig.spec.venues import NAMED_WIDTHS
from attnfig.themes.venues import TEX_POINT, venues

_FONT_RULES = {
    "type1": "only Type 1 fonts",
    "type1-or-truetype": "Type 1 or TrueType fonts",
    "no-cid": "no CID fonts",
}


def settled(spec: Figure, whole: Figure, report: Report) -> Figure:
    """With the venue's font and size, and its width as a length. `whole` has the venue, also for a panel."""
    venue = venues()[whole.venue] if whole.venue else None
    update: dict[str, Any] = {}
    if venue:
        font, size = whole.font or venue.font, whole.font_size or venue.font_size
        update = {"venue": venue.name, "font": font, "font_size": size}
    if (width := spec.width) and width.text in NAMED_WIDTHS:
        update["width"] = venue and width._replace(
            points=venue.width(width.text), text=venue.describe(width.text)
        )
        # A venue that is misspelt has its own error.
        if not venue and not any(d.message.startswith("unknown venue") for d in report.diagnostics):
            hint = f"add venue: and one of {', '.join(venues())}; or give a length, as in 8cm"
            report.error(f'the width "{width.text}" needs a venue', width.mark, hint)
    return spec.model_copy(update=update)


def advise(spec: Figure, engine: str, formats: Collection[str], report: Report) -> None:
    """The rules that depend on how the figure is compiled. One that is met is not mentioned."""
    for rule, remedy in _unmet(spec, engine, formats):
        report.note(f"{spec.venue} asks for {rule}", spec.location_of("venue"), remedy)


def _unmet(spec: Figure, engine: str, formats: Collection[str]) -> Iterator[tuple[str, str]]:
    venue = venues()[spec.venue or ""]
    for rule in venue.rules:
        if rule in _FONT_RULES and "pdf" in formats and engine != "pdflatex":
            message = f"{_FONT_RULES[rule]}, and the engine {engine} embeds CID fonts"
            yield message, "build with --engine pdflatex, which embeds Type 1"
        elif rule == "gray" and not (spec.theme and spec.theme.base == "print"):
            yield "figures that can be read in gray", "set theme: print, or check a gray print of this one"
        elif rule == "body-font" and not (spec.font or "").lower().startswith(venue.font):
            yield "figures in the font of the text", f"leave out font, or set font: {venue.font}"
        elif rule == "cmyk":
            command = "gs -o out.pdf -sDEVICE=pdfwrite -sColorConversionStrategy=CMYK in.pdf"
            yield "CMYK colors, and the figure's are RGB", f"convert the PDF: {command}"
        elif rule == "no-input" and "tikz" in formats:
            remedy = r"build with -f pdf and use \includegraphics, or paste the fragment into the paper"
            yield r"a paper with no \input", remedy


def note_size_on_slide(width: float, height: float, report: Report) -> None:
    """For a figure that goes into beamer, and was not laid out for it. Its size is in points."""
    beamer = venues()["beamer"]
    if width > beamer.width("text") or height > beamer.height * TEX_POINT:
        size = f"{width / 72 * 2.54:.1f}cm by {height / 72 * 2.54:.1f}cm"
        report.note(f"at {size}, the figure is larger than a 16:9 frame of beamer", hint="add venue: beamer")
