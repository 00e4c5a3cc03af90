"""The IPython cell magic `%%attnfig`."""

from __future__ import annotations

import sys

from IPython.core.error import UsageError
from IPython.display import display

from attnfig.embed.block import draw
from attnfig.errors import Source


def attnfig(line: str, cell: str) -> None:
    """Draws the spec in this cell. Its paths are relative to the current folder."""
    if line.strip():
        raise UsageError("%%attnfig takes no arguments; start the spec on the next line")
    # The magic itself is line 1. The PDF is for notebooks that are exported through LaTeX.
    drawing = draw(Source("<cell>", f"\n{cell}"), ("svg", "pdf"))
    messages = "\n".join(diagnostic.render("<cell>") for diagnostic in drawing.diagnostics)
    if not drawing.outputs:
        # IPython stops at this exception as at any other, but prints no traceback.
        raise UsageError(messages)
    if messages:
        print(messages, file=sys.stderr)
    bundle = {
        "image/svg+xml": drawing.outputs["svg"].decode(),
        "application/pdf": drawing.outputs["pdf"],
        "text/plain": drawing.alt or "<attnfig figure>",
    }
    display(bundle, raw=True)
