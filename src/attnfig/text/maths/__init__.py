"""The LaTeX maths of a label, parsed against an allow-list into a tree that every dialect is written from."""

from attnfig.text.maths.reading import plain, texts
from attnfig.text.maths.sans import in_sans
from attnfig.text.maths.scanner import MathError
from attnfig.text.maths.sizes import has_scripts, without_tiny_scripts
from attnfig.text.maths.tree import Formula

__all__ = [
    "Formula",
    "MathError",
    "has_scripts",
    "in_sans",
    "parse",
    "plain",
    "texts",
    "without_tiny_scripts",
]


def parse(source: str) -> Formula:
    """The parser and its tables load with the first formula, since many figures have none."""
    from attnfig.text.maths import parser

    return parser.parse(source)
