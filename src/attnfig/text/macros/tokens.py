"""TeX's tokens, and the definitions that are made of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attnfig.errors import Mark

_TYPED = re.compile(r"\\[A-Za-z]+|\\.|#[1-9]|.", re.S)
# The # of a color such as #1f77b4 starts no argument.
_SLOT = r"(?!(?<=\\textcolor\{)#(?:[0-9A-Fa-f]{3}){1,2}\})#[1-9#]"
_DEFINED = rf"(\\[A-Za-z@]+)\s*|(\\\S|{_SLOT})|(\\?\s)\s*|(.)"
_COMMENT = r"%[^\n]*\n?[ \t]*|"


class Definition(NamedTuple):
    name: str
    """With its backslash."""
    mark: Mark | None
    body: tuple[str, ...] = ()
    n_arguments: int = 0
    default: tuple[str, ...] | None = None
    """Of the first argument, if that is optional."""
    fence: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    """The delimiters round the body, which a star or an optional argument sizes."""
    is_alias: bool = False
    """Whether the body is a command in its built-in meaning, as `\\let` keeps it."""
    fault: str | None = None
    """Why it cannot be used."""

    def named(self) -> str:
        return f"{self.name} ({self.mark.source.name}:{self.mark.line})" if self.mark else self.name


class Token(NamedTuple):
    text: str
    via: tuple[Definition, ...] = ()
    """The macros that wrote it, the outermost first. A token of the label's own has none."""
    call: int = 0
    """Which of the label's macro calls it is part of, as body or as argument, counting from 1."""


class MacroError(ValueError):
    def __init__(self, reason: str, via: tuple[Definition, ...] = (), hint: str | None = None) -> None:
        if via:
            inner = f" in {via[-1].named()}," if len(via) > 1 else ""
            reason = f"the macro {via[0].named()} cannot be set:{inner} {reason}"
            hint = hint or f"write the label without it, or give {via[-1].name} a simpler definition"
        super().__init__(reason)
        self.message, self.hint = reason, hint
        self.command = ""
        """The label's own command that is at fault, which may be a misspelt macro."""


class Stream:
    """Tokens to be read, before which more can be put."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._rest = list(tokens)[::-1]

    def __bool__(self) -> bool:
        return bool(self._rest)

    def take(self) -> Token:
        return self._rest.pop()

    def put(self, tokens: list[Token]) -> None:
        self._rest += reversed(tokens)

    def peek(self) -> Token:
        return self._rest[-1] if self._rest else Token("")

    def accept(self, text: str) -> bool:
        """Spaces before the token go with it, and stay if it is not there."""
        position = len(self._rest) - 1
        while position >= 0 and self._rest[position].text.isspace():
            position -= 1
        if position < 0 or self._rest[position].text != text:
            return False
        del self._rest[position:]
        return True

    def until(self, closer: str) -> list[Token] | None:
        """Up to the next such token outside braces, which is dropped. If there is none, nothing is read."""
        depth = 0
        for position in range(len(self._rest) - 1, -1, -1):
            text = self._rest[position].text
            if text == closer and not depth:
                tokens = self._rest[:position:-1]
                del self._rest[position:]
                return tokens
            depth += (text == "{") - (text == "}")
            if depth < 0:
                break
        return None

    def argument(self) -> list[Token] | None:
        if self.accept("{"):
            return self.until("}")
        while self.peek().text.isspace():
            self.take()
        return None if self.peek().text in ("", "}", "$") else [self.take()]

    def optional(self) -> list[Token] | None:
        if not self.accept("["):
            return None
        if (tokens := self.until("]")) is None:
            self.put([Token("[")])
        return tokens


def typed_tokens(source: str) -> list[Token]:
    """Of a label, in which every space counts."""
    return [Token(text) for text in _TYPED.findall(source)]


def defined_tokens(source: str, has_comments: bool = False) -> Iterator[tuple[int, str]]:
    """As TeX reads a file, each with its offset: spaces run together, and none follows a command's name."""
    for found in re.finditer(_COMMENT * has_comments + _DEFINED, source):
        if found.lastindex:
            yield found.start(), re.sub(r"\s", " ", found[3]) if found[3] else found[found.lastindex]


def tokens_of(source: str) -> tuple[str, ...]:
    return tuple(text for _, text in defined_tokens(source))


def is_word(text: str) -> bool:
    """Whether a token is a command whose name is letters."""
    return text[:1] == "\\" and text[-1].isalpha()
