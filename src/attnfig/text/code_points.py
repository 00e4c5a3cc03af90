"""Shows a character that no font has as its code point, such as <U+1F999>."""

from __future__ import annotations

from collections.abc import Set

from attnfig.text.label import Line


def with_code_points(line: Line, missing: Set[str]) -> Line:
    """The line as it is printed. Formulas stay as they are, since tokens hold none."""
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
