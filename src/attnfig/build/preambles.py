"""The files that `--shared-preamble` writes beside the sources."""

from __future__ import annotations

from attnfig.backends.formats import COMMENT_SIGNS
from attnfig.backends.stamp import stamped


def preamble(format: str) -> bytes:
    """It depends on no figure, so builds of different figures into one folder agree on it."""
    if format in ("tikz", "beamer"):
        from attnfig.backends import tikz

        return stamped(tikz.write_preamble(), COMMENT_SIGNS[format]).encode()
    from attnfig.backends import typst

    return stamped(typst.write_preamble(on_cetz=format == "typ"), COMMENT_SIGNS[format]).encode()
