"""Characters that no font has: an error in a label, and a code point in a token, which cannot be retyped."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence, Set
from itertools import chain

from attnfig.engines.fonts import FontBook, font_advice
from attnfig.errors import Mark, Report, name_character
from attnfig.scene import Group, Leaf, Scene, Shape, Text, texts
from attnfig.text.label import Label, Line

_MOST_NAMED = 5
KEYCAP = "\u20e3"
"""The mark that makes an emoji of a digit. Typst's fonts have it, but draw it in place of the digit."""


def places_in(labels: Iterable[Label]) -> dict[str, Mark | None]:
    """For each character, the place of the first label that holds it."""
    places: dict[str, Mark | None] = {}
    for label in labels:
        for char in chain.from_iterable(text for line in label.lines for text in line.texts()):
            places.setdefault(char, label.mark)
    return places


def report_missing(missing: Sequence[str], in_labels: dict[str, Mark | None], report: Report) -> None:
    for char in [char for char in missing if char in in_labels][:_MOST_NAMED]:
        report.error(f"no font has {name_character(char)}", in_labels[char], font_advice(char))
    if in_tokens := [char for char in missing if char not in in_labels]:
        report.note(f"no font has {code_point_note(in_tokens)}", hint=font_advice(in_tokens[0]))


def code_point_note(chars: Sequence[str]) -> str:
    """The end of a sentence that says who lacks these characters."""
    if len(chars) == 1:
        return f"{name_character(chars[0])}, so its code point is printed"
    return f"{name_character(chars[0])} and {len(chars) - 1:,} more, so their code points are printed"


def with_code_points(line: Line, missing: Set[str]) -> Line:
    """The line as it is printed, with such as <U+1F999>. Formulas stay, since tokens hold none."""
    if not missing:
        return line
    runs = (_spelled(run, missing) if isinstance(run, str) else run for run in line.runs)
    return line._replace(runs=tuple(runs))


def _spelled(text: str, missing: Set[str]) -> str:
    """An emoji of several characters is spelled out whole, since a part of it would be another emoji."""
    if missing.isdisjoint(text):
        return text
    from uniseg.graphemecluster import grapheme_clusters

    printed = ""
    for cluster in grapheme_clusters(text):
        is_printable = missing.isdisjoint(cluster)
        for char in cluster:
            stays = is_printable or char == " " or (char.isalnum() and char not in missing)
            printed += char if stays else f"<U+{ord(char):04X}>"
    return printed


def with_missing_spelled(scene: Scene, fonts: FontBook) -> Scene:
    """Puts in the code points that the measurer has left room for."""
    missing = {*fonts.missing}

    def spelled(text: Text) -> Text:
        rows = (row._replace(line=with_code_points(row.line, missing)) for row in text.lines)
        return text._replace(lines=tuple(rows))

    def change(leaf: Leaf) -> Leaf:
        if isinstance(leaf, Shape) and leaf.label:
            return leaf._replace(label=spelled(leaf.label))
        return spelled(leaf) if isinstance(leaf, Text) else leaf

    return scene._replace(items=tuple(Group(scene.items).mapped(change).items)) if missing else scene


def missing_in_latex(scenes: Iterable[Scene], fonts: FontBook, engine: str) -> list[str]:
    """What Typst can set in these scenes and a TeX engine cannot.

    pdflatex has no emoji at all. Nor has it other scripts, but for those its error names the engine to use.
    """
    from attnfig.backends.tex_text import TexText

    lines = (row.line for scene in scenes for text in texts(scene.items) for row in text.lines)
    runs = (run for line in lines for run in line.runs)
    strings = dict.fromkeys(run for run in runs if isinstance(run, str) and not run.isascii())
    clusters = dict.fromkeys(chain.from_iterable(map(TexText(fonts).needing_font, strings)))
    missing = fonts.missing_in_latex(clusters)
    if engine == "pdflatex":
        missing += [char for char in "".join(clusters) if unicodedata.category(char) in ("So", "Sk", "Me")]
    return [*dict.fromkeys(missing)]
