import xml.etree.ElementTree as xml

import pytest
import typst

from attnfig.engines import embedded, fonts, programs
from attnfig.errors import Problem
from tests.support import pdfs
from tests.support.figures import ROOT, attempt, draw, messages, output

SPEC = ROOT / "specs/core/self-attention.yaml"
CHINESE = ROOT / "specs/core/scaled-dot-product-zh.yaml"
LATEX = [
    pytest.param(name, marks=pytest.mark.needs(name, "pdftocairo"))
    for name in ("pdflatex", "xelatex", "lualatex")
]
ENGINES = ["embedded", pytest.param("typst", marks=pytest.mark.needs("cetz")), *LATEX]


@pytest.fixture
def no_installed_fonts(monkeypatch):
    embedded = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(fonts, "font_set", lambda *_: embedded)


@pytest.mark.parametrize("engine", ENGINES)
def test_each_engine_gives_the_same_figure_in_every_picture_format(cli, tmp_path, engine):
    result = cli("build", SPEC, "--engine", engine, "-f", "pdf,svg,png", "--dpi", 144, "--set", "alt=A & B")
    assert result.exit_code == 0
    pdf, svg, png = (
        (tmp_path / f"build/self-attention.{suffix}").read_bytes() for suffix in ("pdf", "svg", "png")
    )
    assert pdfs.drift(pdf, output(draw(SPEC), "pdf"))[0] <= 1.5
    assert pdfs.image(png).size == pytest.approx([2 * side for side in pdfs.size(pdf)], abs=1)
    assert pdfs.image(png).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert xml.fromstring(svg)[0].text == "A & B"


@pytest.mark.parametrize("engine", ENGINES)
def test_the_same_input_gives_the_same_bytes(engine):
    assert output(draw(SPEC), "pdf", engine) == output(draw(SPEC), "pdf", engine)


@pytest.mark.parametrize(
    ("engine", "advice"), [("typst", "Typst"), ("xelatex", "texlive-xetex"), ("latex", "TeX Live")]
)
def test_a_missing_engine_says_what_to_install(cli, monkeypatch, engine, advice):
    monkeypatch.setenv("PATH", "")
    result = cli("build", SPEC, "--engine", engine)
    assert result.exit_code == 1
    assert "is not installed" in result.stderr
    assert advice in result.stderr


def test_an_engine_that_hangs_is_stopped(cli, tmp_path, monkeypatch):
    program = tmp_path / "pdflatex"
    program.write_text("#!/bin/sh\nexec sleep 30\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(programs, "TIMEOUT", 0.2)
    assert "stopped at the limit" in cli("build", SPEC, "--engine", "pdflatex").stderr


def test_pdflatex_refuses_chinese_and_names_the_engine_to_use():
    with pytest.raises(Problem, match="pdflatex cannot set") as raised:
        output(draw(CHINESE), "pdf", "pdflatex")
    assert "xelatex" in raised.value.diagnostic.hint


def test_a_missing_glyph_names_the_character_its_line_and_a_font(no_installed_fonts):
    (message,) = messages("kind: scaled-dot-product\ntitle: A 字")
    assert message.startswith('spec.yaml:2:8: error: no font has "字" (U+5B57')
    assert "Noto Serif CJK" in message


def test_an_embedded_font_stands_in_with_a_note(no_installed_fonts):
    drawn, report = attempt(SPEC, "font=times")
    assert drawn.fonts.families == ("Libertinus Serif",)
    assert [diagnostic.severity for diagnostic in report.diagnostics] == ["note"]


@pytest.mark.needs("pdflatex", "xelatex", "times", "sans")
@pytest.mark.parametrize("font", ["times", "sans", "DejaVu Serif"])
def test_other_fonts_agree_between_typst_and_latex(font):
    drawn = draw(ROOT / "specs/core/scaled-dot-product-callouts.yaml", f"font={font}")
    assert drawn.fonts.families[0] != "New Computer Modern"
    distance, glyph = pdfs.drift(output(drawn, "pdf"), output(drawn, "pdf", "latex"))
    assert distance <= 1.5, glyph


@pytest.mark.slow
def test_a_long_watch_does_not_use_up_typsts_file_ids():
    for _ in range(2**16):
        embedded._compiler("", embedded.font_set(False))
    assert embedded.query("#metadata(7)", embedded.font_set(False)) == 7


def fake_typst(folder, monkeypatch, version, complaint):
    program = folder / "typst"
    program.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo "typst {version} (abc)" && exit\n'
        f'echo "{complaint}" >&2; exit 1\n'
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def test_the_engine_and_the_doctor_name_a_typst_that_is_too_old(cli, tmp_path, monkeypatch):
    fake_typst(tmp_path, monkeypatch, "0.11.1", "error: unexpected argument")
    message = "attnfig needs Typst 0.13 or later, and this is 0.11.1"
    assert f"error: {message}" in cli("build", SPEC, "--engine", "typst").stderr
    assert f"typst        missing  {message}" in cli("doctor").stdout


def test_the_engine_passes_on_what_a_figure_needs(cli, tmp_path, monkeypatch):
    message = "the circled S in this figure needs Typst 0.15 or later, and this is 0.13.1"
    fake_typst(tmp_path, monkeypatch, "0.13.1", f"figure.typ:9:2: error: assertion failed: {message}")
    assert f"error: {message}\n  hint: upgrade typst" in cli("build", SPEC, "--engine", "typst").stderr
    assert "typst        ok" in cli("doctor").stdout
