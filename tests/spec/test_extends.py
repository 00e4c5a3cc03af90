from pathlib import Path

import pytest

import attnfig
from attnfig.diagrams import KINDS, starter
from tests.support.figures import draw, messages, words

BLOCK = "kind: flow\nstack: [{block: One, id: one}]\n"


@pytest.fixture
def write(cli):
    def write(**files):
        for name, text in files.items():
            path = Path(name.replace("__", "/") + ".yaml")
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        return path

    return write


def test_mappings_merge_lists_are_replaced_and_the_nearer_wins(write):
    spec = write(
        far="font_size: 7\ntitle: Far\nedit: {one: {label: Edited}}\ncallouts: [{at: one, text: old}]",
        near="extends: far.yaml\nfont_size: 9\nedit: {one: {fill: teal}}",
        a=BLOCK + "extends: near.yaml\ntitle:\ncallouts: [{at: one, text: new}]",
    )
    drawn = draw(spec)
    assert sorted(words(drawn)) == ["Edited", "new"]
    assert (drawn.figure.spec.font_size, drawn.figure.spec.edit["one"].fill) == (9, "#008080")


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_extends(write, kind):
    spec = write(style="font_size: 8.5", a=starter(kind) + "\nextends: style.yaml")
    assert draw(spec).scene.unit == pytest.approx(0.85)


def test_a_path_is_relative_to_the_file_that_names_it(write):
    spec = write(common__map="kind: heatmap\ndata: w.csv", figs__a="extends: ../common/map.yaml")
    Path("common/w.csv").write_text(",cat,sat\ncat,1,0\nsat,0,1\n")
    assert "cat" in words(draw(spec))


def test_an_override_reaches_into_the_base_or_names_it(write):
    spec = write(base=BLOCK, a="title: A")
    assert sorted(words(draw(spec, "stack.0.block=Two", "extends=base.yaml"))) == ["A", "Two"]


def test_python_extends_too(write):
    write(base="kind: heatmap\nweights: [[1, 0], [0, 1]]")
    for figure in (attnfig.figure(extends="base.yaml"), attnfig.figure({"extends": Path("base.yaml")})):
        assert figure.numbers()["weights"]["values"] == [[1, 0], [0, 1]]


def test_a_panel_extends_a_figure_but_not_its_page(write):
    spec = write(one=BLOCK + "theme: dark\nwidth: 1mm", a="kind: panels\npanels: [{extends: one.yaml}]")
    assert "One" in words(draw(spec))


@pytest.mark.parametrize(
    ("base", "message"),
    [
        ("fnot: sans", 'base.yaml:1:1: error: unknown key "fnot"'),
        ("[a, b]", "a.yaml:3:10: error: base.yaml is not a mapping"),
        ("extends: gone.yaml", "base.yaml:1:10: error: cannot read gone.yaml"),
        ("extends: [x.yaml, y.yaml]", 'base.yaml:1:10: error: "extends" is the path of one file'),
        ("extends: a.yaml", "cycle: a.yaml -> base.yaml -> a.yaml\n"),
        ("extends: ./base.yaml", "cycle: a.yaml -> base.yaml -> base.yaml\n"),
    ],
)
def test_a_fault_is_shown_where_it_stands(write, base, message):
    (found,) = messages(write(base=base, a=BLOCK + "extends: base.yaml"))
    assert message in found


@pytest.mark.parametrize(
    "key", ["theme: dark", "font: sans", "font_size: 9", "cetz_version: 0.4.2", "alt: A"]
)
def test_a_panel_itself_may_not_set_a_key_of_the_page(key):
    assert "is for the whole figure" in messages(f"kind: panels\npanels: [{{kind: multi-head, {key}}}]")[0]


def test_panels_that_extend_their_own_figure_are_refused(write):
    assert "this figure contains itself" in messages(write(a="kind: panels\npanels: [{extends: a.yaml}]"))[0]


def test_a_folder_build_skips_only_what_is_extended_and_has_no_kind(cli, write):
    write(style="title: S", a=BLOCK + "extends: style.yaml", b="extends: a.yaml", stray="title: S")
    for count in ("2 built, 0 unchanged, 1 failed\n", "0 built, 2 unchanged, 1 failed\n"):
        result = cli("build", ".")
        assert result.stdout.endswith(count)
        assert result.stderr.startswith('stray.yaml:1:1: error: "kind" is missing')
    write(a=BLOCK, stray=BLOCK)
    assert cli("build", ".").stderr.startswith('style.yaml:1:1: error: "kind" is missing')


def test_a_cycle_of_bases_is_not_skipped(cli, write):
    write(a="extends: b.yaml", b="extends: a.yaml")
    result = cli("build", ".")
    assert result.stdout == "0 built, 0 unchanged, 2 failed\n"
    assert "cycle" in result.stderr


def test_a_fault_in_a_base_is_said_once(cli, write):
    write(style="font: 'serif", a=BLOCK + "extends: style.yaml", b=BLOCK + "extends: style.yaml")
    result = cli("build", ".")
    assert result.stdout == "0 built, 0 unchanged, 2 failed\n"
    assert result.stderr.count("error:") == 1
    assert result.stderr.endswith("a.yaml: failed\nb.yaml: failed\n")


def test_two_folders_may_each_have_a_style(cli, write):
    spec = BLOCK + "extends: style.yaml"
    write(x__style="title: X", x__a=spec, y__style="title: Y", y__b=spec)
    assert cli("build", "x", "y").stdout.endswith("2 built, 0 unchanged, 0 failed\n")


def test_a_warning_in_a_base_names_each_spec(cli, write):
    write(style="width: 2mm", a=BLOCK + "extends: style.yaml", sub__b=BLOCK + "extends: ../style.yaml")
    shown = cli("check", ".").stderr
    assert shown.count("\nstyle.yaml:1:8: warning") == 1 and shown.startswith("style.yaml:1:8: warning")
    assert "  in: a.yaml\n" in shown and "  in: sub/b.yaml\n" in shown


def test_a_broken_spec_does_not_make_a_figure_of_its_base(cli, write):
    write(style="title: S", a="extends: 'style.yaml'  # shared\nstack: [")
    assert cli("build", ".").stdout == "0 built, 0 unchanged, 1 failed\n"


def test_a_base_that_fails_as_a_figure_is_explained(cli, write):
    write(base="kind: flow", a="extends: base.yaml\nstack: [{block: One}]")
    assert "base.yaml: note: other specs extend this one" in cli("build", ".").stderr


def test_a_default_that_the_kind_lacks_can_be_taken_away(write):
    spec = write(style="color_scale: {type: sqrt}", a=BLOCK + "extends: style.yaml\ncolor_scale:")
    assert words(draw(spec)) == ["One"]


def test_a_style_that_panels_lose_is_noted(write):
    panels = "kind: panels\npanels: [{extends: one.yaml}]\n"
    spec = write(one=BLOCK + "theme: print", a=panels)
    assert 'does not take "theme"' in messages(spec)[0]
    assert messages(write(a=panels + "theme: print")) == []
