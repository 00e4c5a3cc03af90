"""A mask's expression as it was typed, so that a fault in it is shown at its character."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from attnfig.compute.mask import Flags
from attnfig.compute.mask_expression import evaluated
from attnfig.compute.mask_grammar import ExpressionError, Node, parse
from attnfig.errors import Mark, Problem, closest
from attnfig.spec.fields import to_text
from attnfig.spec.nodes import Scalar

_LONGEST_QUOTED = 100


class Expression(NamedTuple):
    text: Scalar
    tree: Node

    def allowed(self, n_queries: int, n_keys: int, offset: int) -> Flags:
        try:
            return evaluated(self.tree, n_queries, n_keys, offset)
        except ExpressionError as error:
            raise _problem(error, self.text) from None

    def describe(self) -> str:
        text = " ".join(self.text.split())
        return text if len(text) <= _LONGEST_QUOTED else "an expression in q and k"


def to_expression(value: Any) -> Expression:
    text = to_text(value)
    try:
        return Expression(text, parse(text))
    except ExpressionError as error:
        if text.replace("-", "_").isidentifier() and 2 < len(text) < 40 and text[1] != "-":
            hint = (
                'did you mean "causal"?'
                if closest(text, ["causal"])
                else "write causal, an expression such as 'k <= q', or rules such as {window: 4}; "
                "{causal: false} masks nothing"
            )
            raise Problem(f'there is no mask "{text}"', text.mark, hint) from None
        raise _problem(error, text) from None


def _problem(error: ExpressionError, text: Scalar) -> Problem:
    message = f"in the mask, at character {error.position + 1}: {error}"
    return Problem(message, _mark_in(text, error.position), error.hint)


def _mark_in(text: Scalar, position: int) -> Mark | None:
    """YAML folds white space, so the other characters are matched up. After an escape they differ."""
    if text.mark is None:
        return None
    typed, mark = _typed_characters(text.mark, text.quoted), text.mark
    for wanted in text[: position + 1]:
        if not wanted.isspace():
            character, mark = next(typed, ("", mark))
            if character != wanted:
                return text.mark
    return mark._replace(column=mark.column + 1) if 0 < len(text.rstrip()) <= position else mark


def _typed_characters(start: Mark, quoted: bool) -> Iterator[tuple[str, Mark]]:
    """Those that are not white space, from behind the quote or the line with | or >."""
    source, line, column, _ = start
    if quoted:
        is_block = source.line(line)[column - 1 : column] in ("|", ">")
        line, column = (line + 1, 1) if is_block else (line, column + 1)
    for number in range(line, len(source.lines) + 1):
        for place, character in enumerate(source.line(number)[column - 1 :], column):
            if not character.isspace():
                yield character, start._replace(line=number, column=place)
        column = 1
