"""`macros`, `venue` and `width`, in whole figures."""

from pathlib import Path

import pytest

import attnfig
from attnfig import inputs
from attnfig.diagrams import KINDS, starter
from attnfig.errors import Report
from attnfig.layout.passes.venue_checks import check
from attnfig.themes.venues import venues
from tests.support import pdfs
from tests.support.figures import ROOT, attempt, draw, messages, output, shapes, texts, words

SPECS = ROOT / "specs"
MACROS = r"macros: {vq: '\bm{z}', '\half': '#1/2', name: Ours}" + "\n"
HEATMAP = "kind: heatmap\nweights: [[1, 0], [0.5, 0.5]]\n"
FLOW = "kind: flow\nstack: [{block: A, subtitle: small}]\n"
COLUMN = 219.09


def tex_size(drawn):
    return tuple(side * drawn.scene.unit * 72.27 / 72 for side in (drawn.scene.width, drawn.scene.height))


def warnings(spec, *overrides):
    return [d.message for d in attempt(spec, *overrides)[1].diagnostics if d.severity == "warning"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_takes_macros_and_meets_the_strictest_venue(kind):
    drawn = draw(starter(kind), "venue=AAAI", "width=", r"macros.name=Ours", r"title=By \name")
    assert "By Ours" in words(drawn)
    assert min(text.size for text in texts(drawn)) * drawn.scene.unit >= 9 - 1e-9
    assert tex_size(drawn)[0] <= 505.89 + 1e-6


@pytest.mark.parametrize(
    "spec",
    [
        "kind: multi-head\nedit: {concat: {label: '$\\half\\vq$'}}",
        "kind: multi-head\nn_heads: '$\\half\\vq$'",
        "kind: transformer\ninput: '$\\half\\vq$'",
        "kind: self-attention\ncallouts: [{at: sum, text: '$\\half\\vq$'}]",
        "kind: self-attention\nindices: ['\\vq']\nlabels: {input: '$\\half{#1}$'}",
        "kind: flow\nstack: [{block: A, ports: {p: '$\\half\\vq$'}}]",
        "kind: vector-field\nvectors: [[1, 0]]\nnames: ['$\\half\\vq$']\nsweep: [{temperature: 2}]",
        HEATMAP + "title: '$\\half\\vq$'\nminus: {weights: [[0, 1], [0, 1]]}",
        "kind: panels\npanels: [{kind: multi-head, title: '$\\half\\vq$'}]",
        "kind: panels\npanels: [{kind: multi-head}]\nedit: {a/concat: {label: '$\\half\\vq$'}}",
        "kind: panels\npanels: [{kind: multi-head, macros: {own: '\\half\\vq'}, title: '$\\own$'}]",
    ],
)
def test_macros_reach_every_label(spec):
    assert any("z/2" in word for word in words(draw(MACROS + spec)))


@pytest.mark.parametrize("spec", [HEATMAP, "kind: self-attention\n", "kind: transformer\ndetail: tokens\n"])
def test_tokens_stay_literal(spec):
    found = words(draw(MACROS + spec + r"tokens: ['\name', '$\vq$']"))
    assert {r"\name", r"$\vq$"} <= set(found)


def test_a_redefined_command_is_expanded_once_and_only_in_the_users_labels(tmp_path):
    (tmp_path / "m.tex").write_text(r"\let\old\alpha \def\alpha{\old\old} \def\vec{\tikz} \def\times{\tikz}")
    for spec in ("kind: transformer\ninput: $\\alpha$", "kind: self-attention\ntitle: $\\alpha$"):
        assert "αα" in words(draw(spec, f"macros={tmp_path / 'm.tex'}"))


def test_files_are_relative_follow_input_and_are_recorded(tmp_path):
    (tmp_path / "tex").mkdir()
    (tmp_path / "tex/all.tex").write_text("\\input{more}\\input{glyphtounicode}\\def\\a{\\b{} one}")
    (tmp_path / "tex/more.tex").write_text("\\input{all.tex}\\def\\b{two}\\def\\c{old}")
    (tmp_path / "f.yaml").write_text(FLOW + "macros: [tex/all.tex, {c: new}]\ntitle: \\a, \\c")
    with inputs.recording() as read:
        assert "two one, new" in words(draw(tmp_path / "f.yaml"))
    assert {"all.tex", "more.tex"} <= {Path(name).name for name in read.files}


def test_an_unclosed_definition_is_placed_in_its_file(tmp_path):
    (tmp_path / "m.tex").write_text("\n\\newcommand{\\most}{99% of it}\n")
    (message,) = messages(FLOW, f"macros={tmp_path / 'm.tex'}")
    assert "m.tex:2:1: error: a { in this definition is never closed" in message


def test_expand_and_python_take_macros(cli):
    spec = (
        MACROS + "kind: panels\ntitle: \\name\npanels:\n- {kind: transformer, input: '$\\vq$', title: \\name}"
    )
    spec += "\n- {kind: self-attention, indices: ['\\vq'], labels: {input: '$\\half{#1}$'}}"
    printed = cli("expand", "-", input=spec).stdout
    assert "macros" not in printed
    assert draw(printed).scene == draw(spec).scene
    figure = attnfig.figure(kind="multi-head", macros={"name": "Ours"}, title=r"\name", venue="acl")
    assert "Ours" in pdfs.text(figure.save("f.pdf").read_bytes())


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("macros: gone.tex", "cannot read gone.tex"),
        ("macros: [[a]]", "a .tex file or a mapping"),
        (r"macros: '\newcommand{\a}{b}'", "a .tex file or a mapping"),
        ("macros: {d_k: x}", "cannot be the name of a macro"),
        ("macros: {a: [x]}", "put it in quotes"),
        ("macros:\n  norm: \\lVert #1 \\rVert", r"in quotes: '\lVert #1 \rVert'"),
        ("macros: {a: '\\tikz'}\ntitle: $\\a$", r"the macro \a (spec.yaml:3) cannot be set"),
        ("venue: nerips\nwidth: column", 'did you mean "neurips"?'),
        ("venue: EMNLP 2025", 'did you mean "acl"?'),
        ("width: column", "add venue:"),
        ("venue: acl\nwidth: \\columnwidth", 'did you mean "column"?'),
    ],
)
def test_a_slip_gets_one_message_with_the_fix(keys, expected):
    (message,) = [message for message in messages(FLOW + keys) if ": error: " in message]
    assert expected in message
    assert message.startswith("spec.yaml:")


@pytest.mark.parametrize(
    ("venue", "width", "points"),
    [
        ("acl", "column", COLUMN),
        ("acl", "Text", 455.24),
        ("NeurIPS", "column", 397.48),
        ("ieee", "text", 516),
        ("ieee-compsoc", "column", 243.91),
        ("aistats", "column", 234.88),
        ("colm", "text", 397.48),
        ("acmsmall", "text", 395.82),
        ("acm-manuscript", "text", 430),
    ],
)
def test_a_matrix_fills_a_named_width(venue, width, points):
    pdf = output(draw(HEATMAP, f"venue={venue}", f"width={width}"), "pdf")
    assert pdfs.size(pdf)[0] * 72.27 / 72 == pytest.approx(points, abs=0.02)


@pytest.mark.parametrize(
    "name", ["weights/compare", "computed/masks", "weights/head-grid", "weights/overlay"]
)
def test_figures_of_matrices_are_exactly_a_column_wide(name):
    assert tex_size(draw(SPECS / f"{name}.yaml", "venue=acl", "width=column"))[0] == pytest.approx(
        COLUMN, abs=0.02
    )


def test_panels_fold_rather_than_cramp_their_matrices():
    for width, is_folded in (("column", True), ("text", False)):
        found = shapes(draw(SPECS / "weights/compare.yaml", "venue=acl", f"width={width}"))
        assert (found["b/weights"].box.top > found["a/weights"].box.bottom) == is_folded


def test_a_panel_takes_the_figures_venue():
    spec = "kind: panels\nvenue: acl\npanels: [{kind: mask, mask: causal, length: 8, width: column}]"
    assert tex_size(draw(spec))[0] == pytest.approx(COLUMN + 4, abs=1)


def test_with_no_width_the_text_is_a_limit_and_not_a_goal():
    assert tex_size(draw(HEATMAP, "venue=lncs")) == tex_size(draw(HEATMAP))
    grid = SPECS / "weights/head-grid.yaml"
    assert tex_size(draw(grid, "venue=lncs", "width="))[0] <= 347.12 < tex_size(draw(grid, "width="))[0]
    (warning,) = warnings("kind: flow\nvenue: lncs\nstack: [{block: " + "W" * 60 + "}]")
    assert "the text of lncs" in warning


def test_the_spec_wins_over_the_venue_and_the_venue_over_the_theme():
    def type_of(*overrides):
        drawn = draw(FLOW, *overrides)
        return drawn.fonts.generic, drawn.scene.font_size

    assert type_of("venue=aaai", "theme=slides") == ("times", 9)
    assert type_of("venue=aaai", "font=serif", "font_size=10") == ("serif", 10)


@pytest.mark.parametrize(("venue", "size"), [("aaai", 9), ("ieee", 8), ("lncs", 6)])
def test_text_that_is_too_small_is_a_warning(venue, size):
    assert not warnings(FLOW, f"venue={venue}", f"font_size={size}")
    (warning,) = warnings(FLOW, f"venue={venue}", f"font_size={size - 0.5}")
    assert f"text of {size} pt or more" in warning


def test_the_rules_are_measured_on_every_frame():
    drawn, report = draw(FLOW, "venue=icml", "font_size=4"), Report()
    check([drawn.scene], drawn.figure.spec, venues()["icml"], report)
    assert not report.diagnostics
    scenes = [drawn.scene._replace(items=()), drawn.scene]
    stricter = venues()["icml"]._replace(min_stroke=0.6, min_text=5)
    check(scenes, drawn.figure.spec, stricter, report)
    assert len(report.diagnostics) == 2
    assert any("the thinnest has 0.5 pt" in d.message for d in report.diagnostics)


@pytest.mark.parametrize(
    ("keys", "format", "remedy", "is_noted"),
    [
        ("venue: icml", "pdf", "--engine pdflatex", True),
        ("venue: icml", "tikz", "--engine pdflatex", False),
        ("venue: icml\ntitle: A title", "tikz", "no title inside", True),
        ("venue: icml", "tikz", "no title inside", False),
        ("venue: iclr\ntitle: A title", "tikz", "no title inside", False),
        ("venue: acl", "pdf", "theme: print", True),
        ("venue: acl\ntheme: print", "pdf", "theme: print", False),
        ("venue: aaai", "pdf", "CMYK", True),
        ("venue: aaai", "tikz", r"\input", True),
        ("venue: aaai", "pdf", r"\input", False),
        ("venue: cvpr\nfont: serif", "pdf", "font: times", True),
        ("venue: cvpr", "pdf", "font: times", False),
    ],
)
def test_a_rule_is_noted_unless_it_is_met(cli, keys, format, remedy, is_noted):
    Path("f.yaml").write_text(FLOW + keys)
    result = cli("build", "f.yaml", "-f", format, "--strict")
    assert result.exit_code == 0
    assert (remedy in result.stderr) == is_noted
    assert not is_noted or "f.yaml:3:8: note:" in result.stderr


@pytest.mark.needs("pdflatex", "pdffonts")
@pytest.mark.parametrize("venue", ["icml", "lncs", "beamer"])
def test_no_pdf_has_a_type_3_font(cli, venue):
    label = r"\$5 <s> ▁é → $\mathbb{1} \bm{\alpha} \mathscr{L} \texttt{a\_b} \textsf{c} \textit{d}$"
    Path("f.yaml").write_text(f"{HEATMAP}venue: {venue}\ntitle: '{label}'", "utf-8")
    assert cli("build", "f.yaml").exit_code == 0
    assert "Type 3" not in pdfs.font_types(Path("build/f.pdf").read_bytes())
    result = cli("build", "f.yaml", "--engine", "pdflatex")
    assert (result.exit_code, "CID" in result.stderr) == (0, False)
    assert pdfs.font_types(Path("build/f.pdf").read_bytes()) == {"Type 1"}


def test_the_papers_figures_build_as_their_comments_say(cli):
    assert cli("build", SPECS / "paper", "-f", "pdf,png", "--strict").exit_code == 0
    widths = {path.stem: pdfs.size(path.read_bytes())[0] * 72.27 / 72 for path in Path("build").glob("*.pdf")}
    assert widths.keys() == {"analysis", "method"}
    assert widths["method"] < widths["analysis"] == pytest.approx(COLUMN, abs=0.02)
    red, green, blue = pdfs.image(Path("build/method.png").read_bytes()).convert("RGB").split()
    assert red.tobytes() == green.tobytes() == blue.tobytes()
    method, analysis = (draw(SPECS / f"paper/{name}.yaml") for name in ("method", "analysis"))
    assert method.scene.font_size == analysis.scene.font_size
    assert method.fonts.generic == "times"
    assert any("Attn(q) ∈ ℝ" in word.replace(" (", "(") for word in words(method))


def test_a_figure_higher_than_a_page_gets_a_note():
    tower = "kind: flow\nvenue: iclr\nstack:\n"
    assert "more than a page has room for" in messages(tower + "- block: x\n" * 40)[0]
    assert messages(tower + "- block: x\n" * 10) == []


def test_a_mistyped_text_macro_is_a_warning():
    (found,) = messages("kind: flow\nmacros: {model: FlashNet}\nstack: [{block: '\\modle'}]")
    assert "warning: \\modle is no macro" in found
    assert "did you mean \\model?" in found


def test_an_input_is_found_from_the_papers_folder(tmp_path):
    (tmp_path / "tex").mkdir()
    (tmp_path / "tex/main.tex").write_text(r"\input{tex/more}")
    (tmp_path / "tex/more.tex").write_text(r"\def\name{FlashNet}")
    assert words(draw(f"kind: flow\nmacros: {tmp_path}/tex/main.tex\nstack: [{{block: '\\name'}}]")) == [
        "FlashNet"
    ]
