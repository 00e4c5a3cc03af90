"""The papers in examples/, built as their authors would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import pdfs
from tests.support.figures import ROOT

pytestmark = pytest.mark.slow

LATEXMK = ["latexmk", "-interaction=nonstopmode"]
# The folder, the command, the file that it must do without, and the suffix of the figures.
BUILDS = [
    pytest.param(
        "latex", ["make"], "latexmkrc", ".tikz", marks=pytest.mark.needs("make", "pdflatex"), id="make"
    ),
    pytest.param("latex", LATEXMK, "Makefile", ".tikz", marks=pytest.mark.needs("latexmk"), id="latexmk"),
    pytest.param(
        "typst", ["make"], "none", ".plain.typ", marks=pytest.mark.needs("make", "typst"), id="typst"
    ),
]


class Paper:
    def __init__(self, folder, language, command, without):
        self.folder, self.command = folder / "my paper", command
        left_out = shutil.ignore_patterns(without, "generated", "paper.pdf", "*.aux", "*.fdb_latexmk")
        shutil.copytree(ROOT / f"examples/paper-{language}", self.folder, ignore=left_out)

    def run(self, **environment):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = {**os.environ, "PATH": path, "MAKEFLAGS": "", **environment}
        return subprocess.run(
            self.command, cwd=self.folder, env=env, capture_output=True, text=True, check=False
        )

    def times(self):
        files = [*self.folder.glob("paper.pdf"), *self.folder.glob("generated/*.t*")]
        return {file.name: file.stat().st_mtime_ns for file in files}

    def rebuilt(self, **environment):
        before, result = self.times(), self.run(**environment)
        assert result.returncode == 0, result.stdout[-2000:] + result.stderr
        assert "warning:" not in result.stderr
        assert "Overfull" not in result.stdout
        return {name for name, time in self.times().items() if before.get(name) != time}

    def edit(self, name, old, new):
        (file,) = self.folder.rglob(name)
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def text(self):
        return pdfs.text((self.folder / "paper.pdf").read_bytes())


@pytest.mark.parametrize(("language", "command", "without", "suffix"), BUILDS)
def test_only_what_changed_is_built_again(tmp_path, language, command, without, suffix):
    paper = Paper(tmp_path, language, command, without)
    assert paper.rebuilt() == {"paper.pdf", f"method{suffix}", f"window{suffix}"}
    assert "SoftMax" in paper.text()
    assert "??" not in paper.text()
    assert paper.rebuilt() == set()

    paper.edit("method.yaml", "label: Window", "label: Band")
    assert paper.rebuilt() == {"paper.pdf", f"method{suffix}"}
    assert "Band" in paper.text()

    paper.edit("macros.tex", "{Attn}", "{Read}")
    assert paper.rebuilt() == {"paper.pdf", f"method{suffix}"}
    assert paper.rebuilt() == set()

    paper.edit("window.yaml", "length:", "lenght:")
    before, result = paper.times(), paper.run()
    assert result.returncode != 0
    assert 'unknown key "lenght"' in result.stderr
    assert paper.times() == before


@pytest.mark.needs("latexmk")
def test_the_latex_paper_builds_from_uploaded_files_without_attnfig(cli, tmp_path):
    paper = Paper(tmp_path, "latex", LATEXMK, "Makefile")
    assert (
        cli("build", paper.folder / "figures", "-o", paper.folder / "generated", "-f", "tikz").exit_code == 0
    )
    assert paper.rebuilt(ATTNFIG=str(tmp_path / "absent")) == {"paper.pdf"}
    assert "SoftMax" in paper.text()
