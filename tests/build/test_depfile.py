import os
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.needs("make")


def stale(*targets):
    """Those that make would build again."""
    Path("Makefile").write_text("include figs.d\n%.pdf:\n\t@:\n%.svg:\n\t@:\n")
    codes = [subprocess.run(["make", "-rq", f"build/{target}"]).returncode for target in targets]
    assert set(codes) <= {0, 1}
    return [target for target, code in zip(targets, codes, strict=True) if code]


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ("style.yaml", ["block.pdf", "block.svg"]),
        ("data/w 1.csv", ["my map é.pdf"]),
        ("more/photo.png", ["more/photo.pdf"]),
    ],
)
def test_make_sees_what_a_change_reaches(cli, figures, changed, expected):
    targets = "block.pdf", "block.svg", "my map é.pdf", "more/photo.pdf"
    cli("build", figures, "-f", "pdf,svg")
    assert "3 unchanged" in cli("build", figures, "-f", "pdf,svg", "--depfile", "figs.d").stdout
    assert stale(*targets) == []
    os.utime(figures / changed, (4e9, 4e9))
    assert stale(*targets) == expected
    (figures / changed).unlink()
    assert stale(*targets) == expected


ODD = ["a#b", "a$b", "50%", "a:b", "ab::c", "lr=0.1", "a;b", "a[1]", "a]", "a (copy)", "a|b", "a*"]


@pytest.mark.parametrize("name", [*(f"{name}.csv" for name in ODD), "x=5%.csv", "a&", "define"])
def test_make_reads_the_odd_names_of_inputs(cli, name):
    data = Path(name)
    data.write_text("1,0\n0,1\n" if data.suffix else "cat\nsat\n")
    keys = f"data: '{name}'" if data.suffix else f"weights: [[1, 0], [0, 1]]\ntokens: '{name}'"
    Path("odd.yaml").write_text(f"kind: heatmap\n{keys}")
    assert cli("build", "odd.yaml", "--depfile", "figs.d").exit_code == 0
    assert stale("odd.pdf") == []
    os.utime(data, (4e9, 4e9))
    assert stale("odd.pdf") == ["odd.pdf"]
    data.unlink()
    assert stale("odd.pdf") == ["odd.pdf"]


@pytest.mark.parametrize("name", [*ODD, "a\\b"])
def test_make_reads_the_odd_names_of_figures(cli, name):
    spec = Path(f"{name}.yaml")
    spec.write_text("kind: multi-head")
    assert cli("build", spec, "--depfile", "figs.d").exit_code == 0
    Path("Makefile").write_text("include figs.d\n%.pdf:\n\t@:\n")
    # On the command line, a name with an equals sign is an assignment. Then the first target is the goal.
    question = ["make", "-rq", f"build/{name}.pdf"]
    assert subprocess.run(question).returncode == 0
    os.utime(spec, (4e9, 4e9))
    assert subprocess.run(question).returncode == 1


def test_a_file_of_the_users_own_is_kept(cli, figures):
    Path("Makefile").write_text("all:\n")
    result = cli("build", figures, "--depfile", "Makefile")
    assert (result.exit_code, Path("Makefile").read_text()) == (1, "all:\n")
    assert "was not written by attnfig" in result.stderr
