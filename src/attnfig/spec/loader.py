"""Builds marked data from YAML's events, within limits, and reports the slips that YAML lets pass."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from attnfig.errors import Mark, Problem, Report, Source, Stopped
from attnfig.spec import yaml_mistakes
from attnfig.spec.nodes import Mapping, Scalar, Sequence, in_quotes, is_unquoted, mark_of

MAX_NODES = 500_000
_MOST_REPAIRS = 20


class _Anchored(NamedTuple):
    value: Any
    n_nodes: int
    depth: int


def load(source: Source, report: Report) -> Any:
    """The one document in the source. Slips are reported and mended, so that later errors show too."""
    lines = list(source.lines)
    for _ in range(_MOST_REPAIRS):
        try:
            return _Loader(source, "\n".join(lines), report).document()
        except yaml.YAMLError as error:
            problem, repair = yaml_mistakes.explain(error, source, lines)
            if repair is None:
                break
            report.add(problem.diagnostic)
            lines[repair.line - 1] = repair.text
    raise problem


class _Loader:
    def __init__(self, source: Source, text: str, report: Report) -> None:
        self.source, self.report = source, report
        self.events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self.anchors: dict[str, _Anchored] = {}
        self.n_nodes = self.deepest = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.node(event, 1, False)
                if found is not None and value is not None:
                    raise Problem("a second document starts here", mark_of(value), "give each figure a file")
                found = found if value is None else value
        return found

    def mark(self, place: Any) -> Mark:
        return Mark(self.source, place.line + 1, place.column + 1)

    def node(self, event: Any, depth: int, in_brackets: bool) -> Any:
        mark = self.mark(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                hint = "define it with & before it is used; if this is a label, put it in single quotes"
                raise Problem(f'there is no anchor "{event.anchor}"', mark, hint)
            anchored = self.anchors[event.anchor]
            self.count(anchored.n_nodes, depth + anchored.depth, mark)
            return anchored.value
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self.report.error(
                "YAML tags are not allowed", mark, "if this is a label, put it in single quotes"
            )
        n_before, deepest_before, self.deepest = self.n_nodes, self.deepest, 0
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self.count(1, depth - 1, mark)
            value = self.scalar(event, mark, in_brackets)
        else:
            self.count(1, depth, mark)
            collect = self.sequence if isinstance(event, yaml.SequenceStartEvent) else self.mapping
            value = collect(depth + 1, bool(event.flow_style))
            value.mark = mark
            if (
                event.flow_style
                and isinstance(value, Sequence)
                and (commas := yaml_mistakes.other_commas(value))
            ):
                self.report.add(commas)
        if event.anchor:
            self.anchors[event.anchor] = _Anchored(value, self.n_nodes - n_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def count(self, n_nodes: int, depth: int, mark: Mark) -> None:
        self.n_nodes += n_nodes
        self.deepest = max(self.deepest, depth)
        if depth > yaml_mistakes.MAX_DEPTH:
            raise yaml_mistakes.too_deep(mark)
        if self.n_nodes > MAX_NODES:
            raise Problem(f"the spec is over the limit of {MAX_NODES:,} nodes, with aliases expanded", mark)

    def scalar(self, event: Any, mark: Mark, in_brackets: bool) -> Scalar | None:
        end = self.mark(event.end_mark)
        text = event.value
        if not event.style:
            if comment := yaml_mistakes.swallowed_by_comment(text, end):
                self.report.add(comment)
            if not text:
                return None
            text, mark = yaml_mistakes.without_odd_spaces(text, mark, in_brackets)
            if curly := yaml_mistakes.curly_quotes(text, mark):
                self.report.add(curly)
        elif event.style == '"' and (escape := yaml_mistakes.escape_in_maths(text, mark, end)):
            self.report.add(escape)
            text = re.sub(r"[^\w ]", "", text)
        scalar = Scalar.at(text, mark, quoted=bool(event.style))
        scalar.in_brackets = in_brackets
        return scalar

    def sequence(self, depth: int, in_brackets: bool) -> Sequence:
        items = Sequence()
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.append(self.node(event, depth, in_brackets))
        items.end = self.mark(event.end_mark)
        return items

    def mapping(self, depth: int, in_brackets: bool) -> Mapping:
        entries = Mapping()
        inherited: list[Any] = []
        last: Scalar | None = None
        split: dict[Scalar, None] = {}
        places: dict[str, Mark | None] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key = self.node(event, depth, in_brackets)
            value = self.node(next(self.events), depth, in_brackets)
            if key is None and value is None:
                self.report.error(
                    "YAML reads a lone ? or : as part of a mapping",
                    self.mark(event.start_mark),
                    "put it in quotes, as in '?'",
                )
                raise Stopped
            if not isinstance(key, Scalar):
                hint = "if this is a label, put it in single quotes"
                self.report.error("a key must be a name", self.mark(event.start_mark), hint)
            elif is_unquoted(key, "<<"):
                inherited += value if isinstance(value, Sequence) else [value]
            elif in_brackets and value is None and last and yaml_mistakes.continues_label(entries[last], key):
                entries[last] = yaml_mistakes.rejoined(entries[last], key)
                split[last] = None
            elif key in entries:
                first = places[key]
                where = f" on line {first.line}" if first else ""
                self.report.error(f'"{key}" is already set{where}', key.mark, "keep one of the two")
            else:
                yaml_mistakes.refuse_dash(key)
                entries[key], places[key], last = value, key.mark, key
        entries.end = self.mark(event.end_mark)
        for key in split:
            hint = f"put it in quotes: {key}: {in_quotes(entries[key])}"
            self.report.error("inside {...} a comma ends the label", entries[key].mark, hint)
        for base in inherited:
            if not isinstance(base, Mapping):
                raise Problem("<< takes a mapping, or a list of them", mark_of(base) or entries.end)
            entries.update({key: value for key, value in base.items() if key not in entries})
        return entries
