"""Measures attnfig against its peers, and prints the tables of docs/performance.md.

    python benchmarks/run.py [speed] [figures] [memory] [growth] [limits]

It exits with 1 if a target is missed.
"""

from __future__ import annotations

import compileall
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import largest
import workloads
from measuring import ATTNFIG, Comparison, Timer, cold, compare, megabytes, seconds, watching
from workloads import BERT, ROOT, SELF_ATTENTION, spec

PEERS = ROOT / "benchmarks/peers"
ROUNDS = 20

Row = tuple[str, bool]
"""A line of a table, and whether it meets its target."""


HEADING = "| Job | attnfig | Peer | Its time | Ratio | Target |\n|---|---|---|---|---|---|", True
pdflatex = cold("pdflatex", "-interaction=batchmode", PEERS / "self-attention.tex")


def row(job: str, peer: str, found: Comparison, most: float) -> Row:
    times = f"{found.seconds * 1000:,.0f} ms | {peer} | {found.peer_seconds * 1000:,.0f} ms"
    return f"| {job} | {times} | **{found.ratio:.2f}** | {most:g} |", found.ratio <= most


def speed(folder: Path) -> Iterator[Row]:
    def against_matplotlib(script: str, data: Path, **keys: object) -> Comparison:
        ours = cold(ATTNFIG, "build", spec(folder / f"{script}.yaml", data=data, **keys))
        return compare(ours, cold(sys.executable, PEERS / f"{script}.py", data), ROUNDS)

    yield HEADING
    found = compare(cold(ATTNFIG, "build", SELF_ATTENTION), pdflatex, ROUNDS)
    yield row("The self-attention figure", "pdflatex on hand-written TikZ", found, 1.0)
    found = against_matplotlib("head", BERT, kind="heatmap", layer=3, head=10)
    yield row("One BERT head", "matplotlib, vector cells", found, 0.45)
    found = against_matplotlib("grid", BERT, kind="head-grid")
    yield row("The 12 by 12 head grid", "matplotlib, one mosaic image", found, 0.6)
    found = against_matplotlib("large", workloads.saved_map(folder, 1024), kind="heatmap")
    yield row("A 1,024 by 1,024 map", "matplotlib `imshow`", found, 0.75)

    diagrams = workloads.block_diagrams(folder / "diagrams")
    found = compare(cold(ATTNFIG, "build", diagrams), lambda: 5 * sum(pdflatex() for _ in range(20)), 5)
    yield row("100 different block diagrams", "100 runs of pdflatex", found, 0.1)
    found = compare(lambda: seconds([ATTNFIG, "build", diagrams], folder), pdflatex, ROUNDS)
    yield row("The same folder, unchanged", "One run of pdflatex", found, 0.4)
    with watching(diagrams, Path(shutil.copy(SELF_ATTENTION, diagrams)), folder) as save:
        found = compare(save, pdflatex, ROUNDS)
    yield row("From a save to the PDF, under `--watch`", "One run of pdflatex", found, 0.3)


def figures(folder: Path) -> Iterator[Row]:
    yield HEADING
    timers = dict(_against_own_tex(folder))
    found = {name: compare(*pair, 1) for name, pair in timers.items()}
    ranked = sorted(found, key=lambda name: found[name].ratio)
    job, peer = f"The median of {len(found)} examples and recipes", "pdflatex on its own `.tex`"
    yield row(job, peer, found[ranked[len(ranked) // 2]], 0.75)
    # Of so many single pairs, the highest ratio may be chance.
    again = {name: compare(*timers[name], 5) for name in ranked[-5:]}
    slowest = max(again, key=lambda name: again[name].ratio)
    yield row(f"The slowest of them, `{slowest}`", peer, again[slowest], 1.2)

    plain = [ATTNFIG, "build", workloads.TRANSFORMER]
    venue = compare(cold(*plain, "--set", "venue=neurips"), cold(*plain), ROUNDS)
    yield row("The Transformer under a venue", "The same with no venue", venue, 1.05)
    for job, path, most in (
        ("Three callouts in a narrow, crowded figure", workloads.crowded_callouts(folder), 2.5),
        ("100 long wires between 50 blocks", workloads.wires(folder, 100), 5),
        ("200 callouts", workloads.callouts(folder, 200), 15),
    ):
        yield row(job, "One run of pdflatex", compare(cold(ATTNFIG, "build", path), pdflatex, 5), most)
    recipe = max(workloads.RECIPES.glob("*.yaml"), key=lambda path: path.stat().st_size)
    recipes = shutil.copytree(workloads.RECIPES, folder / "recipes")
    with watching(recipes, recipes / recipe.name, folder) as save:
        saved = compare(save, pdflatex, ROUNDS)
    yield row(
        f"From a save of the largest recipe, `{recipe.stem}`, to its PDF", "One run of pdflatex", saved, 0.5
    )


def _against_own_tex(folder: Path) -> Iterator[tuple[str, tuple[Timer, Timer]]]:
    """Each example and recipe that has no frames, and that pdflatex can set."""
    for specs in (ROOT / "specs", workloads.RECIPES):
        built = folder / f"{specs.name}-tex"
        seconds([ATTNFIG, "build", specs, "-f", "tex", "-o", built], folder)
        for tex in sorted(built.rglob("*.tex")):
            has_frames = tex.parent.suffix == ".steps" or tex.with_suffix(".steps").exists()
            if not has_frames and tex.read_text("utf-8").startswith("% !TEX program = pdflatex"):
                ours = cold(ATTNFIG, "build", specs / tex.relative_to(built).with_suffix(".yaml"))
                peer = partial(seconds, ["pdflatex", "-interaction=batchmode", tex.name], tex.parent)
                yield f"{specs.name}/{tex.relative_to(built).with_suffix('')}", (ours, peer)


def memory(folder: Path) -> Iterator[Row]:
    yield "| Job | Peak memory | Target |\n|---|---|---|", True
    for job, keys, most in (
        (
            "One head of a 2 GiB `.npy`",
            {"data": workloads.two_gigabytes(folder), "layer": 20, "head": 5},
            200,
        ),
        ("A 1,024 by 1,024 map", {"data": workloads.saved_map(folder, 1024)}, 400),
    ):
        peak = megabytes(ATTNFIG, "build", spec(folder / "weighed.yaml", kind="heatmap", **keys))
        yield f"| {job} | **{peak:.0f} MB** | {most} MB |", peak <= most


def growth(folder: Path) -> Iterator[Row]:
    yield "| From | To | Times as long | Target |\n|---|---|---|---|", True
    for make, counts, most in (
        (workloads.blocks, (190, 1900), 12),
        (workloads.lines, (4900, 49_000), 12),
        (workloads.cells, (490, 4900), 12),
        (workloads.cells, (1_600_000, 16_000_000), 12),
        (workloads.wires, (30, 300), 15),
        (workloads.callouts, (20, 200), 15),
        (workloads.grid_items, (190, 1900), 15),
        (workloads.nested_figures, (30, 300), 15),
        (workloads.repeats, (40, 400), 15),
    ):
        few, many = (cold(ATTNFIG, "build", make(folder, count)) for count in counts)
        found = compare(many, few, 3)
        before = f"{counts[0]:,} {make.__name__.replace('_', ' ')} in {found.peer_seconds:.2f} s"
        yield (
            f"| {before} | {counts[1]:,} in {found.seconds:.2f} s | **{found.ratio:.1f}** | {most} |",
            found.ratio <= most,
        )


def limits(folder: Path) -> Iterator[Row]:
    yield "| At the limit of | Time | Peak memory |\n|---|---|---|", True
    for name, path in largest.specs(folder):
        start = time.perf_counter()
        peak = megabytes(ATTNFIG, "build", path)
        taken = time.perf_counter() - start
        yield f"| {name} | {taken:.0f} s | {peak:,.0f} MB |", taken < 60 and peak < 2000


def main(names: list[str]) -> int:
    parts = {part.__name__: part for part in (speed, figures, memory, growth, limits)}
    if not set(names) <= set(parts):
        sys.exit(__doc__)
    # pip does this when it installs a wheel.
    compileall.compile_dir(ROOT / "src", quiet=1)
    n_missed = 0
    for name in names or parts:
        with tempfile.TemporaryDirectory() as folder:
            for line, is_met in parts[name](Path(folder)):
                print(line if is_met else f"{line} missed", flush=True)
                n_missed += not is_met
        print()
    return 1 if n_missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
