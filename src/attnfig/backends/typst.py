"""The two Typst dialects: on CeTZ, and with no package."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator

from attnfig.backends.dialect import Anchor, Dialect, Statement, hex_rows, number
from attnfig.backends.templating import render
from attnfig.backends.typst_syntax import array, string, version_check
from attnfig.backends.typst_text import TypstText
from attnfig.scene import EM, Box, Color, Grid, Path, Picture, Point, Scene, Shape, Strokes, Style, Text
from attnfig.scene.primitives import Curve
from attnfig.text.measure import Fonts


def write_plain(scene: Scene, fonts: Fonts, n_frames: int = 0, preamble: str | None = None) -> str:
    dialect = _Plain(scene, fonts)
    nodes = {string(dialect.node_names[id]): dialect.place(shape) for id, shape in dialect.shapes.items()}
    return render("typst/figure.typ.j2", nodes=nodes, **dialect.values())


def write_cetz(
    scene: Scene, fonts: Fonts, version: str, n_frames: int = 0, preamble: str | None = None
) -> str:
    dialect = _Cetz(scene, fonts)
    return render("cetz/figure.typ.j2", version=version, raw=dialect.raw(), **dialect.values())


class _Typst(Dialect):
    def __init__(self, scene: Scene, fonts: Fonts) -> None:
        super().__init__(scene)
        self.fonts = fonts
        self.labels = TypstText(fonts.generic == "sans")

    def values(self) -> dict[str, object]:
        scene = self.scene
        statements = list(self.statements(scene.items))
        return {
            "version_check": version_check(),
            "unit": number(scene.unit, 4),
            "width": number(scene.width),
            "height": number(scene.height),
            "ink": self.color(scene.ink),
            "colors": {name: color.hex for color, name in self.color_names.items()},
            "styles": {name: self._style_fields(style) for style, name in self.style_names.items()},
            "setup": self.labels.setup(self.fonts.families, "10 * tenth"),
            "has_maths": self.labels.has_maths,
            "statements": statements,
            "marks": {statement.macro for statement in statements} & {"grid", "picture", "strokes"},
        }

    def color(self, color: Color | None) -> str:
        return f"colors.{self.color_names[color]}" if color else "none"

    def _style_fields(self, style: Style) -> list[str]:
        stroke = [f"paint: {self.color(style.stroke)}", f"thickness: {number(self.scene.stroke_pt(style))}pt"]
        stroke += [f"dash: {array(self.dash_pt(style))}"] if style.dash else []
        stroke += ['cap: "round"'] if style.dash == "dotted" else []
        drawn = f"({', '.join(stroke)})" if style.stroke else "none"
        return [f"fill: {self.color(style.fill)}", f"stroke: {drawn}", f"radius: {number(style.radius)}"]

    def place(self, shape: Shape) -> str:
        return array((self.absolute(shape.box.center), number(shape.box.width), number(shape.box.height)))

    def shape(self, shape: Shape) -> Iterator[Statement]:
        options = ["round: true"] if shape.outline == "circle" else []
        options += [f"opacity: {number(shape.fill_opacity * 100)}%"] if shape.fill_opacity != 1 else []
        name = string(self.node_names[shape.id]) if shape.id else None
        style = self.style_names[shape.style]
        yield Statement("shape", name=name, place=self.place(shape), style=style, options=options)
        if shape.label:
            yield from self.text(shape.label, shape.id)

    def path(self, path: Path, owner: str | None) -> Statement:
        if not path.is_wire:
            first, *others = path.curves
            return self._curves(path, [first, *(curve[1:] for curve in others)], path.closed)
        options = [] if path.arrow else ["tip: false"]
        if len(path.points) > 2 and path.radius < path.style.radius:
            options.append(f"radius: {number(max(0, path.radius - 0.01))}")
        options += [f"opacity: {number(path.opacity * 100)}%"] if path.opacity != 1 else []
        return Statement("path", style=self.style_names[path.style], stops=self.stops(path, owner) + options)

    def text(self, text: Text, owner: str | None) -> Iterator[Statement]:
        options = [f"side: {text.align}"] if text.align != "center" else []
        options += [f"fill: {self.color(text.color)}"] if text.color != self.scene.ink else []
        options += [f"size: {number(text.size / EM, 3)}"] if text.size != EM else []
        options += ["turned: true"] if text.turned else []
        for row in text.lines:
            if (line := row.line).runs:
                arguments = [self.labels.line(line), *options, *(["weight: 700"] if line.bold else [])]
                yield Statement("text", at=self.within(text.origin(row), owner), arguments=arguments)

    def _frame(self, box: Box) -> list[str]:
        return [self.absolute(Point(box.left, box.top)), number(box.width), number(box.height)]

    def grid(self, grid: Grid) -> Statement:
        return Statement("grid", frame=self._frame(grid.box), rows=[" ".join(row) for row in hex_rows(grid)])

    def picture(self, picture: Picture) -> Statement:
        frame = [*self._frame(picture.box), *["smooth: true"] * picture.smooth]
        return Statement("picture", frame=frame, data=base64.b64encode(picture.png).decode())

    def strokes(self, strokes: Strokes) -> Iterator[Statement]:
        yield self._curves(strokes, strokes.curves)

    def _curves(self, part: Path | Strokes, curves: Iterable[Curve], closed: bool = False) -> Statement:
        arrays = [array(number(n) for point in curve for n in point) for curve in curves]
        return Statement(
            "strokes",
            origin=self.absolute(Point(0, 0)),
            style=self.style_names[part.style],
            opacity=number(part.opacity * 100),
            curves=[*arrays, "closed: true"] if closed else arrays,
        )


class _Plain(_Typst):
    def absolute(self, point: Point) -> str:
        return f"({number(point.x)}, {number(point.y)})"

    def anchored(self, anchor: Anchor) -> str:
        name = string(f"{anchor.node}.{anchor.name}")
        shifts = [f"d{axis}: {number(d)}" for axis, d in (("x", anchor.dx), ("y", anchor.dy)) if d]
        return f"at({', '.join([name, *shifts])})"


class _Cetz(_Typst):
    language = "typst"

    def raw(self) -> dict[str, object] | None:
        if not self.addition:
            return None
        # CeTZ cannot make a rectangle of no size.
        places = [(name, shape._replace(box=shape.box.grown(0.01))) for name, shape in self.unseen_nodes()]
        return {
            "source": self.addition.source.rstrip("\n"),
            "shown": self.addition.shown,
            "places": [(string(n), self.place(s), s.outline == "circle") for n, s in places],
            "background": self.color(self.background),
            "center": self.absolute(Point(self.scene.width / 2, self.scene.height / 2)),
        }

    def anchored(self, anchor: Anchor) -> str:
        name = string(f"{anchor.node}.{anchor.name}")
        if not (anchor.dx or anchor.dy):
            return name
        return f"(rel: ({number(anchor.dx)}, {number(-anchor.dy)}), to: {name})"
