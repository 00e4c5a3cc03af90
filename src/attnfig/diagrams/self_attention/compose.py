"""Draws self-attention as a table: a row for each input, and a column for each step.

Along a row the input, as a key, is scored against the query, and the weight scales its value, which
comes along a lane below. The focus's row runs straight on through the sum to the output.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from attnfig.diagrams.self_attention.resolve import Content, Input
from attnfig.layout.context import Context
from attnfig.layout.elements import nodes
from attnfig.layout.elements.nodes import Node
from attnfig.layout.frame import Frame
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Item, Point, Shape, Style
from attnfig.scene.geometry import OUTWARD

_FAINTEST = 0.22
"""The opacity of a weight of 0: a wire must still be seen."""
_QUERY_RISE = 11.0
_DOTS = 9.0
_STEPS = ("token", "input", "score", "weight", "value", "product")


class SelfAttentionElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        context.prepare(label for row in self.content.rows if row for label in row.labels.values())
        return _Columns(self.content, context).drawn()


class _Columns:
    def __init__(self, resolved: Content, context: Context) -> None:
        self.context, self.theme = context, context.theme
        self.rows, self.focus, self.full_weight, self.remarks = resolved
        self.inputs = [row for row in self.rows if row]
        self.nodes = {row.name: self._nodes(row) for row in self.inputs}
        columns = {step: [row[step] for row in self.nodes.values() if step in row] for step in _STEPS}
        self.widths = {step: max((node.width for node in columns[step]), default=0) for step in _STEPS}
        self.heights = {step: max((node.height for node in columns[step]), default=0) for step in _STEPS}
        self.captions = {
            role: context.paragraph(self.inputs[0].labels[f"{role}_wire"], size=context.small)
            for role in ("query", "key", "value", "weight")
        }
        narrow, wide = sorted((self.widths["weight"], self.widths["value"]))
        if wide < 1.5 * narrow:
            self.widths["weight"] = self.widths["value"] = wide
        self.total = nodes.operator(context, "sum", self.focus.labels["sum"])
        self.output = nodes.text(context, "output", self.focus.labels["output"], maths=True)
        self.xs = self._columns()
        self.rise = self.heights["score"] / 2 + _QUERY_RISE
        self.row_gap = context.v_gap(10, 5)
        self.drop = max(
            self.heights["score"] / 2 + max(11, self.captions["value"].height + 4),
            (self.heights["weight"] + self.heights["value"]) / 2 + 5,
            self.heights["product"] / 2 + 12,
        )
        self.ys = self._levels()

    def _nodes(self, row: Input) -> dict[str, Node]:
        context, labels = self.context, row.labels
        paint = "query" if row is self.focus else None
        found = {
            "input": nodes.text(context, f"input-{row.name}", labels["input"], paint, maths=True),
            "score": nodes.block(context, f"score-{row.name}", labels["score"], "block", maths=True),
            "weight": nodes.block(context, f"weight-{row.name}", labels["weight"], "weight", maths=True),
            "value": nodes.block(context, f"value-{row.name}", labels["value"], "value", maths=True),
            "product": nodes.operator(context, f"product-{row.name}", labels.get("product", "multiply")),
        }
        if found["weight"].paint == "weight":
            found["weight"] = found["weight"]._replace(paint="attention")
        if "token" in labels:
            found["token"] = nodes.text(context, f"token-{row.name}", labels["token"], paint, maths=True)
        return found

    def _columns(self) -> dict[str, float]:
        """The middle of each column, and the two places where an input's wire branches."""
        h_gap, widths, captions = self.context.h_gap, self.widths, self.captions
        gap = h_gap(20, 8)
        under_score = captions["value"].width - widths["score"] - gap + 12
        lead = max(h_gap(24, 12), captions["key"].width + 10, under_score)
        columns = (
            ("token", widths["token"], 0),
            ("input", widths["input"], h_gap(3, 0) if widths["token"] else 0),
            ("query", 0, h_gap(11, 6)),
            ("fork", 0, h_gap(11, 7)),
            ("score", widths["score"], max(lead, captions["query"].width - widths["score"] / 2)),
            ("weight", max(widths["weight"], widths["value"]), max(gap, captions["weight"].width + 8)),
            ("product", widths["product"], gap),
            ("sum", self.total.width, gap),
            ("output", self.output.width, h_gap(16, 8)),
        )
        xs, edge = {}, 0.0
        for name, width, before in columns:
            xs[name], edge = edge + before + width / 2, edge + before + width
        return xs | {"value": xs["weight"]}

    def _levels(self) -> list[float]:
        """The main line of each row. An ellipsis lies halfway between its neighbours."""
        half = max(self.heights[step] for step in ("token", "input", "weight", "product")) / 2
        pitch = max(
            self.drop + self.row_gap + self.rise,
            self.drop + self.heights["value"] / 2 + self.row_gap + self.heights["weight"] / 2,
            self.drop + self.row_gap + half,
            2 * half + self.row_gap,
            self.total.height / 2 + 12,
        )
        ys: list[float] = []
        for before, row in zip([None, *self.rows], self.rows, strict=False):
            step = pitch if before and row else (max(pitch, 2 * half + 2 * _DOTS) + _DOTS) / 2
            ys.append(ys[-1] + step if ys else 0)
        return ys

    def drawn(self) -> Frame:
        placed = [(row, y) for row, y in zip(self.rows, self.ys, strict=True) if row]
        boxes = {row.name: self._boxes(row, y) for row, y in placed}
        y = next(y for row, y in placed if row is self.focus)
        total, output = (node.box_at(Point(self.xs[node.id], y)) for node in (self.total, self.output))
        frames = [Frame([*self._row(row, boxes[row.name])], comment=f"Input {row.name}") for row, _ in placed]
        frames.append(Frame([*self._query(boxes)], comment="The query goes to every score"))
        frames.append(Frame([*self._sum(boxes, total, output)], comment="The weighted sum"))
        step = "token" if self.widths["token"] and not self.widths["input"] else "input"
        for number, level in enumerate(self.ys):
            if self.rows[number] is None:
                near = next(row for row in (*self.rows[:number][::-1], *self.inputs) if row)
                dots = nodes.ellipsis(self.context, Point(self.xs[step], level), OUTWARD["bottom"])
                frames.append(Frame(dots, comment="Inputs that are left out", after=[f"{step}-{near.name}"]))
        inputs = ("tokens", "inputs") if "token" in self.focus.labels else ("inputs",)
        order = (inputs, ("scores",), ("weights",), ("values",), ("products",), ("sum", "output"))
        guides = [SmallPrint(self.remarks)]
        return Frame(frames, horizontal=True, guides=guides, order=order)

    def _boxes(self, row: Input, y: float) -> dict[str, Box]:
        """The parts of a column are all one size, but for the words, which end flush."""
        boxes = {}
        for step in self.nodes[row.name]:
            center = Point(self.xs[step], y + self.drop if step == "value" else y)
            boxes[step] = Box.at(center, self.widths[step], self.heights[step])
        if token := self.nodes[row.name].get("token"):
            boxes["token"] = boxes["token"]._replace(left=boxes["token"].right - token.width)
        return boxes

    def _row(self, row: Input, box: dict[str, Box]) -> Iterator[Item]:
        parts, wire = self.nodes[row.name], self.theme.wire
        id = {step: node.id for step, node in parts.items()}
        strength = 1 if row.weight is None else row.weight / self.full_weight
        for step, node in parts.items():
            frame = node.drawn(box[step])
            if step == "weight" and isinstance(shape := frame.items[0], Shape):
                frame = replace(frame, items=[shape._replace(fill_opacity=round(strength, 2))])
            yield Frame([frame], f"{step}s")
        start = box["input"].anchor("right")
        fork = Point(self.xs["fork"], start.y)
        corner, lane = fork.moved(0, self.drop), box["value"].anchor("left")
        product = box["product"].anchor("bottom")
        yield arrow((start, fork), wire(), id["input"], id["input"])
        yield arrow((fork, box["score"].anchor("left")), wire("key"), id["input"], end=id["score"])
        yield arrow((fork, corner, lane), wire("value"), id["input"], end=id["value"])
        yield nodes.joint(self.context, fork)
        for a, b in (("score", "weight"), ("weight", "product")):
            ends = box[a].anchor("right"), box[b].anchor("left")
            style, opacity = self._carrying([row], "weight") if a == "weight" else (wire(), 1.0)
            yield arrow(ends, style, id[a], id[a], id[b], opacity=opacity)
        stops = box["value"].anchor("right"), Point(product.x, lane.y), product
        yield arrow(stops, wire("value"), id["value"], id["value"], id["product"])
        if row is self.inputs[0]:
            for role, at in (("query", fork.moved(0, -self.rise)), ("key", fork), ("value", corner)):
                if (caption := self.captions[role]).lines:
                    above = at.moved(5, -caption.height / 2 - 1.2)
                    yield Frame([caption.at(above, self.theme.edge(role), "left")], pin=at.moved(6, 0))
            if (caption := self.captions["weight"]).lines:
                run = Box.through(box["score"].anchor("right"), box["weight"].anchor("left"))
                yield Frame([caption.beside(run, OUTWARD["top"], 2, self.theme.ink)], pin=run.center)

    def _carrying(self, rows: Sequence[Input], paint: str) -> tuple[Style, float]:
        """The style and the opacity of a wire that carries the weights of these inputs together."""
        style = self.theme.wire(paint)
        if rows[0].weight is None:
            return style, 1
        strength = min(1, sum(row.weight or 0 for row in rows) / self.full_weight)
        style = self.theme.weighted(style, strength, self.context.h_gap(3, 1.2))
        return style, round(_FAINTEST + (1 - _FAINTEST) * math.sqrt(strength), 2)

    def _query(self, boxes: dict[str, dict[str, Box]]) -> Iterator[Item]:
        """One tree, from a joint on the focus's wire into the top of each score."""
        x = self.xs["query"]
        root = Point(x, boxes[self.focus.name]["input"].center.y)
        # The wires that it only crosses are broken, so that no crossing is read as a joint.
        for row in self.inputs[:-1]:
            if row is not self.focus:
                gap = Box.at(Point(x, boxes[row.name]["input"].center.y), 4.5, 2)
                yield Shape(None, gap, Style("gap", self.theme.background), body="joint")
        yield nodes.joint(self.context, root, "query")
        for row in self.inputs:
            top = boxes[row.name]["score"].anchor("top")
            branch = Point(x, top.y - _QUERY_RISE)
            outermost = row is self.inputs[0] or (row is self.inputs[-1] and row is not self.focus)
            stops = (*([root] if outermost else []), branch, Point(top.x, branch.y), top)
            yield arrow(stops, self.theme.wire("query"), "query", end=self.nodes[row.name]["score"].id)
            if not outermost:
                yield nodes.joint(self.context, branch, "query")

    def _sum(self, boxes: dict[str, dict[str, Box]], total: Box, output: Box) -> Iterator[Item]:
        """The products above the sum share one wire into its top, and those below one into its bottom.

        That wire widens with each weighted value that joins it.
        """
        yield from (self.total.drawn(total), self.output.drawn(output))
        middle = self.inputs.index(self.focus)
        starts = {name: own["product"].anchor("right") for name, own in boxes.items()}
        corners = {name: Point(total.center.x, start.y) for name, start in starts.items()}

        def wire(rows: Sequence[Input], stops: Sequence[Point], is_first: bool, is_last: bool) -> Item:
            style, opacity = self._carrying(rows, "value")
            id = self.nodes[rows[-1].name]["product"].id
            net = id if rows[-1] is self.focus else "products"
            return arrow(
                stops, style, net, id if is_first else None, "sum" if is_last else None, opacity=opacity
            )

        yield wire([self.focus], (starts[self.focus.name], total.anchor("left")), True, True)
        for rows, end in (
            (self.inputs[:middle], total.anchor("top")),
            (self.inputs[:middle:-1], total.anchor("bottom")),
        ):
            stops = [*(corners[row.name] for row in rows), end]
            for n, row in enumerate(rows):
                run = stops[n : n + 2]
                yield wire(rows[: n + 1], run if n else [starts[row.name], *run], not n, row is rows[-1])
                if n:
                    yield wire([row], (starts[row.name], run[0]), True, False)
            yield from (nodes.joint(self.context, corner, "value") for corner in stops[1:-1])
        yield arrow((total.anchor("right"), output.anchor("left")), self.theme.wire(), "sum", "sum", "output")
