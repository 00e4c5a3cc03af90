"""The waves of an encoding, in a lane for each frequency, so that none hides another."""

from __future__ import annotations

import math

import numpy as np

from attnfig.compute.encoding import wave
from attnfig.diagrams.positional_encoding.resolve import Content
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import AXES, number_step, ticks, titled
from attnfig.layout.elements.cells import outline
from attnfig.layout.elements.nodes import PLAIN, painted
from attnfig.layout.elements.tokens import LABEL_GAP, TokenRow, thinned
from attnfig.layout.frame import Frame, edges
from attnfig.scene import Box, Item, Leaf, Path, Point, Shape, Strokes, Style
from attnfig.text.label import literal

_GAP, _HEADROOM = 7.0, 4.0
_SAMPLE = 13.0
_MOST_DOTTED = 24


def curve_id(dimension: int) -> str:
    return f"curve-{dimension}"


def curves(content: Content, width: float, top: float, context: Context) -> tuple[list[Frame], Box]:
    """The frames, and the box round all lanes."""
    height = min(max(34, width / 9, 130 / len(content.lanes) if content.scale is None else 0), 70)
    groups: list[Frame] = []
    frames: list[Item] = []
    values: list[Item] = []
    feet = _position_feet(content, width, context)
    for number, lane in enumerate(content.lanes):
        lane_top = top + number * (height + _GAP)
        box = Box(0, lane_top, width, lane_top + height)
        guides = [(Point(x, box.top), Point(x, box.bottom)) for x in feet.values()]
        guides.append((box.anchor("left"), box.anchor("right")))
        frames += Strokes(tuple(guides), context.theme.rule(), 0.3), outline(box, context)
        levels = {name: Point(0, _y(value, box)) for name, value in (("1", 1), ("0", 0), ("−1", -1))}
        values += ticks(levels, "left", context)
        for place, dimension in enumerate(lane.dimensions):
            id, style = curve_id(dimension), _style(dimension, number, context)
            key_at = box.anchor("right", (place - (len(lane.dimensions) - 1) / 2) * 1.3 * context.small)
            # One of the two shapes of a lane is solid, so that leaders go round it.
            parts = (
                Shape(id, box, PLAIN, body="frame" if place else "solid"),
                *_curve(content, dimension, lane.n_cycles, box, style),
                *_key(dimension, key_at, style, context),
            )
            groups.append(Frame(parts, id, f"Dimension {dimension}", paint=context.paint_of(id, None)))
    whole = Box(0, top, width, box.bottom)
    return [
        Frame(frames, AXES, "Lanes"),
        Frame(groups, "curves"),
        titled("value", values, whole, "left", context),
        titled("position", _position_labels(content, feet, whole, context), whole, "bottom", context),
    ], whole


def _x(position: float, length: int, width: float) -> float:
    return (position + 0.5) / length * width


def _y(value: float, lane: Box) -> float:
    return lane.center.y - value * (lane.height / 2 - _HEADROOM)


def _position_feet(content: Content, width: float, context: Context) -> dict[int, float]:
    length = len(content.labels)
    if content.spec.tokens:
        shown = list(thinned(content.labels, width / length, context))
    else:
        shown = list(range(0, length, number_step(range(length), width / length, True, context)))
    return {position: _x(position, length, width) for position in shown}


def _position_labels(content: Content, feet: dict[int, float], box: Box, context: Context) -> list[Item]:
    """Tokens are turned if they do not fit side by side."""
    if not content.spec.tokens:
        return ticks({str(n): Point(x, box.bottom) for n, x in feet.items()}, "bottom", context)
    pitch = box.width / len(content.labels)
    shown = thinned(content.labels, pitch, context)
    turned = shown if any(paragraph.width + 2 > pitch for paragraph in shown.values()) else ()
    row = TokenRow("positions", shown, edges(0, box.width, len(content.labels)), "bottom", turned, lift=0.5)
    return [row.drawn(box.bottom + LABEL_GAP, context)]


def lane_style(number: int, context: Context) -> Style:
    """Dashes are kept for the cosines."""
    style = context.theme.series(number)
    return style._replace(width=0.75 * style.width, dash=None)


def _style(dimension: int, lane: int, context: Context) -> Style:
    style = painted(lane_style(lane, context), curve_id(dimension), context)
    return style._replace(name=f"dashed-{style.name}", dash="dashed") if dimension % 2 else style


def _curve(content: Content, dimension: int, n_cycles: float, lane: Box, style: Style) -> list[Leaf]:
    """Sampled between the positions too. It is one path, since dashes would start anew on each piece."""
    spec, length = content.spec, len(content.labels)

    def points(positions: list[float]) -> tuple[Point, ...]:
        values = wave(positions, dimension, spec.d_model, spec.base).tolist()
        pairs = zip(positions, values, strict=True)
        return tuple(Point(_x(position, length, lane.width), _y(value, lane)) for position, value in pairs)

    n_samples = math.ceil(min(max(48 * n_cycles, 24), max(16 * n_cycles, 480)))
    path = Path(points(np.linspace(0, length - 1, n_samples).tolist()), style)
    dot = Style(f"{style.name}-dot", style.stroke)
    dotted = points([*range(length)]) if length <= _MOST_DOTTED else ()
    return [path, *(Shape(None, Box.at(at, 3.2, 3.2), dot, outline="circle", body="trim") for at in dotted)]


def _key(dimension: int, at: Point, style: Style, context: Context) -> list[Leaf]:
    """Beside the lane, where the eye need not search for it."""
    id, start, end = curve_id(dimension), at.moved(5, 0), at.moved(5 + _SAMPLE, 0)
    label = context.label_of(id, literal(f"dim. {dimension}, {'cos' if dimension % 2 else 'sin'}"))
    paragraph = context.paragraph(label, size=context.small)
    if not paragraph.lines:
        return []
    return [Path((start, end), style), paragraph.at(end.moved(3, 0), context.theme.ink, "left")]
