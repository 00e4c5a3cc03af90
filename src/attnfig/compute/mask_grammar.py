"""Parses a mask's expression in q and k. The grammar is a small part of Python's, but none of it is run."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from attnfig.errors import closest, name_character

MAX_CHARACTERS, MAX_DEPTH = 2000, 40
LARGEST = 2**63 - 1
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

FUNCTIONS = ("abs", "min", "max")
_WORDS = ("q", "k", "and", "or", "not", *FUNCTIONS)
_SIGNS = (*COMPARISONS, "+", "-", "*", "//", "%", "(", ")", ",")
_TOKEN = re.compile(r"[0-9][\w.]*|[A-Za-z_]\w*|\*\*|//|&&|\|\||<<|>>|=[<>]|[<>=!]=|\S", re.ASCII)
_GRAMMAR = "use whole numbers, q, k, + - * // %, abs, min, max, comparisons, and, or, not and parentheses"
_MEANT = {
    "/": "//", "=": "==", "=<": "<=", "=>": ">=", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*",
    "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "~": "not", "mod": "%",
    "i": "q", "j": "k", "query": "q", "key": "k", "q_idx": "q", "kv_idx": "k",
}  # fmt: skip


class ExpressionError(ValueError):
    def __init__(self, message: str, position: int, hint: str | None = None) -> None:
        super().__init__(message)
        self.position, self.hint = position, hint


class Token(NamedTuple):
    text: str
    """Empty at the end."""
    position: int


class Leaf(NamedTuple):
    """A number or a name."""

    token: Token


class Call(NamedTuple):
    """A function, a sign or `not`."""

    token: Token
    arguments: tuple[Node, ...]


class Chain(NamedTuple):
    """Operators of one precedence. It is flat, so that a long sum is no deep tree."""

    first: Node
    rest: tuple[tuple[Token, Node], ...]


Node = Leaf | Call | Chain


def parse(text: str) -> Node:
    """The tree of a condition."""
    if len(text) > MAX_CHARACTERS:
        raise ExpressionError(f"the expression is over the limit of {MAX_CHARACTERS:,} characters", 0)
    parser = _Parser(text)
    tree = parser.disjunction()
    if parser.next.text == ")":
        raise ExpressionError('this ")" closes nothing', parser.next.position)
    if parser.next.text:
        raise parser.unexpected("an operator")
    return _condition(tree, "a mask")


def parse_sum(text: str, names: Collection[str]) -> Node:
    """The tree of arithmetic alone, in these names."""
    parser = _Parser(text, names)
    tree = parser.sum()
    if parser.next.text or len(text) > MAX_CHARACTERS:
        raise parser.unexpected("an operator")
    return tree


def n_operations(node: Node) -> int:
    if isinstance(node, Leaf):
        return 0
    if isinstance(node, Call):
        return max(1, len(node.arguments) - 1) + sum(map(n_operations, node.arguments))
    return n_operations(node.first) + sum(1 + n_operations(operand) for _, operand in node.rest)


def _condition(node: Node, user: str) -> Node:
    operator = node.rest[0][0] if isinstance(node, Chain) else node.token
    if operator.text in (*COMPARISONS, "and", "or", "not"):
        return node
    while isinstance(node, Chain):
        node = node.first
    raise ExpressionError(
        f"{user} needs a condition, but this is a number",
        node.token.position,
        "compare it with something, as in k <= q or k % 2 == 0",
    )


def _tokens(text: str, names: Collection[str]) -> Iterator[Token]:
    """Lazily, so that the first fault in the text is the one that is reported."""
    for found in _TOKEN.finditer(text):
        word, position = found[0], found.start()
        shown = word if len(word) <= 24 else word[:24] + "..."
        if word[0] in "0123456789":
            if not word.isdecimal():
                hint = "write numbers in plain digits, and a product with *, as in 2 * k"
                raise ExpressionError(f'"{shown}" is not a whole number', position, hint)
            if len(word.lstrip("0")) > 19 or int(word) > LARGEST:
                raise ExpressionError(f"{shown} does not fit in 64 bits", position)
        elif word not in (*_WORDS, *_SIGNS, *names):
            is_name = word.isascii() and word.isidentifier()
            meant = _MEANT.get(word) or (closest(shown, _WORDS) if is_name else None)
            what = f'"{shown}"' if word.isascii() and word.isprintable() else name_character(word)
            raise ExpressionError(
                f"unknown name {what}" if is_name else f"{what} is not allowed",
                position,
                f'did you mean "{meant}"?' if meant else _GRAMMAR,
            )
        yield Token(word, position)
    yield Token("", len(text.rstrip()))


class _Parser:
    """A method for each precedence, from the loosest to the tightest."""

    def __init__(self, text: str, names: Collection[str] = ("q", "k")) -> None:
        self.names, self.tokens = names, _tokens(text, names)
        self.next = next(self.tokens)
        self.depth = 0

    def take(self) -> Token:
        taken, self.next = self.next, next(self.tokens)
        return taken

    def unexpected(self, wanted: str) -> ExpressionError:
        found = f'not "{self.next.text[:24]}"' if self.next.text else "but the expression ends"
        return ExpressionError(f"expected {wanted}, {found}", self.next.position)

    def nested(self, opener: Token, inner: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ExpressionError(f"the nesting is over the limit of {MAX_DEPTH} levels", opener.position)
        node = inner()
        self.depth -= 1
        return node

    def chain(self, operators: Collection[str], operand: Callable[[], Node]) -> Node:
        first, rest = operand(), []
        while self.next.text in operators:
            rest.append((self.take(), operand()))
        if rest and (word := rest[0][0].text) in ("and", "or"):
            for node in (first, *(node for _, node in rest)):
                _condition(node, f'"{word}"')
        return Chain(first, tuple(rest)) if rest else first

    def disjunction(self) -> Node:
        return self.chain(("or",), self.conjunction)

    def conjunction(self) -> Node:
        return self.chain(("and",), self.negation)

    def negation(self) -> Node:
        if self.next.text != "not":
            return self.chain(COMPARISONS, self.sum)
        word = self.take()
        return Call(word, (_condition(self.nested(word, self.negation), '"not"'),))

    def sum(self) -> Node:
        return self.chain(("+", "-"), self.product)

    def product(self) -> Node:
        return self.chain(("*", "//", "%"), self.factor)

    def factor(self) -> Node:
        text = self.next.text
        if text in ("+", "-"):
            sign = self.take()
            return Call(sign, (self.nested(sign, self.factor),))
        if text in FUNCTIONS:
            return self.call(self.take())
        if text == "(":
            opener = self.take()
            node = self.nested(opener, self.disjunction)
            self.close(opener)
            return node
        if text in self.names or text.isdecimal():
            return Leaf(self.take())
        raise self.unexpected("a number, q or k")

    def call(self, name: Token) -> Node:
        if self.next.text != "(":
            raise self.unexpected(f'"(" after {name.text}')
        opener = self.take()
        arguments = [self.nested(opener, self.disjunction)]
        while self.next.text == ",":
            self.take()
            arguments.append(self.nested(opener, self.disjunction))
        self.close(opener)
        if (len(arguments) == 1) != (name.text == "abs"):
            wanted = "one number" if name.text == "abs" else "two numbers or more"
            raise ExpressionError(f"{name.text} takes {wanted}, not {len(arguments)}", name.position)
        return Call(name, tuple(arguments))

    def close(self, opener: Token) -> None:
        if not self.next.text:
            raise ExpressionError('this "(" is never closed', opener.position)
        if self.next.text != ")":
            raise self.unexpected('an operator or ")"')
        self.take()
