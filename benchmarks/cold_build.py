"""Times a whole `attnfig build` against pdflatex on the same figure written by hand, turn and turn about."""

from __future__ import annotations

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 30


def seconds(command: list[str | Path]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def main() -> None:
    # pip does this when it installs a wheel.
    compileall.compile_dir(ROOT / "src", quiet=1)
    ours: list[str | Path] = [
        Path(sys.executable).with_name("attnfig"),
        "build",
        ROOT / "specs/core/self-attention.yaml",
    ]
    peer: list[str | Path] = ["pdflatex", "-interaction=batchmode", ROOT / "benchmarks/self-attention.tex"]
    pairs = [(seconds(ours), seconds(peer)) for _ in range(ROUNDS + 1)][1:]
    for name, times in zip(("attnfig", "pdflatex"), zip(*pairs, strict=True), strict=True):
        print(f"{name:<9} {statistics.median(times) * 1000:4.0f} ms")
    print(f"ratio     {statistics.median(a / b for a, b in pairs):4.2f} (median of {ROUNDS} pairs)")


if __name__ == "__main__":
    main()
