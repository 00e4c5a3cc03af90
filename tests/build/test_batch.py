import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from attnfig import pipeline
from attnfig.build.batch import Batch
from attnfig.build.orders import Options
from tests.support import pdfs
from tests.support.processes import COMMAND, attnfig, running, until

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")


@pytest.fixture
def many(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("many").mkdir()
    for n in range(24):
        Path(f"many/{n:02}.yaml").write_text(f"kind: multi-head\ntitle: Figure {n}")
    return Path("many")


def contents(folder="build"):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def workers(process):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(stat.read_text().rpartition(")")[2].split()[1]) == process.pid:
                found.append(int(stat.parent.name))
        except OSError:
            continue
    return found


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def test_plain_lines_end_with_a_count(figures):
    (figures / "bad.yaml").write_text("kind: flow\nstak: []")
    result = attnfig("build", figures, "-j", 2)
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        "figs/block.yaml -> build/block.pdf",
        "figs/my map é.yaml -> build/my map é.pdf",
        "figs/more/photo.yaml -> build/more/photo.pdf",
        "3 built, 0 unchanged, 1 failed",
    ]
    assert 'figs/bad.yaml:2:1: error: unknown key "stak"' in result.stderr
    assert "\r" not in result.stderr
    assert attnfig("build", figures).stdout == "0 built, 3 unchanged, 1 failed\n"


def test_a_name_that_the_pipe_cannot_encode_is_still_built(figures):
    (figures / "图.yaml").write_text("kind: multi-head")
    result = attnfig("build", figures / "图.yaml", env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert result.stdout.startswith(r"figs/\u56fe.yaml -> ")
    assert Path("build/图.pdf").exists()


def test_a_terminal_shows_progress(figures):
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, "build", figures], stdout=theirs, stderr=theirs, check=True)
    shown = os.read(ours, 10_000).decode()
    assert all(f"] {done}/4" in shown for done in range(5))
    assert shown.endswith("\r\033[K3 built, 0 unchanged, 0 failed\r\n")


def test_workers_give_the_same_bytes(many, cli):
    assert attnfig("build", many, "-j", 1, "-o", "serial").returncode == 0
    assert attnfig("build", many, "-j", 3, "-o", "forked").returncode == 0
    assert cli("build", many, "-j", 2, "-o", "spawned").exit_code == 0
    assert contents("serial") == contents("forked") == contents("spawned")


def test_a_build_with_nothing_to_do_loads_no_figure_code(figures):
    for _ in range(2):
        command = [sys.executable, "-X", "importtime", *COMMAND[1:], "build", figures]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "attnfig.build.cache" in imported
    assert imported & {"pydantic", "yaml", "jinja2", "multiprocessing"} == set()


def test_a_fault_of_attnfigs_own_stops_no_other(figures, monkeypatch):
    draw = pipeline.draw
    monkeypatch.setattr(pipeline, "draw", lambda data, *rest: 1 / 0 if "stack" in data else draw(data, *rest))
    first, *rest = Batch([figures], Options(["pdf"])).run()
    assert "ZeroDivisionError" in first.messages[0][1]
    assert [outcome.status for outcome in (first, *rest)] == ["failed", "built", "built", "skipped"]


@on_linux
def test_a_killed_worker_loses_no_figure(many):
    with running("build", many, "-j", 2) as build:
        os.kill(until(lambda: workers(build.process))[0], signal.SIGKILL)
        assert build.read_to(" built, ").endswith("24 built, 0 unchanged, 0 failed\n")


@on_linux
def test_a_figure_that_always_kills_its_worker_fails_alone(figures, tmp_path):
    (figures / "style.yaml").write_text("title: Fatal")
    fake = tmp_path / "typst"
    script = '[ "$1" = --version ] && exit\ngrep -q Fatal figure.typ && kill -9 $PPID\necho made > figure.pdf'
    fake.write_text(f"#!/bin/sh\n{script}\n")
    fake.chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "TMPDIR": str(tmp_path)}
    result = attnfig("build", figures, "-j", 2, "--engine", "typst", env=environment)
    assert result.stdout.endswith("2 built, 0 unchanged, 1 failed\n")
    assert "figs/block.yaml: error: the process that built this figure was killed" in result.stderr


@on_linux
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_killed_build_leaves_whole_files_and_no_workers(many, number):
    with running("build", many, "-j", 2, "-f", "pdf,png") as build:
        build.read_to(" -> ")
        children = workers(build.process)
        build.process.send_signal(number)
        assert build.exit_code() != 0
        until(lambda: all(map(has_ended, children)))
    left = contents()
    assert len(children) == 2
    assert not [path for path in left if path.suffix == ".tmp" and number != signal.SIGKILL]
    assert attnfig("build", many, "-f", "pdf,png").returncode == 0
    whole = contents()
    assert all(whole[path] == content for path, content in left.items() if path.suffix != ".tmp")
    assert not [path for path in whole if path.suffix == ".tmp"]


def test_only_the_temporary_files_of_dead_builds_are_removed(cli, figures):
    (dead := subprocess.Popen([sys.executable, "-c", ""])).wait()
    Path("build").mkdir()
    orphan, live = (Path(f"build/.attnfig-{pid}-{'0' * 12}.tmp") for pid in (dead.pid, os.getpid()))
    orphan.touch()
    live.touch()
    cli("build", figures)
    assert (orphan.exists(), live.exists()) == (False, True)


def test_two_builds_at_once_leave_whole_files_and_a_true_cache(many):
    with running("build", many, "--set", "title=Red") as red, running("build", many) as plain:
        assert (red.exit_code(), plain.exit_code()) == (0, 0)
    assert all("Concat" in pdfs.text(path.read_bytes()) for path in Path("build").glob("*.pdf"))
    assert attnfig("build", many).returncode == 0
    assert attnfig("build", many, "-o", "alone").returncode == 0
    assert contents() == contents("alone")
