"""Times and weighs whole processes."""

from __future__ import annotations

import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

ATTNFIG = Path(sys.executable).with_name("attnfig")

Command = Sequence[object]
Timer = Callable[[], float]

# A child starts with its parent's peak, so the one that is weighed is started by a small process.
_WEIGH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


class Comparison(NamedTuple):
    seconds: float
    peer_seconds: float
    ratio: float


def compare(ours: Timer, peer: Timer, rounds: int) -> Comparison:
    """In turn, so that a busy moment slows both. The first pair fills the disk cache, and is dropped."""
    pairs = [(ours(), peer()) for _ in range(rounds + 1)][1:]
    columns = *zip(*pairs, strict=True), [a / b for a, b in pairs]
    return Comparison(*map(statistics.median, columns))


def seconds(command: Command, folder: Path | str) -> float:
    start = time.perf_counter()
    subprocess.run([*map(str, command)], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def cold(*command: object) -> Timer:
    """Each run is in a new folder, so there is no output and no cache."""

    def timer() -> float:
        with tempfile.TemporaryDirectory() as folder:
            return seconds(command, folder)

    return timer


def megabytes(*command: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        weigh = [sys.executable, "-c", _WEIGH, *map(str, command)]
        return int(subprocess.run(weigh, cwd=folder, check=True, stdout=subprocess.PIPE).stdout) / 1e6


@contextmanager
def watching(specs: Path, spec: Path, folder: Path) -> Iterator[Timer]:
    """Times from the save of one spec, with a label that is new each time, until its PDF is replaced."""
    command = [str(ATTNFIG), "build", str(specs), "--watch"]
    text = re.sub(r"^title:.*\n", "", spec.read_text("utf-8"), flags=re.M)
    pdf, titles = folder / "build" / spec.with_suffix(".pdf").name, count()

    def timer() -> float:
        before, start = pdf.stat().st_ino, time.perf_counter()
        spec.write_text(f"{text}\ntitle: Save {next(titles)}\n", "utf-8")
        while pdf.stat().st_ino == before:
            if time.perf_counter() > start + 30:
                raise TimeoutError(f"{pdf} was not rebuilt")
            time.sleep(0.001)
        return time.perf_counter() - start

    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            next(line for line in process.stdout if line.startswith("Watching"))
            yield timer
        finally:
            process.terminate()
