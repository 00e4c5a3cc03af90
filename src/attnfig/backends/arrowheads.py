"""Puts every arrowhead at the end of a straight line, the only place where all dialects draw it alike."""

from __future__ import annotations

import math
from itertools import pairwise

from attnfig.scene import Path, Point, Scene, Style
from attnfig.scene.primitives import Curve

_STEPS = 200


def head_length(style: Style, scene: Scene) -> float:
    """TikZ's stealth is so long, and the other formats copy it."""
    return 8 * (0.28 + 0.3 * scene.stroke_pt(style)) / scene.unit


def with_straight_tips(path: Path, length: float) -> list[Path]:
    """The path, cut short where it needs to be, and a straight arrow in place of each end that is cut."""
    cut_end = path.arrow and not path.is_wire
    if not (cut_end or path.back_arrow):
        return [path]
    curves, arrows = path.curves, []
    arrow = Path((), path.style, arrow=True, opacity=path.opacity)
    if path.back_arrow:
        curves[0], stub = _cut(curves[0], length)
        arrows.append(arrow._replace(points=stub, end=path.start))
    if cut_end:
        rest, stub = _cut(curves[-1][::-1], length)
        curves[-1] = rest[::-1]
        arrows.append(arrow._replace(points=stub, end=path.end))
    points = (curves[0][0], *(curve[-1] for curve in curves))
    controls = tuple(curve[1:-1] for curve in curves) if path.controls else ()
    return [path._replace(points=points, controls=controls, arrow=path.arrow and not cut_end), *arrows]


def _cut(curve: Curve, length: float) -> tuple[Curve, tuple[Point, Point]]:
    """The curve without so much of its start, but at least half of it, and a line from there to the start."""
    for step in range(1, _STEPS // 2 + 1):
        rest = _after(curve, step / _STEPS)
        if (gap := math.dist(curve[0], rest[0])) >= length:
            break
    return rest, (curve[0].towards(rest[0], max(gap, length)), curve[0])


def _after(curve: Curve, t: float) -> Curve:
    """The part from `t` to 1, by de Casteljau's algorithm."""
    if len(curve) == 1:
        return curve
    between = tuple(a.towards(b, t * math.dist(a, b)) for a, b in pairwise(curve))
    return (*_after(between, t), curve[-1])
