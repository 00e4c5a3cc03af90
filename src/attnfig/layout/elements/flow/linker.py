"""The wires from one item of a stack to the next: straight, fanned, staggered, or into a circle's sides."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import compress

from attnfig.layout.context import Context
from attnfig.layout.elements import nodes
from attnfig.layout.elements.flow.segment import Axes, Port, Segment, middle
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Path, Shape
from attnfig.scene.geometry import EPSILON

_TURN = 9.0
"""From the end of an item to where wires run across."""
_STAGGER = 7.0


class Linker:
    def __init__(self, context: Context, axes: Axes, extra_gap: float = 0) -> None:
        self.context, self.axes = context, axes
        self.gap = extra_gap + (context.h_gap(17, 9) if axes.horizontal else context.v_gap(12, 8))
        self._turn = _TURN if axes.horizontal else context.v_gap(7, 4.5)
        self._hug = extra_gap + (4 if axes.horizontal else context.v_gap(3.5, 2.5))
        self._n_nets = 0

    def net(self) -> str:
        self._n_nets += 1
        return f"link {self._n_nets}"

    def path(self, net: str, *stops: Port, tip: bool = True, paint: str | None = None) -> Path:
        points = (self.axes.point(stop.u, stop.v) for stop in stops)
        return arrow(points, self.context.theme.wire(paint), net, stops[0].id, stops[-1].id, tip)

    def attach(self, stack: Segment, segment: Segment) -> tuple[float, float]:
        """As `append`, but so close that the two read as one, where a single wire joins them."""
        ports = *stack.outlets, *segment.inlets
        if (
            len(ports) != 2
            or not all(port.is_wired and port.half_width for port in ports)
            or segment.before > 0
        ):
            return self.append(stack, segment)
        source, target = ports
        du, dv = source.u - target.u, stack.end - segment.start + self._hug
        (target,), stack.outlets = stack.put(segment, du, dv)
        stack.after = segment.after
        stack.draw([self.path(self.net(), source, target, tip=target.v - source.v > 8)])
        return du, dv

    def append(self, stack: Segment, segment: Segment, gap: float | None = None) -> tuple[float, float]:
        """Puts the segment after the stack so far, on the axis of its outlets. Returns its shift."""
        du = middle(stack.outlets) - middle(segment.inlets)
        ends = [[port.is_wired for port in ports] for ports in (stack.outlets, segment.inlets)]
        if len(ends[0]) == len(ends[1]):
            ends = [[a and b for a, b in zip(*ends, strict=True)]] * 2
        sources, inlets = (
            [*compress(ports, wired)]
            for ports, wired in zip((stack.outlets, segment.inlets), ends, strict=True)
        )
        if not (sources and inlets):
            dv = stack.end - segment.start + (max(6, self.gap - 5 + segment.before) if gap is None else gap)
            stack.outlets, stack.after = stack.put(segment, du, dv)[1], segment.after
            return du, dv
        level = stack.end + max(
            4.5 if self.axes.horizontal else self.context.v_gap(6.5, 4.5), self._turn + stack.after
        )
        pairs = list(zip(sources, inlets, strict=False)) if len(sources) == len(inlets) else []
        jogs = [
            (source, target.u + du) for source, target in pairs if abs(source.u - target.u - du) > EPSILON
        ]
        many_to_many = not pairs and min(len(sources), len(inlets)) > 1
        circle = (
            segment.circle if segment.circle and _can_flank(sources, segment.circle.moved(du, 0)) else None
        )
        if circle or (pairs and not jogs):
            # A mere joint takes no arrowhead.
            shortest = self.context.h_gap(7, 6) if self.axes.horizontal else 7
            least = shortest if inlets[0].id else min(6, self._turn - 1)
            start = stack.end + max(least, self.gap + stack.after + segment.before)
        else:
            n_levels = 2 if many_to_many else max(1, len(jogs))
            start = level + _STAGGER * (n_levels - 1) + max(6, max(8, self.gap - 2) + segment.before)
        if gap is not None:
            # Wires that turn need their room all the same.
            start = max(stack.end + max(gap, 5), start if not (circle or (pairs and not jogs)) else -math.inf)
        dv = start - segment.start
        targets, stack.outlets = [port.moved(du, dv) for port in inlets], stack.put(segment, du, dv)[1]
        stack.after = segment.after
        if circle:
            stack.draw(self._into_sides(sources, targets[0], circle.moved(du, dv)))
        elif pairs:
            stack.draw(self._pairwise(sources, targets, level))
        elif many_to_many:
            trunk = Port(middle(sources), level + _STAGGER / 2)
            stack.draw([*self.bus(sources, [trunk], level), *self.bus([trunk], targets, level + _STAGGER)])
        else:
            stack.draw(self.bus(sources, targets, level))
        return du, dv

    def _pairwise(self, sources: list[Port], targets: list[Port], level: float) -> Iterator[Path]:
        """Wires that move the same way turn one after another, the leading one first, so none cross."""
        shifts = [target.u - source.u for source, target in zip(sources, targets, strict=True)]
        for i, (source, target) in enumerate(zip(sources, targets, strict=True)):
            leading = (
                [s > EPSILON for s in shifts[i + 1 :]]
                if shifts[i] > 0
                else [s < -EPSILON for s in shifts[:i]]
            )
            v = level + _STAGGER * sum(leading)
            turns = (Port(source.u, v), Port(target.u, v)) if abs(shifts[i]) > EPSILON else ()
            # Its color would stop at a joint, from which the wire goes on in black.
            yield self.path(self.net(), source, *turns, target, paint=source.paint if target.id else None)

    def _into_sides(self, sources: list[Port], inlet: Port, circle: Port) -> Iterator[Path]:
        for source in sources:
            if abs(source.u - circle.u) < EPSILON:
                yield self.path(self.net(), source, inlet)
            else:
                rim = circle.moved(circle.half_width * (1 if source.u > circle.u else -1), 0)
                yield self.path(self.net(), source, Port(source.u, circle.v), rim)

    def bus(self, sources: list[Port], targets: list[Port], level: float) -> Iterator[Path | Shape]:
        """One tree from all the sources to all the targets, in which no stretch is drawn twice."""
        net = self.net()
        columns: dict[float, list[Port]] = {}
        for port in sources + targets:
            columns.setdefault(next((u for u in columns if abs(u - port.u) < EPSILON), port.u), []).append(
                port
            )
        outermost = min(columns), max(columns)
        for u, ports in columns.items():
            if len(ports) == 2:
                yield self.path(net, *ports)
                if u not in outermost:
                    # Without a dot, a four-way joint would read as a crossing.
                    yield nodes.joint(self.context, self.axes.point(u, level))
            elif u not in outermost:
                joint = Port(u, level)
                yield (
                    self.path(net, ports[0], joint)
                    if ports[0] in sources
                    else self.path(net, joint, ports[0])
                )
        if len(columns) == 1:
            return
        first, last = ([Port(u, level), *columns[u][: 2 - len(columns[u])]] for u in outermost)
        if first[-1] in targets and last[-1] in targets:
            fork = Port(sources[0].u, level)
            yield from (self.path(net, fork, *first), self.path(net, fork, *last))
        else:
            # It starts at a source if it has one, since `reveal` follows wires from their starts.
            backwards = first[-1] in targets or (len(first) == 1 and last[-1] in sources)
            first, last = (last, first) if backwards else (first, last)
            yield self.path(net, *reversed(first), *last, tip=last[-1] in targets)


def _can_flank(sources: list[Port], circle: Port) -> bool:
    """Whether each side of the circle has a wire with room to turn, and its middle at most one."""
    if len(sources) not in (2, 3) or any(abs(source.u - circle.u) > EPSILON for source in sources[1:-1]):
        return False
    return min(circle.u - sources[0].u, sources[-1].u - circle.u) > circle.half_width + 9
