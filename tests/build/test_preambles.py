"""`--shared-preamble`: what the sources share, written once beside them."""

import pytest
import typst

from tests.support import pdfs
from tests.support.papers import run_latex

SPECS = {
    "plain": "kind: transformer",
    "maths": r"{kind: flow, font: sans, stack: [{block: '<s> $\bm{x}_{i+1} \text{a} \dots$'}, {op: add}]}",
}


@pytest.fixture
def figures(tmp_path):
    (folder := tmp_path / "figures").mkdir()
    for name, spec in SPECS.items():
        (folder / f"{name}.yaml").write_text(spec)
    return folder


def build_both(cli, figures, format):
    for folder, flags in (("whole", []), ("my figs", ["--shared-preamble"])):
        result = cli("build", figures, "-o", folder, "-f", format, *flags)
        assert result.exit_code == 0, result.stderr


@pytest.mark.needs("pdflatex")
def test_fragments_look_the_same_and_find_the_preamble_from_any_folder(cli, tmp_path, figures):
    build_both(cli, figures, "tikz")
    head = r"\documentclass{article}\usepackage{tikz,amsmath,bm}\usepackage[french]{babel}\pagestyle{empty}"
    bodies = ("".join(rf"x\input{{{f}/{n}.tikz}}x\par " for n in SPECS) for f in ("whole", "my figs"))
    pdf, _ = run_latex(tmp_path, head + r"\begin{document}" + r"\newpage ".join(bodies) + r"\end{document}")
    assert "Softmax" in pdfs.text(pdf)
    assert pdfs.pixels(pdf, 0) == pdfs.pixels(pdf, 1)
    assert (tmp_path / "my figs/plain.tikz").read_text().partition(r"\begin{tikzpicture}")[0].count("\n") <= 5


@pytest.mark.parametrize(
    ("format", "suffix"),
    [("typ-plain", "plain.typ"), pytest.param("typ", "typ", marks=pytest.mark.needs("cetz"))],
)
def test_typst_looks_the_same_and_defines_no_helper_itself(cli, tmp_path, figures, format, suffix):
    build_both(cli, figures, format)
    for name in SPECS:
        whole, shared = (tmp_path / folder / f"{name}.{suffix}" for folder in ("whole", "my figs"))
        assert pdfs.pixels(typst.compile(str(whole))) == pdfs.pixels(typst.compile(str(shared)))
        assert ["let label(" in path.read_text() for path in (whole, shared)] == [True, False]


def test_the_preamble_is_the_same_for_any_figure_comes_back_and_is_guarded(cli, tmp_path, figures):
    def build(name, *flags):
        return cli("build", figures / f"{name}.yaml", "-f", "tikz", "--shared-preamble", *flags)

    preamble = tmp_path / "build/attnfig.preamble.tex"
    build("plain")
    first = preamble.read_text()
    build("maths")
    assert "1 unchanged" in build("plain").output
    preamble.unlink()
    build("plain")
    assert preamble.read_text() == first
    preamble.write_text(first + "% mine\n")
    assert "attnfig.preamble.tex was edited" in build("plain").stderr
    assert preamble.read_text().endswith("% mine\n")


def test_a_figure_may_not_take_the_preambles_name(cli, tmp_path):
    (tmp_path / "attnfig.preamble.yaml").write_text(SPECS["plain"])
    result = cli("build", "attnfig.preamble.yaml", "-f", "typ", "--shared-preamble")
    assert (result.exit_code, "rename the spec" in result.stderr) == (1, True)


def test_the_flag_needs_a_format_that_has_a_preamble(cli, figures):
    result = cli("build", figures, "-f", "pdf,tex", "--shared-preamble")
    assert (result.exit_code, "needs one of the formats tikz" in result.stderr) == (2, True)
