"""`raw`: the author's own TikZ and Typst."""

import json
import re

import pytest
from PIL import ImageChops

import attnfig
from tests.support import pdfs
from tests.support.figures import draw, output, shapes
from tests.support.papers import run_latex

pytestmark = pytest.mark.slow

SPEC = """\
kind: scaled-dot-product
raw:
  tikz: |
    \\draw[->, red] (softmax.east) -- ++(2, 0) node[right, black] {Mine}; % to the right
  typst: |
    line("softmax.east", (rel: (2, 0)), stroke: red, name: "mine")
    content("mine.end", [Mine], anchor: "west") // to the right
"""
ENGINES = [
    pytest.param("pdflatex", marks=pytest.mark.needs("pdflatex")),
    pytest.param("typst", marks=pytest.mark.needs("cetz")),
]
CM = 72 / 2.54


@pytest.fixture
def build(cli, tmp_path):
    def run(spec, *arguments):
        (tmp_path / "a.yaml").write_text(spec if isinstance(spec, str) else json.dumps(spec))
        return cli("build", "a.yaml", "--allow-raw", *arguments)

    return run


def red_box(pdf):
    """In points, of what is plainly red."""
    red, green, _ = pdfs.pixels(pdf).split()
    box = ImageChops.subtract(red, green).point(lambda value: 255 * (value > 110)).getbbox()
    return box and [edge / 2 for edge in box]


@pytest.mark.parametrize("command", [["build"], ["check"], ["emit", "-f", "tikz"]])
def test_raw_needs_the_flag(cli, tmp_path, command):
    (tmp_path / "a.yaml").write_text(SPEC)
    result = cli(*command, "a.yaml")
    assert result.exit_code == 1
    assert result.stderr.startswith('a.yaml:2:1: error: "raw" runs as code, so it needs --allow-raw')
    assert not list(tmp_path.glob("build/a.*"))
    assert cli(*command, "a.yaml", "--allow-raw").exit_code == 0


def test_raw_in_a_base_or_in_python_needs_it_too(cli, tmp_path):
    (tmp_path / "base.yaml").write_text(SPEC)
    (tmp_path / "a.yaml").write_text("extends: base.yaml")
    assert "base.yaml:2:1: error" in cli("check", "a.yaml").stderr
    with pytest.raises(attnfig.Error, match="allow_raw=True"):
        attnfig.figure("a.yaml")
    assert "{Mine}" in attnfig.figure("a.yaml", allow_raw=True).save("a.tikz").read_text()
    assert "{Mine}" in cli("expand", "a.yaml").stdout


@pytest.mark.parametrize("engine", ENGINES)
def test_raw_is_drawn_in_true_lengths_and_the_page_grows_to_hold_it(build, tmp_path, engine):
    result = build(SPEC + "theme: print", "--engine", engine, "--strict")
    assert result.exit_code == 0, result.stderr
    pdf, drawn = (tmp_path / "build/a.pdf").read_bytes(), draw("kind: scaled-dot-product\ntheme: print")
    box, unit = shapes(drawn)["softmax"].box, drawn.scene.unit
    left, top, right, bottom = red_box(pdf)
    expected = (box.right * unit, box.right * unit + 2 * CM, box.center.y * unit)
    assert (left, right, (top + bottom) / 2) == pytest.approx(expected, abs=1.5)
    mine = [glyph for glyph in pdfs.glyphs(pdf) if glyph.origin.x > right - 1]
    assert "".join(glyph.char for glyph in mine) == "Mine"
    assert mine[0].ink.height == pytest.approx(0.68 * 8, abs=0.2)
    assert mine[-1].ink.right < pdfs.size(pdf)[0]


@pytest.mark.parametrize("engine", ENGINES)
def test_raw_without_ink_leaves_the_figure_as_it_is(build, tmp_path, engine):
    spec = {"kind": "transformer", "architecture": "encoder", "theme": "dark"}
    build({**spec, "raw": {"tikz": "% none", "typst": "// none"}}, "--engine", engine)
    pdf, plain = (tmp_path / "build/a.pdf").read_bytes(), output(draw(json.dumps(spec)), "pdf", engine)
    assert pdfs.size(pdf) == pytest.approx(pdfs.size(plain), abs=0.02)
    assert pdfs.stray_ink(pdf, plain) == 0
    assert pdfs.drift(pdf, plain)[0] < 0.02


@pytest.mark.parametrize("engine", ENGINES)
def test_a_colored_background_grows_with_the_figure(build, tmp_path, engine):
    build(SPEC + "theme: dark", "--engine", engine)
    image = pdfs.pixels((tmp_path / "build/a.pdf").read_bytes())
    assert image.getpixel((image.width - 3, 3)) == image.getpixel((3, 3)) != (255, 255, 255)


@pytest.mark.parametrize("engine", ENGINES)
def test_every_id_can_be_named(build, tmp_path, engine):
    spec = {
        "kind": "panels",
        "theme": "print",
        "panels": [
            {
                "kind": "flow",
                "stack": [{"id": "my_stack", "stack": [{"id": "W_Q", "block": "A"}, {"block": "B"}]}],
            },
            {"kind": "heatmap", "weights": [[1, 0], [0.5, 0.5]], "tokens": ["x", "y"]},
            {"kind": "scaled-dot-product"},
        ],
    }
    names = ["a", "a/my_stack", "a-my-stack", "a/W_Q", "a-W-Q", "b/weights", "c/result", "c-softmax"]
    raw = {
        "tikz": "".join(rf"\path ({name}.north) -- ({name});" for name in names)
        + r"\fill[red] (b/weights.north west) rectangle (b-weights.south east);",
        "typst": "".join(f'line("{name}.north", (0, 0), stroke: none)\n' for name in names)
        + 'rect("b/weights.north-west", "b-weights.south-east", fill: red, stroke: none)',
    }
    result = build({**spec, "raw": raw}, "--engine", engine)
    assert result.exit_code == 0, result.stderr
    drawn = draw(json.dumps(spec))
    expected = [edge * drawn.scene.unit for edge in shapes(drawn)["b/weights"].box]
    assert red_box((tmp_path / "build/a.pdf").read_bytes()) == pytest.approx(expected, abs=1.5)


@pytest.mark.parametrize("engine", ENGINES)
def test_raw_comes_with_the_last_frame_and_all_frames_have_its_room(build, tmp_path, engine):
    layered = "  tikz: |\n    \\scoped[on background layer] \\fill[red] (q) circle[radius=2mm];\n"
    spec = (
        SPEC.replace("  tikz: |\n", layered)
        + "    floating(circle((0, 0), radius: 1))\ntheme: print\nreveal: [q, softmax]"
    )
    result = build(spec, "--engine", engine)
    assert result.exit_code == 0, result.stderr
    first, last = ((tmp_path / f"build/a.steps/{n}.pdf").read_bytes() for n in (1, 2))
    assert pdfs.size(first) == pytest.approx(pdfs.size(last), abs=0.02)
    assert red_box(last)
    assert not red_box(first)


def test_raw_is_in_every_frame_of_a_sweep_and_follows_its_parts(build, tmp_path):
    sweep = [{"vectors": [[x, 0], [0, 2]]} for x in (1, 3)]
    spec = {
        "kind": "vector-field",
        **sweep[0],
        "sweep": sweep,
        "raw": {"tikz": r"\draw (vector-1) circle (1);"},
    }
    result = build(spec, "-f", "tikz")
    assert result.exit_code == 0, result.stderr
    frames = [(tmp_path / f"build/a.steps/{n}.tikz").read_text() for n in (1, 2)]
    assert all("(vector-1) circle (1);" in frame and "takes its room" not in frame for frame in frames)
    first, second = (float(re.search(r"\(vector-1\) at \(([\d.]+),", frame)[1]) for frame in frames)
    assert second > first + 10


@pytest.mark.parametrize(
    ("raw", "arguments", "words"),
    [
        ("tikz typst", ["-f", "pdf,png"], "the engine embedded"),
        ("tikz typst", ["-f", "typ-plain,tikz,typ"], "the format typ-plain"),
        ("tikz", ["-f", "typ,tex,numbers"], "the format typ"),
        ("typst", ["-f", "typ,tikz"], "the format tikz"),
        pytest.param(
            "typst", ["--engine", "pdflatex"], "the engine pdflatex", marks=pytest.mark.needs("pdflatex")
        ),
    ],
)
def test_an_output_that_lacks_raw_says_so_once(build, raw, arguments, words):
    spec = {"kind": "multi-head", "raw": dict.fromkeys(raw.split(), "mine")}
    result = build(spec, *arguments)
    assert result.exit_code == 0
    assert result.stderr.count("warning:") == 1
    assert f'warning: {words} cannot draw this "raw"' in result.stderr
    assert build(spec, *arguments, "--strict").exit_code == 1


@pytest.mark.parametrize(
    ("engine", "typo", "place", "words"),
    [
        pytest.param(engine, *case, marks=pytest.mark.needs(tool))
        for engine, tool, *case in (
            ("pdflatex", "pdflatex", ("{Mine}", r"{\mine}"), "4:5", r"Undefined control sequence \mine"),
            ("pdflatex", "pdflatex", ("(softmax.", "(sofmax."), "4:5", 'did you mean "softmax"?'),
            ("pdflatex", "pdflatex", ("{Mine};", "{Mine}"), "3:9", "semicolon"),
            ("pdflatex", "pdflatex", ("{Mine}", r"{\input{../a}}"), "4:5", "not found"),
            ("typst", "cetz", ("content(", "contnt("), "7:5", "unknown variable: contnt"),
            ("typst", "cetz", ('"softmax.', '"sofmax.'), "5:10", 'did you mean "softmax"?'),
        )
    ],
)
def test_a_failure_shows_the_engines_message_and_points_at_raw(build, engine, typo, place, words):
    result = build(SPEC.replace(*typo), "--engine", engine)
    assert result.exit_code == 1
    assert f"a.yaml:{place}: error: {engine} failed" in result.stderr
    assert words in result.stderr


@pytest.mark.needs("pdflatex")
def test_raw_tikz_has_no_shell(build, tmp_path):
    build(
        {"kind": "multi-head", "raw": {"tikz": r"\node {shell\the\pdfshellescape};"}}, "--engine", "pdflatex"
    )
    assert "shell0" in pdfs.text((tmp_path / "build/a.pdf").read_bytes())


@pytest.mark.needs("pdflatex")
def test_a_fragment_with_raw_works_twice_in_a_spanish_paper(build, tmp_path):
    tikz = r"\node[right=5mm of softmax] (n) {Mine}; \draw[->] ($(n.south)+(0,-1)$) -- (n);"
    build({"kind": "scaled-dot-product", "theme": "dark", "raw": {"tikz": tikz}}, "-f", "tikz")
    libraries = (tmp_path / "build/a.tikz").read_text().splitlines()[2].partition(": ")[2].rstrip(".")
    pdf, _ = run_latex(
        tmp_path,
        rf"\documentclass{{article}}\usepackage[spanish]{{babel}}\usepackage{{tikz}}{libraries}"
        r"\begin{document}\input{build/a.tikz}\input{build/a.tikz}\end{document}",
    )
    assert pdfs.text(pdf).count("Mine") == 2
