import subprocess
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from tests.support import pdfs
from tests.support.documents import FLOW, HEATMAP, MISTAKE, TOO_WIDE, svg_of, write_data


@pytest.fixture
def cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    # A shell puts its own namespace in place of this module.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance()
    shell.run_cell("%load_ext attnfig")

    def run(text):
        with capture_output() as captured:
            result = shell.run_cell(text)
        assert "Traceback" not in captured.stdout + captured.stderr
        return result.success, captured.stderr, [output.data for output in captured.outputs]

    yield run
    InteractiveShell.clear_instance()


def test_a_cell_shows_its_figure(cell, tmp_path):
    succeeded, messages, [shown] = cell(f"%%attnfig\n{FLOW}")
    assert (succeeded, messages) == (True, "")
    assert shown["image/svg+xml"].encode() == svg_of(FLOW, tmp_path)
    assert "Softmax" in pdfs.text(shown["application/pdf"])


def test_a_cell_reads_its_data_each_time(cell, tmp_path):
    for token in ("first", "other"):
        write_data(tmp_path, token)
        _, messages, [shown] = cell(f"%%attnfig\n{HEATMAP}")
        assert token in pdfs.text(shown["application/pdf"])
        assert messages.startswith("<cell>:3:7: note:")


def test_a_warning_comes_with_the_figure(cell):
    succeeded, messages, shown = cell(f"%%attnfig\n{TOO_WIDE}")
    assert (succeeded, len(shown)) == (True, 1)
    assert messages.startswith("<cell>:3:8: warning:")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"%%attnfig\n{MISTAKE}", "<cell>:4:1: error: unknown key"),
        (f"%%attnfig\n\n{MISTAKE}".replace("\n", "\r\n"), "<cell>:5:1: error: unknown key"),
        (f"%%attnfig --dpi 9\n{FLOW}", "takes no arguments"),
    ],
    ids=["key", "crlf", "arguments"],
)
def test_an_error_fails_the_cell(cell, text, message):
    succeeded, messages, shown = cell(text)
    assert (succeeded, shown) == (False, [])
    assert message in messages


def test_attnfig_imports_no_tool_by_itself():
    code = "import sys, attnfig, attnfig.cli, attnfig.embed.block; attnfig.figure; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"IPython", "docutils", "markdown", "mkdocs", "sphinx"} & set(modules.split()) == set()
