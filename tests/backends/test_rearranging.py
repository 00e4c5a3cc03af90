"""An author edits one line of the TikZ or the CeTZ, and the rest of the figure follows."""

import ctypes
import math
import re
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium
import pytest

from attnfig.engines.latex import compile_latex
from attnfig.engines.system_typst import compile_cetz
from attnfig.scene import Box, Point
from tests.support import pdfs
from tests.support.figures import EXAMPLES, ROOT, draw, output, shapes, wires

FORMATS = [
    pytest.param("tex", marks=pytest.mark.needs("pdflatex")),
    pytest.param("typ", marks=pytest.mark.needs("typst", "cetz")),
]
TRANSFORMER = ROOT / "specs/architecture/transformer.yaml"
PAIR = "{kind: flow, stack: [{id: a, block: First}, {id: b, block: Other}], font_size: 10}"
LITERAL = r"\((-?[\d.]+), (-?[\d.]+)\)"


def compiled(source, format):
    return compile_latex(source, {}, "pdflatex") if format == "tex" else compile_cetz(source, "pdf", 72)


def moved(source, name, dx, dy):
    line = re.compile(rf'(\({name}\) at |\("{name}", ){LITERAL}')
    edited, n_lines = line.subn(lambda m: f"{m[1]}({float(m[2]) + dx}, {float(m[3]) - dy})", source)
    assert n_lines == 1
    return edited


def outlines(pdf, unit):
    """For each path, whether it is filled, and its points, each with whether a straight line leads there."""
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        for path in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH]):
            fill, stroke, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
            pdfium.FPDFPath_GetDrawMode(path.raw, fill, stroke)
            points = []
            for n in range(pdfium.FPDFPath_CountSegments(path.raw)):
                segment = pdfium.FPDFPath_GetPathSegment(path.raw, n)
                pdfium.FPDFPathSegment_GetPoint(segment, x, y)
                left, up = path.get_matrix().on_point(x.value, y.value)
                is_line = pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO
                points.append((Point(left / unit, (page.get_height() - up) / unit), is_line))
            yield bool(fill.value), points


def ink(pdf, unit):
    """The points of each unfilled path, and the box of each filled one."""
    found = list(outlines(pdf, unit))
    lines = [points for is_filled, points in found if not is_filled]
    return lines, [Box.through(*(point for point, _ in points)) for is_filled, points in found if is_filled]


def slanted(lines):
    segments = [(a, b) for points in lines for (a, _), (b, is_line) in pairwise(points) if is_line]
    return sum(min(abs(a.x - b.x), abs(a.y - b.y)) > 0.2 for a, b in segments)


def touches(point, lines, fills):
    """Whether a line ends there, or an arrowhead."""
    ends = [points[end][0] for points in lines for end in (0, -1)]
    heads = [box.grown(0.5) for box in fills if max(box.width, box.height) < 9]
    return any(math.dist(point, end) < 0.5 for end in ends) or any(
        h.contains(Box.through(point)) for h in heads
    )


def loose_ends(lines, fills, boxes):
    """The ends of lines that touch no block, no arrowhead, no dot and no other line."""
    small = [box for box in fills if max(box.width, box.height) < 9]
    loose = []
    for line in lines:
        others = (pairwise(point for point, _ in other) for other in lines if other is not line)
        homes = [*boxes, *small, *(Box.through(*segment) for segments in others for segment in segments)]
        ends = (line[0][0], line[-1][0])
        loose += [
            end for end in ends if not any(home.grown(0.5).contains(Box.through(end)) for home in homes)
        ]
    return loose


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("spec", "id", "dx", "dy"),
    [
        (TRANSFORMER, "encoder-attention", 7, 2),
        (TRANSFORMER, "cross-attention", -8, 2),
        (TRANSFORMER, "decoder-ffn-norm", -9, -3),
        (TRANSFORMER, "encoder-add-positions", 12, 3),
        (TRANSFORMER, "linear", 30, 0),
        (ROOT / "specs/core/self-attention.yaml", "score-j", 4, -5),
        (ROOT / "specs/architecture/parallel-block.yaml", "attention", -6, 3),
    ],
)
def test_a_moved_block_keeps_its_wires_attached_and_square(format, spec, id, dx, dy):
    drawn = draw(spec)
    source, unit = output(drawn, format).decode(), drawn.scene.unit
    before = ink(compiled(source, format), unit)
    lines, fills = ink(compiled(moved(source, id, dx, dy), format), unit)
    ends = [w.points[end] for w in wires(drawn) for end, at in ((0, w.start), (-1, w.end)) if at == id]
    assert len(ends) > 1
    assert all(touches(end.moved(dx, dy), lines, fills) for end in ends)
    assert not any(touches(end.moved(dx, dy), *before) for end in ends if abs(dx) > 6)
    assert slanted(lines) == slanted(before[0])
    solids = {name: shape.box for name, shape in shapes(drawn).items() if shape.body == "solid"}
    loose = loose_ends(lines, fills, (solids | {id: solids[id].moved(dx, dy)}).values())
    assert len(loose) == len(loose_ends(*before, solids.values())) <= 2  # An ellipsis is a dotted line.


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
def test_a_frame_moves_with_all_that_it_holds(format):
    drawn = draw(TRANSFORMER)
    source, unit, frame = output(drawn, format).decode(), drawn.scene.unit, shapes(drawn)["encoder"].box
    before, after = (compiled(text, format) for text in (source, moved(source, "encoder", 6, -20)))
    for one, other in zip(pdfs.glyphs(before), pdfs.glyphs(after), strict=True):
        left, top = (edge / unit for edge in one.ink[:2])
        is_inside = left < frame.right and frame.top < top < frame.bottom
        shift = [(b - a) / unit for a, b in zip(one.ink[:2], other.ink[:2], strict=True)]
        assert shift == pytest.approx((6, -20) if is_inside else (0, 0), abs=0.1)
    lines, fills = ink(after, unit)
    solids = [s.box for s in shapes(drawn).values() if s.body == "solid"]
    assert not loose_ends(lines, fills, [box.moved(6, -20) if frame.contains(box) else box for box in solids])
    assert slanted(lines) == slanted(ink(before, unit)[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec", [*EXAMPLES, *sorted(ROOT.glob("src/attnfig/recipes/*.yaml"))], ids=lambda p: p.stem
)
def test_no_wire_holds_a_literal_position(spec):
    drawn = draw(spec)
    lines = [line.strip() for line in output(drawn, "tikz").decode().splitlines()]
    hung = [line for line in lines if not re.search(rf"(?<!\+){LITERAL}", line)]
    assert sum(line.startswith(r"\draw[") for line in hung) >= len(wires(drawn))
    assert not [line for line in lines if "via-" in line and line not in hung]


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("spec", "id", "letters"),
    [
        ("{kind: mask, mask: causal, tokens: [u, w], show_legend: false}", "mask", "uwuwQueryKey"),
        ("{kind: flow, stack: [{id: a, block: x}, {block: y}], marks: [{at: a, label: z}]}", "a", "xz"),
        ("{kind: steps, X: [[7]], W_Q: [[1]], W_K: [[2]], W_V: [[3]]}", "Q", "7Q11"),
    ],
)
def test_axes_and_marks_follow_their_part_and_its_repeats_do_not(format, spec, id, letters):
    source = output(draw(spec), format).decode()
    before, after = (pdfs.glyphs(compiled(text, format)) for text in (source, moved(source, id, 1, 0)))
    shifted = (one.char for one, other in zip(before, after, strict=True) if other.ink[0] - one.ink[0] > 0.4)
    assert sorted(shifted) == sorted(letters)


@pytest.mark.parametrize("format", FORMATS)
def test_a_node_that_the_author_adds_has_padding(format):
    source = output(draw(PAIR), format).decode()
    if format == "tex":
        edited = source.replace(r"\end{tikzpicture}", r"\node[block] at (20, 25) {HgHH};\end{tikzpicture}")
    else:
        edited = source.replace("\n  })\n})", '\nnode("c", (20, 25), auto, styles.block, [HgHH])\n  })\n})')
    pdf = compiled(edited, format)
    letters = Box.around(Box(*glyph.ink) for glyph in pdfs.glyphs(pdf) if glyph.char in "Hg")
    assert ink(pdf, 1)[1][-1].contains(letters.grown(2.5))


def test_a_size_that_repeats_is_written_once():
    drawn = draw(PAIR)
    width = f"{shapes(drawn)['a'].box.width:.2f}".rstrip("0").rstrip(".").encode()
    assert (
        output(drawn, "tikz").count(b"width=" + width) == output(drawn, "typ").count(b"(" + width + b",") == 1
    )


@pytest.mark.parametrize(
    ("format", "helper", "spec"),
    [
        ("tikz", b"arraystretch", r"{kind: flow, stack: [{block: '$\begin{matrix} a \\ b \end{matrix}$'}]}"),
        ("tikz", b"NoAutoSpacing", "{kind: flow, stack: [{block: 'a: b'}]}"),
        ("tikz", b"measuregap", PAIR),
        ("typ", b"let wire", PAIR),
        ("typ", b"draw.circle", "{kind: flow, stack: [{op: add}]}"),
        ("typ", b"padded-signs", "{kind: flow, stack: [{block: '$x_{i+1}$'}]}"),
        ("typ-plain", b"let wire", PAIR),
    ],
)
def test_a_helper_or_a_guard_is_written_only_where_it_is_needed(format, helper, spec):
    assert helper in output(draw(spec), format)
    assert helper not in output(draw("{kind: flow, stack: [{block: '$x_i$ alone'}]}"), format)
