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
    "glsl": ".glsl",
    "caption": ".caption.txt",
}
ASSETS = ".assets"
"""The suffix of the folder for the images that TikZ cannot hold."""
FRAMES = ".steps"
"""The suffix of the folder for the frames of `reveal` and `sweep`."""
FRAMES_RECORD = ".{}.steps.json"
"""The name of the file, beside that folder, which lists what attnfig wrote in it."""
OF_CONTENT = ("numbers", "glsl", "caption")
"""The formats that hold no picture, and so are the same in all frames of `reveal`."""
COMMENT_SIGNS = {"tex": "%", "tikz": "%", "typ": "//", "typ-plain": "//", "glsl": "//"}
"""Of the formats that are source, which people may edit."""
