"""The text of `attnfig inspect`: what a data file holds, and how a figure would read it."""

from __future__ import annotations

import json
from pathlib import Path

from attnfig.data.attention import Attention, Request
from attnfig.data.axes import ranges
from attnfig.data.choosing import top_names
from attnfig.data.contents import Contents, open_contents
from attnfig.data.readers.base import short
from attnfig.errors import Problem, Report

_MOST_ENTRIES = 60
_MOST_TOKENS = 40


def describe(path: Path, report: Report) -> str:
    """A file that cannot be read raises Problem. One that is only ambiguous is described."""
    contents = open_contents(path, None)
    contents.refuse_skipped("")
    lines = [str(path), *_columns(_entries(contents)), ""]
    try:
        attention = Attention(contents, Request(path, None))
    except Problem as problem:
        return "\n".join(lines + _columns(_unsettled(problem), indent=""))
    try:
        layers, heads = attention.layers, attention.heads
        attention.read(layers[0] if layers else None, heads[0] if heads else None, 0)
    except Problem as problem:
        report.warn(problem.diagnostic.message, hint=problem.diagnostic.hint)
    return "\n".join(lines + _columns(_reading(attention) + _tokens(attention, contents), indent=""))


def _entries(contents: Contents) -> list[tuple[str, str]]:
    rows = []
    for name in top_names(contents):
        stack = contents.stacks.get(name)
        if steps := contents.steps.get(name):
            first, last = (list(step.members[0].shape) for step in (steps[0], steps[-1]))
            rows.append(
                (name, f"{len(steps)} steps of {len(steps[0].members)} tensors, from {first} to {last}")
            )
        elif stack and name not in contents.arrays:
            shapes = dict.fromkeys(f"{list(member.shape)} {member.dtype}" for member in stack.members)
            span = f"{short(stack.names[0])} to {short(stack.names[-1])}"
            rows.append((name, f"{len(stack.names)} tensors ({span}) of {' or '.join(shapes)}"))
        else:
            rows.append((name, f"{list(contents.arrays[name].shape)} {contents.arrays[name].dtype}"))
    for name, lists in contents.tokens.items():
        shape = [len(lists)] * (len(lists) > 1) + [max(map(len, lists))]
        rows.append((name, f"{shape} text"))
    rows += [(name, f'"{short(text)}"') for name, text in contents.texts.items()]
    rows += [(name, f"not read: {entry.reason}") for name, entry in contents.skipped.items()]
    more = [("...", f"and {len(rows) - _MOST_ENTRIES:,} more")] if len(rows) > _MOST_ENTRIES else []
    return [(short(name) or "(no name)", text) for name, text in rows[:_MOST_ENTRIES]] + more


def _reading(attention: Attention) -> list[tuple[str, str]]:
    rows = [("array", short(attention.array_name))] if attention.array_name else []
    rows.append(("axes", ", ".join(filter(None, attention.axes))))
    rows += [("layers", ranges(attention.layers))] if attention.layers else []
    rows += [("batch", str(attention.n_batches))] if "batch" in attention.axes else []
    rows += [("heads", ranges(attention.heads))] if attention.heads else []
    rows.append(("matrix", "{} queries by {} keys".format(*attention.shape)))
    rows += [("" if i else "assumed", text) for i, text in enumerate(attention.assumed)]
    if any(text.startswith("the axes") for text in attention.assumed):
        rows.append(("hint", "if the axes are others, give `data: {file: ..., axes: [...]}`"))
    return rows


def _tokens(attention: Attention, contents: Contents) -> list[tuple[str, str]]:
    try:
        queries, keys = attention.tokens(0)
    except Problem as problem:
        return _unsettled(problem)
    rows = []
    for side, tokens in ({"tokens": keys} if queries == keys else {"queries": queries, "keys": keys}).items():
        if tokens:
            shown = (f'"{short(json.dumps(t, ensure_ascii=False)[1:-1])}"' for t in tokens[:_MOST_TOKENS])
            rows.append((side, " ".join(shown) + " ..." * (len(tokens) > _MOST_TOKENS)))
        elif contents.tokens.keys() - {"axes"}:
            rows.append((side, f"not plain; give `{side}: {{array: NAME}}`, a list or a file"))
        else:
            rows.append((side, f"none in the file; give `{side}` as a list or a file"))
    return rows


def _unsettled(problem: Problem) -> list[tuple[str, str]]:
    found = problem.diagnostic
    return [("not plain", found.message), *([("hint", found.hint)] if found.hint else [])]


def _columns(rows: list[tuple[str, str]], indent: str = "  ") -> list[str]:
    width = max((len(name) for name, _ in rows), default=0)
    return [f"{indent}{name:<{width}}  {text}" for name, text in rows]
