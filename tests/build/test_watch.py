import os
import signal
from pathlib import Path

import pytest

from tests.support import pdfs
from tests.support.processes import running, until

pytestmark = pytest.mark.slow


@pytest.fixture
def watch(figures):
    with running("build", figures, "--watch", "--depfile", "figs.d") as watch:
        assert "3 built, 0 unchanged, 0 failed" in watch.read_to("Watching")
        yield watch


def save(path, text):
    """As an editor does, by a rename."""
    Path(".saving").write_text(text, "utf-8")
    Path(".saving").replace(path)


def shown(name):
    return pdfs.text(Path(f"build/{name}.pdf").read_bytes())


def test_a_save_rebuilds_what_reads_it(watch, figures):
    save(figures / "style.yaml", "title: Styled")
    assert watch.read_to(" built, ") == "figs/block.yaml -> build/block.pdf\n1 built, 2 unchanged, 0 failed\n"
    assert "Styled" in shown("block")
    (figures / "data/tokens.txt").write_text("dog\nran\n")
    watch.read_to("1 built, 2 unchanged, 0 failed")
    assert "dog" in shown("my map é")
    Path("build/block.pdf").unlink()
    until(Path("build/block.pdf").exists)
    watch.process.send_signal(signal.SIGINT)
    assert watch.exit_code() == 0


def test_it_outlives_errors(watch, figures):
    save(figures / "block.yaml", "kind: [flow")
    assert "figs/block.yaml:1:" in watch.read_to(" built, ")
    assert "One" in shown("block")
    save(figures / "block.yaml", "kind: flow\nextends: style.yaml\nstack: [{block: Mended}]")
    assert "1 built, 2 unchanged, 0 failed" in watch.read_to(" built, ")
    assert "Mended" in shown("block")


def test_it_outlives_a_figure_that_kills_its_process(figures, tmp_path):
    fake = tmp_path / "typst"
    script = '[ "$1" = --version ] && exit\ngrep -q Fatal figure.typ && kill -9 $PPID\necho made > figure.pdf'
    fake.write_text(f"#!/bin/sh\n{script}\n")
    fake.chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "TMPDIR": str(tmp_path)}
    with running("build", figures, "--watch", "--engine", "typst", env=environment) as watch:
        watch.read_to("Watching")
        save(figures / "data/tokens.txt", "Fatal\nsat\n")
        assert "was killed" in watch.read_to("0 built, 2 unchanged, 1 failed")
        save(figures / "data/tokens.txt", "dog\nsat\n")
        watch.read_to("1 built, 2 unchanged, 0 failed")


def test_it_notices_a_new_spec_and_then_the_data_that_it_waits_for(watch, figures):
    (figures / "new").mkdir()
    save(figures / "new/late.yaml", "kind: heatmap\ndata: ../../elsewhere/w.csv")
    assert "there is no such file" in watch.read_to("0 built, 3 unchanged, 1 failed")
    Path("elsewhere").mkdir()
    save("elsewhere/w.csv", "1,0\n0,1\n")
    watch.read_to("1 built, 3 unchanged, 0 failed")
    assert Path("build/new/late.pdf").exists()
    assert "elsewhere/w.csv" in Path("figs.d").read_text("utf-8")
    (figures / "new/late.yaml").unlink()
    watch.read_to("0 built, 3 unchanged, 0 failed")
