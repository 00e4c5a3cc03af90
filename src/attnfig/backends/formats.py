"""The formats that a figure can be written in."""

from __future__ import annotations

SUFFIXES = {
    "pdf": ".pdf",
    "svg": ".svg",
    "png": ".png",
    "tex": ".tex",
    "tikz": ".tikz",
    "typ": ".typ",
    "typ-plain": ".plain.typ",
}
PICTURES = ("pdf", "svg", "png")
COMMENT_SIGNS = {"tex": "%", "tikz": "%", "typ": "//", "typ-plain": "//"}
"""Of the formats that are source, which people may edit."""
