"""The tokenizer that a Python caller lends to a figure, to turn ids into tokens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from attnfig.errors import Problem, Report


class Tokenizer:
    def __init__(self, tokenizer: Any) -> None:
        if not hasattr(tokenizer, "convert_ids_to_tokens"):
            message = f"the tokenizer is a {type(tokenizer).__name__}, which has no convert_ids_to_tokens"
            raise Problem(message, hint="give what AutoTokenizer.from_pretrained returns")
        self._tokenizer = tokenizer
        self.was_used = False

    def tokens(self, ids: Sequence[float]) -> list[str]:
        self.was_used = True
        return [self._token(id) for id in ids]

    def _token(self, id: float) -> str:
        try:
            [token] = self._tokenizer.convert_ids_to_tokens([int(id)]) if id >= 0 and id % 1 == 0 else [None]
        except (LookupError, OverflowError, ValueError):
            token = None
        if token is None:
            raise Problem(f"the tokenizer has no token with the id {id:.12g}", hint="give the model's own")
        return token.decode("utf-8", "surrogateescape") if isinstance(token, bytes) else str(token)


LENT: ContextVar[Tokenizer | None] = ContextVar("tokenizer", default=None)


@contextmanager
def lending(tokenizer: object, report: Report) -> Iterator[None]:
    lent = None if tokenizer is None else Tokenizer(tokenizer)
    before = LENT.set(lent)
    try:
        yield
    finally:
        LENT.reset(before)
    if lent and not lent.was_used:
        report.warn("the tokenizer is not used, since there are no ids", hint="give them as tokens=input_ids")
