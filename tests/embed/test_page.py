"""The examples of docs/embedding.md, each with its tool."""

import sys

import pytest

from tests.support import pdfs
from tests.support.documents import embedding_examples, held_svgs, run, tags, write

EXAMPLES = embedding_examples()
pytestmark = pytest.mark.slow


def test_every_example_has_a_test():
    assert set(EXAMPLES) == {"markdown", "sh", "rst", "md", "ipython"}


@pytest.mark.needs("pandoc", "pdflatex")
def test_pandoc(tmp_path):
    write(tmp_path / "paper.md", EXAMPLES["markdown"])
    result = run("sh", "-c", EXAMPLES["sh"], cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert "muddy" in pdfs.text((tmp_path / "paper.pdf").read_bytes())


def test_sphinx(tmp_path):
    write(tmp_path / "conf.py", 'extensions = ["attnfig"]')
    write(tmp_path / "index.rst", EXAMPLES["rst"])
    assert run(sys.executable, "-m", "sphinx", "-W", ".", "_build", cwd=tmp_path).returncode == 0
    [image] = tags((tmp_path / "_build/index.html").read_text("utf-8"), "img")
    assert (tmp_path / "_build" / image["src"]).read_bytes().startswith(b"<svg")


def test_mkdocs(tmp_path):
    write(tmp_path / "mkdocs.yml", "site_name: A\nplugins: [attnfig]")
    write(tmp_path / "docs/index.md", EXAMPLES["md"])
    assert run(sys.executable, "-m", "mkdocs", "build", "--strict", cwd=tmp_path).returncode == 0
    assert len(held_svgs((tmp_path / "site/index.html").read_text("utf-8"))) == 1


def test_ipython(tmp_path):
    command = ["IPython", f"--ipython-dir={tmp_path}", "--ext=attnfig", "-c", EXAMPLES["ipython"]]
    result = run(sys.executable, "-m", *command, cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr) == (0, "<attnfig figure>\n", "")
