"""The TikZ dialect, as a standalone document or as a fragment for a paper.

The picture is set at 10 pt and scaled to its size. At a smaller size TeX would take Computer Modern's
wider optical sizes, and labels would outgrow what Typst measured.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from attnfig.backends import tex_math
from attnfig.backends.dialect import Anchor, Dialect, Statement, hex_rows, number
from attnfig.backends.formats import ASSETS
from attnfig.backends.stamp import stamped_png
from attnfig.backends.templating import render
from attnfig.backends.tex_text import TexText
from attnfig.errors import Problem, name_character
from attnfig.inputs import digest
from attnfig.scene import EM, Grid, Path, Picture, Point, Scene, Shape, Strokes, Style, Text
from attnfig.scene.geometry import EPSILON
from attnfig.scene.primitives import Curve
from attnfig.text.measure import Fonts

_TEX_PT = 72.27 / 72
_MAX_PT = 16000
_MOST_STROKES = 10_000
_PITCH = 12.0
_WIDEST_SAMPLE = {"serif": 139.5, "times": 123.0, "sans": 139.2}
"""In pt, a tenth over the width of the fragment's sample line in Computer Modern, Times and Helvetica."""
_LIBRARIES = ("arrows.meta", "backgrounds", "calc", "decorations.pathreplacing", "fit", "positioning")
"""Those that raw TikZ can count on in the standalone document."""
_BASE = {"left": "base west", "center": "base", "right": "base east"}


class TikzSource(NamedTuple):
    text: str
    needs_unicode: str | None
    """Why pdflatex cannot compile it, if it cannot."""
    assets: dict[str, bytes]
    """The images that it loads, by their paths from the source."""


def write_tikz(
    scene: Scene, fonts: Fonts, standalone: bool, name: str, preamble: str | None = None
) -> TikzSource:
    if max(scene.width, scene.height) * max(1, scene.unit) > _MAX_PT:
        raise Problem(
            "the figure is too large for TeX, whose lengths end at 575 cm", hint="split it, or use Typst"
        )
    dialect = _Tikz(scene, TexText(fonts))
    statements = list(dialect.statements(dialect.scene.items))
    if dialect.assets and (odd := re.search(r'[%#{}\\^$"\x00-\x1f]', name)):
        raise Problem(
            f"TeX cannot load images from a name that holds {name_character(odd[0])}", hint="rename the spec"
        )
    text, folder = dialect.labels, f"{name}{ASSETS}"
    family = None if fonts.generic else fonts.families[0]
    reason = f'the font "{family}"' if family else text.unicode_char and name_character(text.unicode_char)
    packages = text.packages | ({"amsmath", "amssymb"} if dialect.addition and standalone else set())
    packages -= {"amsfonts"} if "amssymb" in packages else set()
    source = render(
        "tikz/standalone.tex.j2" if standalone else "tikz/fragment.tex.j2",
        unicode=bool(reason),
        packages=sorted(packages, key=lambda name: (not name.startswith("ams"), name)),
        generic=fonts.generic,
        family=family,
        widest_sample=_WIDEST_SAMPLE.get(fonts.generic or ""),
        switches=text.switches,
        needs_encoding=text.needs_encoding,
        math_setup=tex_math.SETUP if text.has_maths else "",
        scale=number(scene.unit * _TEX_PT, 4),
        corner=dialect.absolute(Point(scene.width, 0)),
        ink=dialect.color_names[scene.ink],
        text_height=dialect.text_height,
        colors={name: color.hex[1:].upper() for color, name in dialect.color_names.items()},
        styles={dialect.style(style): dialect.style_options(style) for style in dialect.style_names},
        statements=statements,
        assets=folder if dialect.assets else None,
        checksum=digest(dialect.assets.values(), 16),
        raw=dialect.raw(),
    )
    images = {
        f"{folder}/{file}": stamped_png(png, PurePath(folder, file)) for file, png in dialect.assets.items()
    }
    return TikzSource(source, reason, images)


class _Tikz(Dialect):
    language = "tikz"

    def __init__(self, scene: Scene, labels: TexText) -> None:
        super().__init__(scene)
        self.labels = labels
        self.assets: dict[str, bytes] = {}
        self.n_strokes = 0
        heights = (
            _text_height(s.label, s) for s in self.shapes.values() if s.label and _fills_node(s.label, s)
        )
        self.text_height = Counter([*heights] or ["6"]).most_common(1)[0][0]

    def raw(self) -> dict[str, object] | None:
        if not self.addition:
            return None
        source, size = self.addition.source, self.scene.font_size
        # Loaded inside a picture, a library would be lost to the next picture.
        loaded = re.findall(r"^[^%\n]*\\usetikzlibrary\s*\{([\w.,\s-]*)\}", source, re.M)
        libraries = [*_LIBRARIES, *(name.strip() for names in loaded for name in names.split(","))]
        return {
            "source": source.rstrip("\n"),
            "shown": self.addition.shown,
            "libraries": [name for name in dict.fromkeys(libraries) if name],
            "places": [(_outline(s), name, self.absolute(s.box.center)) for name, s in self.unseen_nodes()],
            "background": self.background and self.color_names[self.background],
            "size": number(size),
            "pitch": number(size * _PITCH / EM),
        }

    def style(self, style: Style) -> str:
        return self.style_names[style].replace("-", " ")

    def style_options(self, style: Style) -> list[str]:
        options = [f"fill={self.color_names[style.fill]}"] if style.fill else []
        if style.stroke:
            options += [
                f"draw={self.color_names[style.stroke]}",
                f"line width={number(self.scene.stroke_pt(style))}bp",
            ]
        if style.dash:
            options.append("dash pattern=on {} off {}".format(*self.dash_pt(style)))
            options += ["line cap=round"] if style.dash == "dotted" else []
        return options + ([self._corners(style.radius)] if style.radius else [])

    def _corners(self, radius: float) -> str:
        return f"rounded corners={number(radius * self.scene.unit)}pt" if radius > 0.05 else "sharp corners"

    def anchored(self, anchor: Anchor) -> str:
        shifts = [f"{axis}shift={number(d)}pt" for axis, d in (("x", anchor.dx), ("y", -anchor.dy)) if d]
        return f"({'[' + ', '.join(shifts) + ']' if shifts else ''}{anchor.node}.{anchor.name})"

    def shape(self, shape: Shape) -> Iterator[Statement]:
        box, label = shape.box, shape.label
        options = [self.style(shape.style)]
        if shape.outline == "circle" and not shape.id:
            yield Statement(
                "dot", options=options, at=self.absolute(box.center), radius=number(box.width / 2)
            )
            return
        options += _outline(shape)
        if shape.fill_opacity != 1:
            options += [f"fill opacity={number(shape.fill_opacity)}", "text opacity=1"]
        body = ""
        if label and _fills_node(label, shape):
            height = _text_height(label, shape)
            options += [f"text height={height}pt"] if height != self.text_height else []
            options += self._text_options(label)
            body, label = self._body(label), None
        elif box.height < float(self.text_height):
            options.append("text height=0pt")  # Or the node would grow to hold a line.
        name = self.node_names[shape.id] if shape.id else None
        yield Statement("shape", options=options, name=name, at=self.absolute(box.center), body=body)
        if label:
            yield from self.text(label, shape.id)

    def path(self, path: Path, owner: str | None) -> Statement:
        options = [self.style(path.style)]
        options += ["-stealth"] if path.arrow else []
        has_corners = len(path.points) > 2 or not path.is_wire
        options += [self._corners(path.radius)] if has_corners and path.radius < path.style.radius else []
        options += [] if path.style.stroke else ["draw=none"]
        options += _opacity(path.opacity)
        stops = self.stops(path, owner)
        ends = [*stops[1:], "cycle"] if path.closed else stops[1:]
        steps = [f"{self._segment(curve)} {end}" for curve, end in zip(path.curves, ends, strict=True)]
        if len(stops) > 2 and path.is_wire and path.net:
            # The last corner follows from its neighbours, so the wire stays square when its node is moved.
            a, corner, b = path.points[-3:]
            if math.dist(corner, (a.x, b.y)) < EPSILON:
                steps[-2:] = [f"|- {stops[-1]}"]
            elif math.dist(corner, (b.x, a.y)) < EPSILON:
                steps[-2:] = [f"-| {stops[-1]}"]
        return Statement("path", options=options, stops=[stops[0], *steps])

    def text(self, text: Text, owner: str | None) -> Iterator[Statement]:
        for part in [text] if _is_regular(text) else [text._replace(lines=(row,)) for row in text.lines]:
            options = [f"anchor={_BASE[part.align]}", *self._text_options(part)]
            options += ["rotate=90"] if part.turned else []
            at = self.within(part.origin(part.lines[-1]), owner)
            yield Statement("text", options=options, at=at, body=self._body(part))

    def grid(self, grid: Grid) -> Statement:
        box = grid.box
        width, height = box.width / grid.n_columns, box.height / grid.n_rows
        return Statement(
            "grid",
            corners=[self.absolute(Point(box.left, box.top)), self.absolute(Point(box.right, box.bottom))],
            steps=[number(width, 4), number(-height, 4)],
            reach=[number(width + 0.9), number(-height - 0.9)],
            rows=[",".join(row).upper() for row in hex_rows(grid)],
        )

    def picture(self, picture: Picture) -> Statement:
        file, box = f"{len(self.assets) + 1}.png", picture.box
        self.assets[file] = picture.png
        at = self.absolute(Point(box.left, box.bottom))
        return Statement("picture", at=at, width=number(box.width), height=number(box.height), file=file)

    def strokes(self, strokes: Strokes) -> Iterator[Statement]:
        self.n_strokes += len(strokes.curves)
        if self.n_strokes > _MOST_STROKES:
            hint = "show fewer with min_weight or top_k, or include the PDF of the embedded engine"
            raise Problem(f"TeX's memory holds at most {_MOST_STROKES:,} lines", hint=hint)
        options = [self.style(strokes.style), *_opacity(strokes.opacity)]
        curves = [f"{self.absolute(c[0])} {self._segment(c)} {self.absolute(c[-1])}" for c in strokes.curves]
        # TikZ takes quadratic time over one long path.
        for start in range(0, len(curves), 8):
            yield Statement("path", options=options, stops=curves[start : start + 8])

    def _segment(self, curve: Curve) -> str:
        """What stands between its ends."""
        return ".. controls {} and {} ..".format(*map(self.absolute, curve[1:3])) if curve[2:] else "--"

    def _text_options(self, text: Text) -> list[str]:
        options = [f"align={text.align}"] if len(text.lines) > 1 else []
        options += [f"text={self.color_names[text.color]}"] if text.color != self.scene.ink else []
        return options + ([f"scale={number(text.size / EM, 3)}"] if text.size != EM else [])

    def _body(self, text: Text) -> str:
        source = self.labels.line(text.lines[0].line)
        for above, row in pairwise(text.lines):
            extra = (row.baseline - above.baseline) * EM / text.size - _PITCH
            line = self.labels.line(row.line)
            source += r" \\" + (f"[{number(extra)}pt]" if extra > 0.01 else "")
            source += " {}" + line if line.startswith(("[", "*")) else " " + line
        return source


def _opacity(opacity: float) -> list[str]:
    return [f"opacity={number(opacity)}"] if opacity != 1 else []


def _outline(shape: Shape) -> list[str]:
    box = shape.box
    if not (box.width or box.height):
        return ["coordinate"]
    if shape.outline == "circle":
        return ["circle", f"minimum size={number(box.width)}pt"]
    return [f"minimum width={number(box.width)}pt", f"minimum height={number(box.height)}pt"]


def _is_regular(text: Text) -> bool:
    """Whether TeX will space these lines as asked: it spreads lines that come near each other."""
    return all(
        above.line.runs and row.line.runs and above.extent.descent + row.extent.ascent < 1.15
        for above, row in pairwise(text.lines)
    )


def _text_height(label: Text, shape: Shape) -> str:
    """TikZ centers a box of this height that stands on the last baseline."""
    return number(2 * (label.lines[-1].baseline - shape.box.center.y))


def _fills_node(label: Text, shape: Shape) -> bool:
    """Whether the label can be the node's own text, which TikZ centers."""
    centered = label.align == "center" and abs(label.x - shape.box.center.x) < 0.01
    below = 0 <= label.lines[-1].baseline - shape.box.center.y <= shape.box.height / 2
    return shape.outline == "rectangle" and centered and below and label.size == EM and _is_regular(label)
