"""Cuts maths into tokens: a command with its backslash, or one character."""

import re
import unicodedata
from collections.abc import Iterable

from attnfig.text.maths.commands import SYNONYMS, UNITS
from attnfig.text.maths.tree import Space

MAX_DEPTH = 40
MAX_SPACE_EM = 20
_TOKEN = re.compile(r"\\[A-Za-z]+|\\?.", re.S)


class MathError(ValueError):
    """Maths that is refused. `offset` counts characters from the start of the formula."""

    def __init__(self, message: str, hint: str | None = None, offset: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.offset = offset


def suggest(name: str, known: Iterable[str], prefix: str = "") -> str | None:
    import difflib

    close = difflib.get_close_matches(name, sorted(known), n=1, cutoff=0.8)
    return f"did you mean {prefix}{close[0]}?" if close else None


def canonical(token: str) -> str:
    """The name by which the allow-list knows a command, or "" for any other token."""
    return SYNONYMS.get(token[1:], token[1:])


class Scanner:
    """A position in the source. `start` is where the last token taken began."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0
        self.start = 0
        self.depth = 0

    def error(self, message: str, hint: str | None = None, offset: int | None = None) -> MathError:
        return MathError(message, hint, self.start if offset is None else offset)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(f"maths is nested more than {MAX_DEPTH} deep")

    def skip_spaces(self) -> None:
        while self.source[self.position : self.position + 1].isspace():
            self.position += 1

    def take_raw(self) -> str:
        """The next token, be it a space, or "" at the end."""
        found = _TOKEN.match(self.source, self.position)
        token = found[0] if found else ""
        self.start, self.position = self.position, self.position + len(token)
        if token == "\\":
            raise self.error("maths ends with a lone backslash", r"write \backslash for the sign")
        if token[-1:].isspace():
            return token[:-1] + " "
        if token and unicodedata.category(token[-1]) in ("Cc", "Cs"):
            raise self.error(f"the character U+{ord(token[-1]):04X} is not allowed in maths")
        return token

    def take(self) -> str:
        self.skip_spaces()
        return self.take_raw()

    def peek(self) -> str:
        before = self.position, self.start
        token = self.take()
        self.position, self.start = before
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def word(self, command: str) -> str:
        """A braced argument that is not maths, such as the name of an environment."""
        start = self.start
        if not self.accept("{") or (end := self.source.find("}", self.position)) < 0:
            raise self.error(f"{command} needs an argument in braces", offset=start)
        word, self.position = self.source[self.position : end], end + 1
        return "".join(word.split())

    def length(self, command: str) -> Space:
        """A number and its unit, with or without braces."""
        start = self.start
        self.accept("*")
        braced = self.accept("{")
        number = ""
        while (token := self.peek()) and token in "+-.0123456789":
            number += self.take()
        unit = self.take() + self.take()
        try:
            mu = float(number) * UNITS[unit]
        except (ValueError, KeyError):
            mu = None
        if mu is None or (braced and not self.accept("}")):
            raise self.error(f"{command} needs a length", "write one such as 0.5em, 2pt or 3mu", start)
        if abs(mu) > 18 * MAX_SPACE_EM:
            raise self.error(f"a space in maths is at most {MAX_SPACE_EM}em", offset=start)
        return Space(round(mu, 2), fixed=unit != "mu")
