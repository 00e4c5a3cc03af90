"""Components and `for`: rewrites a spec's nodes into those that it stands for, before they are validated."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from attnfig.errors import Mark, Problem, Report, choices_hint, counted
from attnfig.spec.extends import extended
from attnfig.spec.loader import MAX_NODES
from attnfig.spec.nodes import Mapping, Scalar, Sequence, in_place_of, mark_of, merged
from attnfig.spec.placeholders import NAME, PLACEHOLDER, filled_in, names_in
from attnfig.spec.yaml_mistakes import MAX_DEPTH, too_deep

__all__ = ["Components", "filled_in", "written_out"]

MAX_REPEATS, MAX_CHARACTERS = 10_000, 20_000_000

_KEYED_BY_NAME = ("macros", "ports", "groups", "styles", "edit", "with")
"""The user chooses the keys of these mappings, so `for` and `use` are only names there."""


class Component(NamedTuple):
    params: Mapping
    body: Mapping


Components = dict[str, Component]


class _Scope(NamedTuple):
    """What holds at one place in a spec."""

    components: Components
    values: dict[str, Any]
    """Of the parameters and the names of `for`. They are already written out."""
    inside: tuple[str, ...] = ()
    """The components that the place lies in."""
    used_at: tuple[Mark, ...] = ()
    n_repeats: int = 1

    def mark(self, node: object) -> Mark | None:
        mark = mark_of(node)
        if mark is None or not self.used_at:
            return mark
        return mark._replace(used_at=tuple(dict.fromkeys((*mark.used_at, *self.used_at))))


def written_out(spec: Mapping, outer: Components, report: Report) -> tuple[Mapping, Components]:
    """The spec with no `use` or `for` left, and the components that the figures inside it may use."""
    components = outer | _declared(spec.get("components"))
    result: Mapping = _Writer(report).node(spec, _Scope(components, {}), "", 1)
    # By now `extends` has been followed, and `raw` has been checked against --allow-raw.
    for key in ("extends", "raw"):
        if result.get(key) is not None and spec.get(key) is None:
            message = f'a component that gives the whole spec cannot hold "{key}"'
            raise Problem(message, mark_of(result.key(key)), "move it to the top level")
    return result, components


class _Writer:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.n_nodes = self.n_characters = 0

    def node(self, node: Any, scope: _Scope, under: str, depth: int) -> Any:
        """`under` is the key whose value this is, or in whose list it stands.

        It is empty for the spec itself, and `*` for a key that the user chose.
        """
        if isinstance(node, Scalar):
            return self.scalar(node, scope, depth)
        if not isinstance(node, Sequence | Mapping):
            return node
        if isinstance(node, Sequence):
            items = self.like(node, scope, depth)
            for item in node:
                if isinstance(item, Mapping) and "for" in item and under != "macros":
                    items += self.repeated(item, scope, under, depth + 1)
                else:
                    inside = "*" if isinstance(item, list) else under
                    items.append(self.node(item, scope, inside, depth + 1))
            return items
        if under not in _KEYED_BY_NAME and "use" in node:
            return self.used(node, scope, under, depth)
        return self.mapping(node, scope, under, depth)

    def like(self, node: Any, scope: _Scope, depth: int) -> Any:
        """A copy of a scalar, or an empty list or mapping like this one. It counts against the limits."""
        is_text, mark = isinstance(node, Scalar), scope.mark(node)
        self.n_nodes += 1
        self.n_characters += len(node) * is_text
        if depth - is_text > MAX_DEPTH:
            raise too_deep(mark)
        if self.n_nodes > MAX_NODES or self.n_characters > MAX_CHARACTERS:
            limit = f"{MAX_NODES:,} nodes" if self.n_nodes > MAX_NODES else f"{MAX_CHARACTERS:,} characters"
            raise Problem(f'the spec is over the limit of {limit}, with "for" and "use" written out', mark)
        copy = Scalar(node) if is_text else type(node)()
        vars(copy).update(vars(node), mark=mark)
        return copy

    def scalar(self, text: Scalar, scope: _Scope, depth: int) -> Any:
        text = self.like(text, scope, depth)
        if not scope.values or "<" not in text:
            return text
        if (whole := PLACEHOLDER.fullmatch(text)) and (name := whole[1].strip()) in scope.values:
            # The value keeps its own place, since a path is relative to the file that names it.
            used_at = (text.mark._replace(used_at=()), *scope.used_at) if text.mark else ()
            if not isinstance(value := scope.values[name], int):
                return self.copy(value, scope._replace(used_at=used_at), depth)
        return self.like(filled_in(text, scope.values), scope, depth)

    def copy(self, value: Any, scope: _Scope, depth: int) -> Any:
        """A parameter's value, in which nothing is replaced a second time."""
        if not isinstance(value, Scalar | Sequence | Mapping):
            return value
        copy = self.like(value, scope, depth)
        if isinstance(value, Sequence):
            copy += [self.copy(item, scope, depth + 1) for item in value]
        elif isinstance(value, Mapping):
            for key, entry in value.items():
                copy[self.copy(key, scope, depth)] = self.copy(entry, scope, depth + 1)
        return copy

    def mapping(self, node: Mapping, scope: _Scope, under: str, depth: int) -> Mapping:
        is_figure = _is_figure(node, under)
        scope = self.entering(node, scope) if is_figure else scope
        entries: Mapping = self.like(node, scope, depth)
        for typed, value in node.items():
            key = self.node(typed, scope, "", depth)
            if not isinstance(key, str):
                raise Problem(f"{typed} is a key, so its value must be text", scope.mark(typed))
            if key in entries:
                raise Problem(f'"{key}" is set twice, once {typed} is filled in', scope.mark(typed))
            if is_figure and key == "components":
                entries[key] = value
            else:
                entries[key] = self.node(value, scope, "*" if under in _KEYED_BY_NAME else key, depth + 1)
        return entries

    def entering(self, figure: Mapping, scope: _Scope) -> _Scope:
        """A figure may have components of its own, also from what it extends and from `each`."""
        components = dict(scope.components)
        for holder in (figure.get("each"), figure):
            if isinstance(holder, Mapping):
                keys = Mapping((key, holder[key]) for key in ("components", "extends") if key in holder)
                if "extends" in keys:
                    keys["extends"] = self.node(keys["extends"], scope, "", 1)
                # The file is read again for the figure itself, and its mistakes are reported then.
                components |= _declared(extended(in_place_of(holder, keys), Report()).get("components"))
        return scope._replace(components=components)

    def used(self, node: Mapping, scope: _Scope, under: str, depth: int) -> Mapping:
        outside = self.entering(node, scope) if _is_figure(node, under) else scope
        name = self.node(node["use"], outside, "", depth)
        mark = scope.mark(node.key("use"))
        if not isinstance(name, str):
            raise Problem('"use" is the name of one component', mark)
        if name not in outside.components:
            hint = choices_hint(name, outside.components, "components")
            raise Problem(f'there is no component "{name}"', mark_of(name), hint)
        if name in scope.inside:
            raise Problem(f'the component "{name}" uses itself: {" -> ".join((*scope.inside, name))}', mark)
        if len(scope.inside) >= MAX_DEPTH:
            raise too_deep(mark)
        params, body = outside.components[name]
        given = _mapping(self.node(node.get("with"), outside, "with", depth + 1), "with", "{n: 2}")
        for key in (key for key in given if key not in params):
            hint = choices_hint(key, params, "parameters")
            raise Problem(f'the component "{name}" has no parameter "{key}"', mark_of(key), hint)
        used_at = (mark._replace(used_at=()), *scope.used_at) if mark else scope.used_at
        inner = _Scope(outside.components, {}, (*scope.inside, name), used_at, scope.n_repeats)
        for key, default in params.items():
            inner.values[key] = given[key] if key in given else self.node(default, inner, "*", depth + 1)
        made = self.node(body, inner, under, depth)
        laid_over = self.mapping(_without(node, "use", "with"), outside, under, depth)
        return in_place_of(made, merged(made, laid_over))

    def repeated(self, node: Mapping, scope: _Scope, under: str, depth: int) -> list[Any]:
        mark, template = scope.mark(node.key("for")), _without(node, "for")
        if not (isinstance(node["for"], Mapping) and node["for"]):
            raise Problem('"for" is a mapping of names to their values', mark, "write for: {i: 1-4}")
        lists = {_name(name, scope): self.values(name, node["for"], scope, depth) for name in node["for"]}
        (first, n_values), *others = ((name, len(values)) for name, values in lists.items())
        for name, length in (other for other in others if other[1] != n_values):
            message = f'"{name}" has {counted(length, "value")}, but "{first}" has {n_values:,}'
            raise Problem(message, scope.mark(name), 'they go in step; for all pairs, nest a second "for"')
        scope = scope._replace(n_repeats=scope.n_repeats * n_values)
        if scope.n_repeats > MAX_REPEATS:
            message = f'"for" repeats this {scope.n_repeats:,} times; the limit is {MAX_REPEATS:,}'
            raise Problem(message, mark, 'the counts multiply where one "for" lies in another')
        for name in _unused([name for name in lists if name != "_"], template, [*scope.values, *lists]):
            hint = f"write <{name}> where it goes, or pass it on in with; name it _ to repeat and no more"
            say = self.report.error if others else self.report.warn
            say(f'nothing uses "{name}"', scope.mark(name), hint)
        made = []
        for values in zip(*lists.values(), strict=True):
            each = scope._replace(values=scope.values | dict(zip(lists, values, strict=True)))
            made.append(self.node(template, each, under, depth))
        return [*map(_row, made)] if under in ("grid", "cells") and "row" in template else made

    def values(self, name: str, names: Mapping, scope: _Scope, depth: int) -> Collection[Any]:
        values = self.node(names[name], scope, "*", depth)
        if isinstance(values, list):
            return values
        mark = scope.mark(names[name]) or scope.mark(name)
        number = r"\s*(-?[0-9]{1,18})\s*"
        if not (ends := isinstance(values, str) and re.fullmatch(f"{number}-{number}", values)):
            raise Problem(f'"{name}" needs a range or a list', mark, "write 1-4, or [a, b, c]")
        first, last = int(ends[1]), int(ends[2])
        # One that is worked out may be empty, as 1-<n> is for n = 0.
        if last < first and values == names[name]:
            hint = f"count up, and write <{first + last} - {name}> to go down"
            raise Problem(f"the range {values} runs backwards", mark, hint)
        return range(first, last + 1)


def _is_figure(node: Mapping, under: str) -> bool:
    names_kind = any(isinstance(node.get(key), str) for key in ("kind", "extends"))
    return under in ("", "panels", "each") or (names_kind and under not in _KEYED_BY_NAME)


def _row(entry: Mapping) -> Any:
    for key in (key for key in entry if key != "row"):
        raise Problem(f'a repeated row takes no "{key}"', mark_of(key), "put it on the items of the row")
    return entry["row"]


def _declared(components: Any) -> Components:
    return {name: _component(name, keys) for name, keys in _mapping(components, "components").items() if keys}


def _component(name: str, keys: Any) -> Component:
    keys = _mapping(keys, name, "{params: {n: 1}, body: {block: Layer <n>}}")
    for key in (key for key in keys if key not in Component._fields):
        raise Problem(f'unknown key "{key}"', mark_of(key), choices_hint(key, Component._fields, "keys"))
    if not isinstance(body := keys.get("body"), Mapping):
        hint = "it is one mapping, such as body: {block: Layer}; put several items in a stack, row or grid"
        raise Problem(f'the component "{name}" needs a "body"', mark_of(body) or mark_of(name), hint)
    params = _mapping(keys.get("params"), "params", "{n: 1}, each name with its default")
    for param in _unused([*map(_name, params)], [body, *params.values()], params):
        hint = f"write <{param}> in the body, or take the parameter out"
        raise Problem(f'nothing in the component "{name}" uses "{param}"', mark_of(param), hint)
    return Component(params, body)


def _mapping(value: Any, key: str, example: str = "{NAME: {params, body}}") -> Mapping:
    if not isinstance(value, Mapping | None):
        raise Problem(f'"{key}" must be a mapping', mark_of(value), f"write {key}: {example}")
    return value or Mapping()


def _name(name: str, scope: _Scope | None = None) -> str:
    if not NAME.fullmatch(name):
        hint = "use the letters a to z, digits and underscores, and start with a letter"
        raise Problem(f'"{name}" cannot be a name', scope.mark(name) if scope else mark_of(name), hint)
    return name


def _unused(names: Collection[str], node: Any, declared: Collection[str]) -> list[str]:
    unused, known, waiting = set(names), set(declared), [node]
    while waiting and unused:
        node = waiting.pop()
        if isinstance(node, dict):
            known |= set(node["for"]) if isinstance(node.get("for"), dict) else set()
            waiting += [*node, *node.values()]
        elif isinstance(node, list):
            waiting += node
        elif isinstance(node, str):
            unused -= names_in(node, known)
    return [name for name in names if name in unused]


def _without(node: Mapping, *keys: str) -> Mapping:
    return in_place_of(node, {key: value for key, value in node.items() if key not in keys})
