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
    "svg-text": ".text.svg",
    "svg-animated": ".animated.svg",
    "gif": ".gif",
    "apng": ".apng",
    "beamer": ".beamer.tikz",
    "drawio": ".drawio",
}
ASSETS = ".assets"
"""The suffix of the folder for the images that TikZ cannot hold."""
FRAMES = ".steps"
"""The suffix of the folder for the frames of `reveal` and `sweep`."""
FRAMES_RECORD = ".{}.steps.json"
"""The name of the file, beside that folder, which lists what attnfig wrote in it."""
OF_CONTENT = ("numbers", "glsl", "caption")
"""The formats that hold no picture, and so are the same in all frames of `reveal`."""
BINARY = ("pdf", "png", "gif", "apng")
ANIMATED = ("svg-animated", "gif", "apng")
OF_ALL_FRAMES = (*ANIMATED, "beamer")
"""The formats that hold every frame in one file."""
COMMENT_SIGNS = {
    **dict.fromkeys(("tex", "tikz", "beamer"), "%"),
    **dict.fromkeys(("typ", "typ-plain", "glsl"), "//"),
    **dict.fromkeys(("svg-text", "drawio"), "<!--"),
}
"""Of the formats that are source, which people may edit."""
PREAMBLES = {
    **dict.fromkeys(("tikz", "beamer"), "attnfig.preamble.tex"),
    "typ": "attnfig.preamble.typ",
    "typ-plain": "attnfig.plain.preamble.typ",
}
"""The file that holds what the sources of a format share, under `--shared-preamble`."""
