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
    "numbers": ".numbers.json",
}
ASSETS = ".assets"
"""The suffix of the folder for the images that TikZ cannot hold."""
COMMENT_SIGNS = {"tex": "%", "tikz": "%", "typ": "//", "typ-plain": "//"}
"""Of the formats that are source, which people may edit."""
