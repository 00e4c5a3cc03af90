"""The TikZ dialect, as a standalone document or as a fragment for a paper.

The picture is set at 10 pt and scaled to its size. At a smaller size TeX would take Computer Modern's
wider optical sizes, and labels would outgrow what Typst measured.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from attnfig.backends import tex_math
from attnfig.backends.blocks import Statement
from attnfig.backends.dialect import CELL_OVERLAP, ScopedDialect, Size, number, offset, size_of
from attnfig.backends.formats import ASSETS
from attnfig.backends.grids import hex_rows
from attnfig.backends.stamp import stamped_png
from attnfig.backends.templating import render
from attnfig.backends.tex_text import TexText
from attnfig.backends.wiring import Crossing, Place, Stop
from attnfig.errors import Problem, name_character
from attnfig.inputs import digest
from attnfig.scene import EM, Grid, Path, Picture, Point, Scene, Shape, Strokes, Style, Text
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
_PADDING = Point(4, 3)
_ACTIVE = "!\"'-:;<=>?|"
"""The characters that a paper may have made active."""
_GUARDS = {"text": ".", "spacing": "[:;!?]|guillemot", "maths": r"\$", "arrays": r"\\begin", "boxes": "boxed"}
"""What a fragment can guard against a paper's settings, and the sign in a label that it has to."""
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
    if (
        dialect.most_in_a_frame(lambda item: len(item.curves) if isinstance(item, Strokes) else 0)
        > _MOST_STROKES
    ):
        hint = "show fewer with min_weight or top_k, or include the PDF of the embedded engine"
        raise Problem(f"TeX's memory holds at most {_MOST_STROKES:,} lines", hint=hint)
    statements = dialect.statements()
    if dialect.assets and (odd := re.search(r'[%#{}\\^$"\x00-\x1f]', name)):
        raise Problem(
            f"TeX cannot load images from a name that holds {name_character(odd[0])}", hint="rename the spec"
        )
    text, folder = dialect.labels, f"{name}{ASSETS}"
    family = None if fonts.generic else fonts.families[0]
    reason = f'the font "{family}"' if family else text.unicode_char and name_character(text.unicode_char)
    packages = text.packages | ({"amsmath", "amssymb"} if dialect.addition and standalone else set())
    packages -= {"amsfonts"} if "amssymb" in packages else set()
    picture = render(
        "tikz/picture.tex.j2",
        switches=text.switches,
        math_setup=tex_math.SETUP if text.has_maths else "",
        scale=number(scene.unit * _TEX_PT, 4),
        corner=dialect.absolute(Point(scene.width, 0)),
        ink=dialect.color_names[scene.ink],
        colors={name: color.hex[1:].upper() for color, name in dialect.color_names.items()},
        styles=dialect.styles(),
        jogs=dialect.jogs,
        statements=statements,
        is_shared=bool(preamble),
        n_frames=scene.n_frames,
        assets=folder if dialect.assets else None,
        checksum=digest(dialect.assets.values(), 16),
        raw=(raw := dialect.raw()),
    )
    source = render(
        "tikz/standalone.tex.j2" if standalone else "tikz/fragment.tex.j2",
        picture=picture.removesuffix("\n"),
        unicode=bool(reason),
        packages=sorted(packages, key=lambda name: (not name.startswith("ams"), name)),
        generic=fonts.generic,
        family=family,
        widest_sample=_WIDEST_SAMPLE.get(fonts.generic or ""),
        needs_encoding=text.needs_encoding,
        active=[char for char in _ACTIVE if char in picture or char in "<>"],
        guards=_GUARDS.keys()
        if raw
        else [name for name, sign in _GUARDS.items() if re.search(sign, dialect.bodies)],
        preamble=preamble,
        has_overlays=scene.n_frames > 0,
        raw=raw,
    )
    images = {
        f"{folder}/{file}": stamped_png(png, PurePath(folder, file)) for file, png in dialect.assets.items()
    }
    return TikzSource(source, reason, images)


def write_preamble() -> str:
    """The guards of all fragments, and as macros those that depend on the figure's font."""
    return render("tikz/preamble.tex.j2", active=_ACTIVE, guards=_GUARDS.keys())


class _Tikz(ScopedDialect):
    language = "tikz"

    def __init__(self, scene: Scene, labels: TexText) -> None:
        super().__init__(scene)
        self.labels = labels
        self.assets: dict[str, bytes] = {}
        self.jogs: set[str] = set()
        self.bodies = ""
        """The source of all labels so far."""
        labelled = [(s.label, s) for s in self.shapes if s.label and _fills_node(s.label, s)]
        heights = Counter(_text_height(label, shape) for label, shape in labelled if len(label.lines) == 1)
        self._line_height = max(heights, key=heights.__getitem__, default=None)
        roomy = Counter(shape.style for shape in self.shapes if _has_room(shape))
        mostly = {
            style for style, n in Counter(s.style for s in self.shapes).items() if 2 * roomy[style] >= n
        }
        self._padded = mostly | {shape.style for _, shape in labelled}
        """The styles that pad a node's text, so that the author's own nodes need no size."""

    def styles(self) -> dict[str, list[str]]:
        styles = {self.style(style): self._style_options(style) for style in self.style_names}
        styles |= {f"size {n}": _size_options(size) for size, n in self.size_numbers.items()}
        return styles | (
            {"one line": [f"text height={self._line_height}pt, text depth=0pt"]} if self._line_height else {}
        )

    def raw(self) -> dict[str, object] | None:
        if not self.addition:
            return None
        source, size = self.addition.source, self.scene.font_size
        # Loaded inside a picture, a library would be lost to the next picture.
        loaded = re.findall(r"^[^%\n]*\\usetikzlibrary\s*\{([\w.,\s-]*)\}", source, re.M)
        libraries = [*_LIBRARIES, *(name.strip() for names in loaded for name in names.split(","))]
        return self.raw_values(self.addition) | {
            "libraries": [name for name in dict.fromkeys(libraries) if name],
            "background": self.background and self.color_names[self.background],
            "size": number(size),
            "pitch": number(size * _PITCH / EM),
        }

    def style(self, style: Style) -> str:
        return self.style_names[style].replace("-", " ")

    def _style_options(self, style: Style) -> list[str]:
        options = [f"fill={self.color_names[style.fill]}"] if style.fill else []
        if style.stroke:
            options += [
                f"draw={self.color_names[style.stroke]}",
                f"line width={number(self.scene.stroke_pt(style))}bp",
            ]
        if style.dash:
            options.append("dash pattern=on {} off {}".format(*self.dash_pt(style)))
            options += ["line cap=round"] if style.dash == "dotted" else []
        options += [self._corners(style.radius)] if style.radius else []
        return options + (
            [f"inner xsep={_PADDING.x}pt, inner ysep={_PADDING.y}pt"] if style in self._padded else []
        )

    def _corners(self, radius: float) -> str:
        return f"rounded corners={number(radius * self.scene.unit)}pt" if radius > 0.05 else "sharp corners"

    def anchored(self, names: Sequence[str], dx: float, dy: float) -> str:
        shifts = [f"{axis}shift={number(d)}pt" for axis, d in (("x", dx), ("y", -dy)) if d]
        return f"({'[' + ', '.join(shifts) + ']' if shifts else ''}{' |- '.join(names)})"

    def _size(self, shape: Shape) -> list[str]:
        n = self.size_numbers.get(size := size_of(shape))
        return [f"size {n}"] if n else _size_options(size)

    def declaration(self, name: str, at: str, node: Shape | None) -> Statement:
        if node is None:
            return Statement("coordinate", name=name, at=at)
        return Statement("shape", options=self._size(node), name=name, at=at, body="")

    def shape(self, shape: Shape, id: str | None, center: Place) -> Iterator[Statement]:
        box, label = shape.box, shape.label
        options = [self.style(shape.style)]
        if shape.outline == "circle" and not (shape.id or label or shape.fill_opacity != 1):
            yield Statement("dot", options=options, at=self.place(center), radius=number(box.width / 2))
            return
        options += self._size(shape)
        options += ["inner sep=0pt"] if shape.style in self._padded and not _has_room(shape) else []
        if shape.fill_opacity != 1:
            options += [f"fill opacity={number(shape.fill_opacity)}", "text opacity=1"]
        body = ""
        if label and _fills_node(label, shape):
            height = _text_height(label, shape)
            is_usual = height == self._line_height and len(label.lines) == 1
            options += [
                "one line" if is_usual else f"text height={height}pt, text depth=0pt",
                *self._text_options(label),
            ]
            body, label = self._body(label), None
        name = self.node_names[id] if id else None
        yield Statement("shape", options=options, name=name, at=self.place(center), body=body)
        if label:
            yield from self.text(label, shape)

    def path(self, path: Path, stops: Sequence[Stop]) -> Statement:
        options = [self.style(path.style)]
        options += ["-stealth"] if path.arrow else []
        has_corners = len(stops) > 2 or not path.is_wire
        options += [self._corners(path.radius)] if has_corners and path.radius < path.style.radius else []
        options += [] if path.style.stroke else ["draw=none"]
        options += _opacity(path.opacity)
        if path.is_wire:
            steps = self._straight_steps(stops)
        else:
            ends = [*(self.place(stop.place) for stop in stops[1:]), *["cycle"] * path.closed]
            steps = [
                f"{self._segment(c, end != 'cycle')} {end}" for c, end in zip(path.curves, ends, strict=True)
            ]
        return Statement("path", options=options, stops=[self.place(stops[0].place), *steps])

    def _straight_steps(self, stops: Sequence[Stop]) -> list[str]:
        steps, link = [], "--"
        for before, stop, after in zip(stops, stops[1:], [*stops[2:], None], strict=False):
            if stop.jog:
                self.jogs.add(stop.jog)
                steps.append(f"to[{stop.jog}] {self.place(stop.place)}")
            elif link == "--" and after and _is_implied(before, stop, after):
                link = "|-" if before.point.x == stop.point.x else "-|"
            else:
                steps.append(f"{link} {self.place(stop.place)}")
                link = "--"
        return steps

    def text(self, text: Text, node: Shape | None) -> Iterator[Statement]:
        for part in [text] if _is_regular(text) else [text._replace(lines=(row,)) for row in text.lines]:
            options = [f"anchor={_BASE[part.align]}", *self._text_options(part)]
            options += ["rotate=90"] if part.turned else []
            at = self.within(part.origin(part.lines[-1]), node)
            yield Statement("text", options=options, at=at, body=self._body(part))

    def grid(self, grid: Grid) -> Statement:
        box = grid.box
        width, height = box.width / grid.n_columns, box.height / grid.n_rows
        return Statement(
            "grid",
            corners=[self.absolute(Point(box.left, box.top)), self.absolute(Point(box.right, box.bottom))],
            steps=[number(width, 4), number(-height, 4)],
            reach=[number(width + CELL_OVERLAP), number(-height - CELL_OVERLAP)],
            rows=[",".join(row).upper() for row in hex_rows(grid)],
        )

    def picture(self, picture: Picture) -> Statement:
        from attnfig.scene.images import as_png, decoded

        file, box = f"{len(self.assets) + 1}.png", picture.box
        self.assets[file] = picture.file if picture.format == "png" else as_png(decoded(picture.file))
        at = self.absolute(Point(box.left, box.bottom))
        return Statement("picture", at=at, width=number(box.width), height=number(box.height), file=file)

    def strokes(self, strokes: Strokes) -> Iterator[Statement]:
        options = [self.style(strokes.style), *_opacity(strokes.opacity)]
        curves = [f"{self.absolute(c[0])} {self._segment(c)} {self.absolute(c[-1])}" for c in strokes.curves]
        # TikZ takes quadratic time over one long path.
        for start in range(0, len(curves), 8):
            yield Statement("path", options=options, stops=curves[start : start + 8])

    def _segment(self, curve: Curve, follows_ends: bool = True) -> str:
        """What stands between its ends. TikZ cannot place a control point relative to `cycle`."""
        if len(curve) == 2:
            return "--"
        second = f"+{offset(curve[3], curve[2])}" if follows_ends else self.absolute(curve[2])
        return f".. controls +{offset(*curve[:2])} and {second} .."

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
        self.bodies += source
        return source


def _opacity(opacity: float) -> list[str]:
    return [f"opacity={number(opacity)}"] if opacity != 1 else []


def _size_options(size: Size) -> list[str]:
    if size.width == size.height == "0":
        return ["coordinate"]
    if size.is_round:
        return ["circle", f"minimum size={size.width}pt"]
    return [f"minimum width={size.width}pt", f"minimum height={size.height}pt"]


def _has_room(shape: Shape) -> bool:
    """Whether padding leaves its node the size that it is. TeX sets maths up to a fifth wider than Typst."""
    width = height = 0.0
    if (label := shape.label) and _fills_node(label, shape):
        has_maths = any(not isinstance(run, str) for row in label.lines for run in row.line.runs)
        width, height = label.widened(1.2 if has_maths else 1.1).width, float(_text_height(label, shape))
    if shape.outline == "circle":
        return math.hypot(*_PADDING) <= shape.box.width / 2
    return width + 2 * _PADDING.x <= shape.box.width and height + 2 * _PADDING.y <= shape.box.height


def _is_implied(before: Stop, corner: Stop, after: Stop) -> bool:
    """Whether `-|` or `|-` between its neighbors gives this corner."""
    turns = before.point.x != after.point.x and before.point.y != after.point.y
    return turns and isinstance(corner.place, Crossing) and not after.jog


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
