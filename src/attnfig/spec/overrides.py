"""`--set KEY=VALUE`: a value laid over the spec."""

from __future__ import annotations

from typing import Any

from attnfig.errors import Mark, Problem, Report, Source, counted
from attnfig.spec.loader import load
from attnfig.spec.nodes import Mapping, Scalar, Sequence, copied, in_place_of, merged
from attnfig.spec.yaml_mistakes import MAX_DEPTH, too_deep


def overridden(spec: Mapping, assignment: str, report: Report) -> Mapping:
    """The key is a dotted path, in which a number picks an item of a list.

    A value is YAML only if it starts with a bracket or a quote, so `#fc9` and `a: b` need no second quotes.
    """
    path, _, text = assignment.partition("=")
    source = Source("--set", assignment)
    keys = [Scalar.at(key.strip(), Mark(source, 1, 1)) for key in path.split(".")]
    if len(keys) > MAX_DEPTH:
        raise too_deep(keys[0].mark)
    value: Any = Scalar.at(text, Mark(source, 1, len(path) + 2)) if text else None
    if text.startswith(tuple("[{'\"")):
        value = load(Source(f"--set {path}", text), report)
    result: Mapping = _assigned(copied(spec), keys, value)
    return result


def _assigned(node: Any, keys: list[Scalar], value: Any) -> Any:
    if not keys:
        return merged(node, value)
    key, *rest = keys
    if isinstance(node, Sequence):
        if not (key.isdecimal() and int(key) < len(node)):
            hint = f"it has {counted(len(node), 'item')}, counted from 0"
            raise Problem(f'"{key}" is not a position in this list', key.mark, hint)
        node[int(key)] = _assigned(node[int(key)], rest, value)
        return node
    if not isinstance(node, Mapping):
        node = in_place_of(key, {})
    node[key] = _assigned(node.get(key), rest, value)
    return node
