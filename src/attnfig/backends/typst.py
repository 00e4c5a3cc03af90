"""The two Typst dialects: on CeTZ, and with no package."""

from __future__ import annotations

import base64
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import ClassVar

from attnfig.backends.blocks import Blocks, Statement
from attnfig.backends.dialect import Dialect, ScopedDialect, Size, number, offset, size_of
from attnfig.backends.grids import hex_rows
from attnfig.backends.scopes import has_area
from attnfig.backends.templating import render
from attnfig.backends.typst_math.prelude import HELPERS
from attnfig.backends.typst_syntax import array, string, version_check
from attnfig.backends.typst_text import TypstText
from attnfig.backends.wiring import Anchor, Place, Stop, is_attached, pin, snapped
from attnfig.scene import EM, Box, Color, Grid, Path, Picture, Point, Scene, Shape, Strokes, Style, Text
from attnfig.scene.primitives import Curve
from attnfig.text.measure import Fonts

_TEXT_SIZE = "10 * tenth"
_BASELINE = 3
"""How far below its center a CeTZ node sets its own text."""
_UNSEEN = "(fill: none, stroke: none, radius: 0)"
_MATHS_HELPERS = {name: source for name, source in HELPERS.items() if source.startswith("let ")}
"""The others are checks of the version, which stay with the figure that needs them."""


def write_plain(
    scene: Scene, fonts: Fonts, n_frames: int = 0, preamble: str | None = None, is_alone: bool = False
) -> str:
    """`n_frames` is how many of the scene's frames the array `frames` has. The last one is `diagram`.

    A source that `is_alone` goes into no paper, so its maths needs no guard, which is slow to compile.
    """
    dialect = _Plain(scene, fonts)
    nodes = {string(dialect.node_names[id]): dialect.extent(shape) for id, shape in dialect.nodes.items()}
    return dialect.source(n_frames, preamble, nodes=nodes, sizes={}, raw=None, is_alone=is_alone)


def write_cetz(
    scene: Scene, fonts: Fonts, version: str, n_frames: int = 0, preamble: str | None = None
) -> str:
    dialect = _Cetz(scene, fonts)
    sizes = {f"s{n}": _size(size) for size, n in dialect.size_numbers.items()}
    return dialect.source(n_frames, preamble, version=version, sizes=sizes, raw=dialect.raw())


def write_preamble(on_cetz: bool) -> str:
    """Every helper and guard, whatever the figures need, so that all builds write the same file."""
    labels = TypstText()
    labels.has_intricate_maths = True
    functions = (_Cetz if on_cetz else _Plain).functions
    return render(
        "typst/preamble.typ.j2",
        on_cetz=on_cetz,
        needs={*functions, "maths", "intricate", "turned", "round"},
        names=["guarded", *functions, *_MATHS_HELPERS],
        setup=labels.rules(_TEXT_SIZE),
        maths_helpers=_MATHS_HELPERS.values(),
        baseline=_BASELINE,
    )


class _Typst(Dialect):
    functions: ClassVar[Collection[str]]
    """Those that its templates can define."""

    def __init__(self, scene: Scene, fonts: Fonts) -> None:
        super().__init__(scene)
        self.fonts = fonts
        self.labels = TypstText(fonts.generic == "sans")
        self.needs = {"label"}
        """The functions that the statements so far call, and the features that those must have."""

    def source(self, n_frames: int, preamble: str | None, **values: object) -> str:
        scene, labels, statements = self.scene, self.labels, self.statements()
        self.needs |= {"inside" for s in statements if s.macro == "scope" and s.values["origin"]}
        flags = {"maths": labels.has_maths, "intricate": labels.has_intricate_maths}
        maths_helpers = {name: source for name, source in labels.helpers.items() if name in _MATHS_HELPERS}
        return render(
            "typst/figure.typ.j2",
            on_cetz=isinstance(self, _Cetz),
            version_check=version_check(),
            version_checks=[source for name, source in labels.helpers.items() if name not in maths_helpers],
            preamble=preamble,
            names=["guarded", *(name for name in self.functions if name in self.needs), *maths_helpers],
            needs=self.needs | {name for name, is_set in flags.items() if is_set},
            setup=labels.rules(_TEXT_SIZE),
            maths_helpers=maths_helpers.values(),
            baseline=_BASELINE,
            unit=number(scene.unit, 4),
            width=number(scene.width),
            height=number(scene.height),
            ink=self.color(scene.ink),
            fonts=array(map(string, self.fonts.families)),
            colors={name: color.hex for color, name in self.color_names.items()},
            styles={name: self._style_fields(style) for style, name in self.style_names.items()},
            statements=statements,
            last_frame=scene.n_frames,
            n_frames=n_frames,
            **values,
        )

    def call(self, function: str, *arguments: str) -> Statement:
        self.needs.add(function)
        return Statement("call", function=function, arguments=arguments)

    def color(self, color: Color | None) -> str:
        return f"colors.{self.color_names[color]}" if color else "none"

    def style(self, style: Style) -> str:
        return f"styles.{self.style_names[style]}"

    def _style_fields(self, style: Style) -> list[str]:
        stroke = [f"paint: {self.color(style.stroke)}", f"thickness: {number(self.scene.stroke_pt(style))}pt"]
        stroke += [f"dash: {array(self.dash_pt(style))}"] if style.dash else []
        stroke += ['cap: "round"'] if style.dash == "dotted" else []
        drawn = f"({', '.join(stroke)})" if style.stroke else "none"
        return [f"fill: {self.color(style.fill)}", f"stroke: {drawn}", f"radius: {number(style.radius)}"]

    def path(self, path: Path, stops: Sequence[Stop]) -> Statement:
        if not path.is_wire:
            first, *others = path.curves
            return self._curves(path, [first, *(curve[1:] for curve in others)], path.closed)
        places: list[str] = []
        for stop in stops:
            if stop.jog:
                self.needs.add(stop.jog)
                places.append(stop.jog)
            places.append(self.place(stop.place))
        options = [] if path.arrow else ["tip: false"]
        if len(stops) > 2 and path.radius < path.style.radius:
            options.append(f"radius: {number(max(0, path.radius - 0.01))}")
        return self.call("wire", self.style(path.style), *places, *options, *_opacity(path.opacity))

    def text(self, text: Text, node: Shape | None) -> Iterator[Statement]:
        options = [f"side: {text.align}"] if text.align != "center" else []
        options += [f"fill: {self.color(text.color)}"] if text.color != self.scene.ink else []
        options += [f"size: {number(text.size / EM, 3)}"] if text.size != EM else []
        if text.turned:
            self.needs.add("turned")
            options.append("turned: true")
        for row in text.lines:
            if (line := row.line).runs:
                at = self.within(text.origin(row), node)
                yield self.call("label", at, self.labels.line(line), *options, *["weight: 700"] * line.bold)

    def _frame(self, box: Box) -> list[str]:
        return [self.absolute(Point(box.left, box.top)), number(box.width), number(box.height)]

    def grid(self, grid: Grid) -> Statement:
        self.needs.add("shades")
        return Statement("grid", frame=self._frame(grid.box), rows=[" ".join(row) for row in hex_rows(grid)])

    def picture(self, picture: Picture) -> Statement:
        options = ["smooth: true"] * picture.smooth + ['type: "jpeg"'] * (picture.format == "jpeg")
        data = f'"{base64.b64encode(picture.file).decode()}"'
        return self.call("picture", *self._frame(picture.box), *options, data)

    def strokes(self, strokes: Strokes) -> Iterator[Statement]:
        yield self._curves(strokes, strokes.curves)

    def _curves(self, part: Path | Strokes, curves: Iterable[Curve], closed: bool = False) -> Statement:
        x, y = corner = snapped(Point(part.box.left, part.box.top))
        arrays = [array(number(n) for point in curve for n in (point.x - x, point.y - y)) for curve in curves]
        look = self.style(part.style), f"{number(part.opacity * 100)}%"
        return self.call("strokes", self.absolute(corner), *look, *arrays, *["closed: true"] * closed)


class _Plain(_Typst):
    """It has no scopes. A table at the top has the nodes, on which labels and the ends of wires hang."""

    functions = ("at", "label", "node", "wire", "shades", "picture", "strokes")

    def statements(self) -> list[Statement]:
        writer = Blocks(self.all_frames)
        for item, frames, owners in self.entries:
            owner = self.nodes.get(owners[-1]) if owners else None
            if isinstance(item, Text):
                writer.add(self.text(item, owner), frames)
            elif isinstance(item, Path) and item.is_wire:
                writer.add([self.path(item, self._stops(item, owner))], frames)
            else:
                writer.add(self.drawn(item), None if isinstance(item, str) else frames)
        return writer.finished()

    def _stops(self, path: Path, owner: Shape | None) -> list[Stop]:
        if owner and owner.id and not is_attached(path):
            return [Stop(p, Anchor(owner.id).moved(owner.box.center, p)) for p in path.points]
        ids = [path.start, *[None] * (len(path.points) - 2), path.end]
        points = zip(path.points, ids, strict=True)
        return [
            Stop(point, pin(point, self.nodes[id]) if id in self.nodes else point) for point, id in points
        ]

    def absolute(self, point: Point) -> str:
        return f"({number(point.x)}, {number(point.y)})"

    def anchored(self, names: Sequence[str], dx: float, dy: float) -> str:
        self.needs.add("at")
        shifts = [f"d{axis}: {number(d)}" for axis, d in (("x", dx), ("y", dy)) if d]
        return f"at({', '.join([string(names[0]), *shifts])})"

    def extent(self, shape: Shape) -> str:
        return array((self.absolute(shape.box.center), number(shape.box.width), number(shape.box.height)))

    def shape(self, shape: Shape, id: str | None, center: Place) -> Iterator[Statement]:
        which = string(self.node_names[id]) if id in self.nodes else self.extent(shape)
        options = [*["round: true"] * (shape.outline == "circle"), *_opacity(shape.fill_opacity)]
        yield self.call("node", which, self.style(shape.style), *options)
        if shape.label:
            yield from self.text(shape.label, shape if id in self.nodes else None)


class _Cetz(_Typst, ScopedDialect):
    language = "typst"
    functions = (
        "label",
        "node",
        "inside",
        "vertical",
        "horizontal",
        "wire",
        "bow",
        "shades",
        "picture",
        "strokes",
    )

    def raw(self) -> dict[str, object] | None:
        if not self.addition:
            return None
        # Raw source may call what the figure itself has no use for.
        self.needs |= {"node", "round", "wire", "turned"}
        return self.raw_values(self.addition) | {
            "background": self.color(self.background),
            "center": self.absolute(Point(self.scene.width / 2, self.scene.height / 2)),
        }

    def anchored(self, names: Sequence[str], dx: float, dy: float) -> str:
        at = string(names[0]) if len(names) == 1 else '({}, "|-", {})'.format(*map(string, names))
        return f"(rel: ({number(dx)}, {number(-dy)}), to: {at})" if dx or dy else at

    def _size(self, shape: Shape) -> str:
        self.needs |= {"round"} if shape.outline == "circle" else set()
        n = self.size_numbers.get(size := size_of(shape))
        return f"sizes.s{n}" if n else _size(size)

    def declaration(self, name: str, at: str, node: Shape | None) -> Statement:
        if node is None:
            return Statement("call", function="draw.anchor", arguments=(string(name), at))
        # CeTZ cannot make a rectangle of no size.
        sized = node if has_area(node) else node._replace(box=node.box.grown(0.01))
        return self.call("node", string(name), at, self._size(sized), _UNSEEN)

    def shape(self, shape: Shape, id: str | None, center: Place) -> Iterator[Statement]:
        name, label, body = string(self.node_names[id]) if id else "none", shape.label, []
        if label and shape.outline == "rectangle" and self._is_usual(label, shape.box.center):
            body, label = [self.labels.line(label.lines[0].line)], None
        size, style = self._size(shape), self.style(shape.style)
        yield self.call("node", name, self.place(center), size, style, *body, *_opacity(shape.fill_opacity))
        if label:
            yield from self.text(label, shape)

    def _is_usual(self, label: Text, center: Point) -> bool:
        """Whether it is as a node would set its own text."""
        row, *others = label.lines
        is_plain = (label.align, label.color, label.size, label.turned) == (
            "center",
            self.scene.ink,
            EM,
            False,
        )
        is_centered = offset(center, label.origin(row)) == f"(0, {-_BASELINE})"
        return is_plain and is_centered and bool(row.line.runs) and not (others or row.line.bold)

    def path(self, path: Path, stops: Sequence[Stop]) -> Statement:
        if path.is_wire or path.style.fill or not is_attached(path):
            return super().path(path, stops)
        arguments = [self.place(stops[0].place)]
        for curve, (start, end) in zip(path.curves, pairwise(stops), strict=True):
            out, back = curve[1:3] if len(curve) == 4 else curve
            arguments += [offset(start.point, out), offset(end.point, back), self.place(end.place)]
        return self.call("bow", self.style(path.style), f"{number(path.opacity * 100)}%", *arguments)


def _size(size: Size) -> str:
    return size.width if size.is_round else f"({size.width}, {size.height})"


def _opacity(opacity: float) -> list[str]:
    return [f"opacity: {number(opacity * 100)}%"] if opacity != 1 else []
