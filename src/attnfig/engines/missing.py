"""Characters that no font has: an error in a label, and a code point in a token, which cannot be retyped."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

from attnfig.engines.fonts import FontBook, font_advice
from attnfig.errors import Mark, Report, name_character
from attnfig.scene import Group, Leaf, Scene, Shape, Text, leaves
from attnfig.text.code_points import with_code_points
from attnfig.text.label import Label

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

    parts = (leaf.label if isinstance(leaf, Shape) else leaf for s in scenes for leaf in leaves(s.items))
    runs = (run for part in parts if isinstance(part, Text) for row in part.lines for run in row.line.runs)
    texts = dict.fromkeys(run for run in runs if isinstance(run, str) and not run.isascii())
    clusters = dict.fromkeys(chain.from_iterable(map(TexText(fonts).needing_font, texts)))
    missing = fonts.missing_in_latex(clusters)
    if engine == "pdflatex":
        missing += [char for char in "".join(clusters) if unicodedata.category(char) in ("So", "Sk", "Me")]
    return [*dict.fromkeys(missing)]
