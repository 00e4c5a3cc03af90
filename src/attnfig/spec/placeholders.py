"""Fills in `<name>` and `<name + 1>`. Anything else in angle brackets, such as the token `<s>`, is text."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache

from attnfig.compute.mask_grammar import FUNCTIONS, LARGEST, Call, ExpressionError, Leaf, Node, parse_sum
from attnfig.errors import Problem
from attnfig.spec.files import MAX_BYTES
from attnfig.spec.nodes import Scalar

NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
PLACEHOLDER = re.compile(r"<([\w +\-*/%(),]+)>", re.ASCII)

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "%": operator.mod,
}  # fmt: skip


def filled_in(text: Scalar, values: Mapping[str, object]) -> Scalar:
    """The text with each placeholder of these names replaced. What is put in is not read again."""
    pieces = PLACEHOLDER.split(text)
    pieces[1::2] = [_replacement(inside, values, text) for inside in pieces[1::2]]
    if sum(map(len, pieces)) > MAX_BYTES:
        raise Problem(f"once filled in, this text is over the limit of {MAX_BYTES:,} characters", text.mark)
    filled = Scalar.at("".join(pieces), text.mark, text.quoted)
    filled.in_brackets = text.in_brackets
    return filled


def names_in(text: str, declared: Collection[str]) -> set[str]:
    """Those of the declared names that `filled_in` would look up."""
    return {name for inside in PLACEHOLDER.findall(text) for name in _names(inside, declared)}


def _names(inside: str, declared: Collection[str]) -> list[str]:
    """The names between a pair of angle brackets, or none if that is no placeholder."""
    if inside.strip() in declared:
        return [inside.strip()]
    names = [name for name in NAME.findall(inside) if name not in FUNCTIONS]
    is_known = all(name in declared and name not in ("and", "or", "not") for name in names)
    return names if is_known and _parsed(inside) else []


@lru_cache(1024)
def _parsed(inside: str) -> Node | None:
    try:
        return parse_sum(inside, NAME.findall(inside))
    except ExpressionError:
        return None


def _replacement(inside: str, values: Mapping[str, object], text: Scalar) -> str:
    names = _names(inside, values)
    for name in names:
        if values[name] is None:
            raise Problem(f'"{name}" has no value', text.mark, f"give it one, as in with: {{{name}: 1}}")
        if not isinstance(values[name], str | int):
            hint = f"a list or a mapping can only be a whole value, as in key: <{name}>"
            raise Problem(f'"{name}" is not text, so it cannot stand inside text', text.mark, hint)
    if names == [inside.strip()]:
        return str(values[names[0]])
    if not (names and (tree := _parsed(inside))):
        return f"<{inside}>"
    for name in names:
        if not re.fullmatch(r"[-+]?[0-9]{1,19}", value := str(values[name])):
            raise Problem(f'<{inside}> needs whole numbers, but "{name}" is "{value[:40]}"', text.mark)
    try:
        number = _value(tree, {name: int(str(values[name])) for name in names})
    except ZeroDivisionError:
        where = ", ".join(f"{name} = {values[name]}" for name in dict.fromkeys(names))
        raise Problem(f"<{inside}> divides by zero for {where}", text.mark) from None
    if abs(number) > LARGEST:
        raise Problem(f"<{inside}> does not fit in 64 bits", text.mark)
    return str(number)


def _value(node: Node, numbers: dict[str, int]) -> int:
    if isinstance(node, Leaf):
        return numbers[node.token.text] if node.token.text in numbers else int(node.token.text)
    if isinstance(node, Call):
        given = [_value(argument, numbers) for argument in node.arguments]
        results = {"+": given[0], "-": -given[0], "abs": abs(given[0]), "min": min(given), "max": max(given)}
        return results[node.token.text]
    result = _value(node.first, numbers)
    for token, operand in node.rest:
        result = _OPERATORS[token.text](result, _value(operand, numbers))
    return result
