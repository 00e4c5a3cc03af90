import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from attnfig.backends.formats import BINARY, SUFFIXES
from attnfig.diagrams import KINDS
from tests.support import pdfs, processes
from tests.support.figures import ROOT

SPEC = ROOT / "specs/core/scaled-dot-product.yaml"
TOO_WIDE = "kind: flow\nwidth: 1cm\nstack: [{block: Incomprehensibilities}]\n"


def files(folder="."):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return sorted(str(path) for path in found if path.parent.name != ".attnfig-cache")


def test_build_writes_a_pdf_into_build(cli):
    result = cli("build", SPEC)
    assert (result.exit_code, result.stderr) == (0, "")
    assert files() == ["build/scaled-dot-product.pdf"]


def test_build_names_each_format(cli):
    cli("build", SPEC, "-o", "out", "-f", "pdf,svg,png,tex", "-f", "tikz,typ,typ-plain")
    suffixes = [name.removeprefix("out/scaled-dot-product") for name in files()]
    assert suffixes == [".pdf", ".plain.typ", ".png", ".svg", ".tex", ".tikz", ".typ"]


def test_dpi_sets_the_size_of_the_png(cli):
    cli("build", SPEC, "-f", "pdf,png", "--dpi", 720)
    width, _ = pdfs.size(Path("build/scaled-dot-product.pdf").read_bytes())
    assert pdfs.image(Path("build/scaled-dot-product.png").read_bytes()).width == pytest.approx(
        10 * width, abs=1
    )


def test_a_png_over_the_limit_is_refused(cli):
    result = cli("build", SPEC, "-f", "pdf,png", "--dpi", 20000)
    assert result.exit_code == 1
    assert "the limit is 100" in result.stderr
    assert files() == []


def test_set_overrides_keys(cli):
    cli("build", SPEC, "--set", "show_mask=false", "--set", "title=Step 1: scores")
    text = pdfs.text(Path("build/scaled-dot-product.pdf").read_bytes())
    assert "Step 1: scores" in text
    assert "Mask" not in text


def test_strict_makes_a_warning_an_error(cli):
    Path("wide.yaml").write_text(TOO_WIDE)
    strict = cli("build", "wide.yaml", "--strict")
    assert (strict.exit_code, files("build")) == (1, [])
    assert "wide.yaml:2:8: error: the figure needs" in strict.stderr
    lenient = cli("build", "wide.yaml")
    assert (lenient.exit_code, files("build")) == (0, ["build/wide.pdf"])
    assert "wide.yaml:2:8: warning:" in lenient.stderr


def test_strict_lets_a_note_pass(cli):
    result = cli("check", SPEC, "--strict", "--set", "font_size=5")
    assert result.exit_code == 0
    assert "note:" in result.stderr


def test_check_writes_nothing(cli):
    assert cli("check", SPEC).exit_code == 0
    assert files() == []


@pytest.mark.parametrize(
    "format", ["pdf", "svg", "png", "tex", "tikz", "typ", "typ-plain", "numbers", "caption"]
)
def test_emit_prints_what_build_writes(cli, format):
    cli("build", SPEC, "-f", format, "--dpi", 90)
    emitted = cli("emit", "-", "-f", format, "--dpi", 90, input=SPEC.read_bytes())
    assert emitted.stdout_bytes == Path(f"build/scaled-dot-product{SUFFIXES[format]}").read_bytes()


@pytest.mark.parametrize(
    ("format", "engine"),
    [
        ("pdf", "embedded"),
        ("png", "embedded"),
        pytest.param("pdf", "pdflatex", marks=pytest.mark.needs("pdflatex")),
    ],
)
def test_emit_sends_a_picture_through_a_pipe_unchanged(cli, format, engine):
    cli("build", SPEC, "-f", format, "--engine", engine)
    command = [*processes.COMMAND, "emit", SPEC, "-f", format, "--engine", engine]
    piped = subprocess.run(command, capture_output=True, check=True).stdout
    assert piped == Path(f"build/scaled-dot-product.{format}").read_bytes()


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
@pytest.mark.parametrize("format", [*BINARY, "caption"])
def test_emit_gives_a_terminal_only_text(format):
    screen, terminal = os.openpty()
    command = [*processes.COMMAND, "emit", SPEC, "-f", format]
    result = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True)
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 1000)
    os.close(terminal)
    os.close(screen)
    if format in BINARY:
        assert (result.returncode, shown) == (2, b"end")
        assert f"> NAME.{format}" in result.stderr
    else:
        assert (result.returncode, shown) == (0, b"\r\nend")


def test_emit_counts_lines_from_the_block_if_its_origin_lacks_it(cli):
    Path("notes.md").write_text("Nothing here.\n")
    result = cli("emit", "-", "-f", "svg", "--origin", "notes.md:1", input="\nkind: flwo\n")
    assert result.stderr.startswith("notes.md (attnfig block):2:7: error:")


def test_emit_prints_only_errors_for_a_bad_spec(cli):
    result = cli("emit", "-", "-f", "typ", input="kind: flwo\n")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith('<stdin>:1:7: error: unknown kind "flwo"')


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_listed_and_has_a_starter_that_builds(cli, kind):
    assert any(line.startswith(f"{kind} ") for line in cli("kinds").stdout.splitlines())
    assert cli("new", kind).exit_code == 0
    assert Path(f"{kind}.yaml").read_text("utf-8").startswith("#")
    assert cli("build", f"{kind}.yaml", "--strict").exit_code == 0


def test_new_keeps_an_existing_file(cli):
    Path("mine.yaml").write_text("precious")
    assert cli("new", "flow", "mine.yaml").exit_code == 1
    assert Path("mine.yaml").read_text() == "precious"


@pytest.mark.parametrize(
    "arguments",
    [
        ("build",),
        ("build", "nowhere.yaml"),
        ("build", SPEC, "-f", "jpeg"),
        ("build", SPEC, "--set", "title"),
        ("build", SPEC, "--dpi", "0"),
        ("build", SPEC, "--engine", "word"),
        ("emit", SPEC, "-f", "jpeg"),
        ("emit", SPEC, "-f", "svg", "--origin", "notes.md"),
        ("emit", SPEC, "-f", "svg", "--origin", "notes.md:0"),
        ("new", "bar-chart"),
    ],
)
def test_bad_usage_exits_with_2(cli, arguments):
    assert cli(*arguments).exit_code == 2


def test_doctor_says_what_to_install(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = cli("doctor")
    lines = {line.split()[0]: line for line in result.stdout.splitlines()}
    assert result.exit_code == 0
    assert " ok " in lines["embedded"]
    assert "missing" in lines["pdflatex"]
    assert "texlive-latex-extra" in lines["pdflatex"]


def test_a_build_imports_only_what_its_kind_needs(tmp_path):
    spec = ROOT / "specs/core/self-attention.yaml"
    command = [sys.executable, "-X", "importtime", "-m", "attnfig", "build", spec]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "attnfig.diagrams.self_attention.model" in imported
    unneeded = {"numpy", "PIL", "pypdfium2", "uniseg", "attnfig.spec.items", "attnfig.backends.tikz"}
    unneeded |= {"multiprocessing", "attnfig.embed", "attnfig.spec.relations", "attnfig.spec.looks"}
    assert imported & unneeded == set()


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *processes.COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=processes.PATIENCE)


has_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@has_full_device
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize(
    "arguments", [("kinds",), ("--help",), ("new", "flow", "-"), ("emit", SPEC, "-f", "svg")]
)
def test_lost_output_is_an_error(redirection, arguments):
    result = redirected(redirection, *arguments)
    assert result.returncode == 1
    assert re.fullmatch("attnfig: error: cannot write to standard output: .*\n", result.stderr)


@has_full_device
@pytest.mark.parametrize(
    ("redirection", "status"), [(">/dev/full", 1), ("2>/dev/full", 0), ("2>&-", 0), ("<&- >&- 2>&-", 0)]
)
@pytest.mark.slow
def test_a_batch_is_finished_whatever_its_streams(cli, redirection, status):
    for name in "ab":
        Path(f"{name}.yaml").write_text(TOO_WIDE)
    result = redirected(redirection, "build", ".")
    assert (result.returncode, files("build")) == (status, ["build/a.pdf", "build/b.pdf"])
    assert "Traceback" not in result.stderr
    assert redirected(redirection, "build", "nowhere.yaml").returncode == 2


def test_a_pipe_that_nobody_reads_ends_a_command_in_silence():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*processes.COMMAND, "kinds"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, b"")


def test_a_closed_standard_input_is_an_error():
    result = redirected("<&-", "emit", "-", "-f", "svg")
    assert (result.returncode, result.stderr) == (1, "<stdin>: error: standard input is closed\n")


def test_inspect_says_what_is_assumed(cli):
    result = cli("inspect", ROOT / "specs/data/bert_bank.npz")
    assert result.exit_code == 0
    assert "layer, head, query, key" in result.stdout
    assert "river" in result.stdout


def test_capture_keeps_a_file_of_the_users_own(cli):
    Path("mine.npz").write_bytes(b"precious")
    result = cli("capture", "some-model", "text", "-o", "mine.npz")
    assert (result.exit_code, Path("mine.npz").read_bytes()) == (1, b"precious")
    assert "--force" in result.stderr


@pytest.mark.needs("torch", "transformers")
@pytest.mark.parametrize(
    ("model", "word"), [("distilbert/distilgpt2", "café"), ("google-t5/t5-small", "translate")]
)
def test_a_captured_file_needs_no_further_keys(cli, model, word):
    result = cli("capture", model, "translate English to French: a café", "-o", "a.npz")
    if "cannot be reached" in result.stderr or "there is no model" in result.stderr:
        pytest.skip(f"{model} cannot be downloaded")
    assert result.exit_code == 0
    Path("a.yaml").write_text("kind: heatmap\ndata: a.npz\nlayer: 1\nhead: 2\nmerge: words")
    result = cli("emit", "a.yaml", "-f", "numbers", "--strict")
    table = json.loads(result.stdout)["weights"]
    assert word in table["columns"]
    assert [sum(row) for row in table["values"]] == pytest.approx([1] * len(table["rows"]), abs=1e-4)
