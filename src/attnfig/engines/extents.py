"""Asks Typst for the width and the ink of pieces of content."""

from __future__ import annotations

from collections.abc import Sequence

import typst

from attnfig.backends.typst_syntax import array
from attnfig.backends.typst_text import TypstText
from attnfig.engines.embedded import query
from attnfig.text.measure import Extent

# Typst reports only a height. Beside a strut that stands on the baseline, the rest of that height is
# the descent; beside one that hangs from it, the ascent.
_MEASURE = """
set text(top-edge: "bounds", bottom-edge: "bounds")
context metadata(contents.map(body => {
  let standing = measure(box(height: 500em) + body)
  let hanging = measure(box(height: 500em, baseline: 500em) + body)
  (standing.width.pt() / 10, hanging.height.pt() / 10 - 500, standing.height.pt() / 10 - 500)
}))
"""


def extents_of(
    contents: list[str], writer: TypstText, families: Sequence[str], fonts: typst.Fonts
) -> list[Extent]:
    """`writer` is the one that wrote the contents, so it knows the definitions that they need."""
    statements = [*writer.setup(families, "10pt"), f"let contents = {array(contents)}", _MEASURE]
    return [
        Extent(*(round(n, 4) for n in sizes)) for sizes in query("#{" + "\n".join(statements) + "}", fonts)
    ]
