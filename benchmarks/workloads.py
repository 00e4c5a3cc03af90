"""The specs and the data that the benchmark builds. All are made from fixed seeds."""

from __future__ import annotations

import json
import random
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
BERT = ROOT / "specs/data/bert_bank.npz"
SELF_ATTENTION = ROOT / "specs/core/self-attention.yaml"
TRANSFORMER = ROOT / "specs/architecture/transformer.yaml"
RECIPES = ROOT / "src/attnfig/recipes"

_ROLES = ("attention", "ffn", "norm", "linear", "embedding", "softmax")


def spec(path: Path, **keys: object) -> Path:
    """JSON is YAML too."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(keys, indent=1, default=str))
    return path


def attention(n: int) -> np.ndarray:
    """Noisy rows that sum to 1, with a band and a sink, so that the picture does not compress to nothing."""
    positions = np.arange(n)
    scores = np.random.default_rng(n).normal(size=(n, n)) - abs(positions[:, None] - positions) / (n / 4)
    scores[:, 0] += 3
    weights = np.exp(scores)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def saved_map(folder: Path, n: int) -> Path:
    np.save(path := folder / f"map-{n}.npy", attention(n))
    return path


def two_gigabytes(folder: Path) -> Path:
    """32 layers of 64 heads over 512 tokens, all really on disk."""
    path = folder / "model.npy"
    array = np.lib.format.open_memmap(path, "w+", np.float32, (32, 64, 512, 512))
    array[:] = attention(512)
    array.flush()
    return path


def block_diagrams(folder: Path, count: int = 100) -> Path:
    """About a dozen blocks each, with residuals, a frame, branches and maths. No two share a label."""
    for n in range(count):
        spec(folder / f"{n:03}.yaml", kind="flow", stack=_stack(n))
    return folder


def _stack(n: int) -> list[object]:
    chance = random.Random(n)

    def blocks(most: int) -> list[object]:
        roles = chance.choices(_ROLES, k=chance.randint(2, most))
        return [{"block": f"{role.title()} {n}.{chance.randrange(100)}", "role": role} for role in roles]

    layer = [{"residual": blocks(3)}, {"residual": [*blocks(2), {"row": blocks(3)}, {"op": "sum"}]}]
    return [
        {"text": rf"$X \in \mathbb{{R}}^{{n \times {64 + n}}}$"},
        *blocks(2),
        {"repeat": 2 + n, "stack": layer},
        *blocks(3),
        {"text": f"$y_{{{n}}}$"},
    ]


def blocks(folder: Path, count: int) -> Path:
    """Stacks of ten, side by side."""
    row = [{"stack": [{"block": f"B {i}.{j}"} for j in range(10)]} for i in range(count // 10)]
    return spec(folder / f"blocks-{count}.yaml", kind="flow", stack=[{"row": row}, {"op": "concat"}])


def lines(folder: Path, count: int) -> Path:
    n = round(count**0.5)
    keys = {"data": saved_map(folder, n), "tokens": [f"t{i}" for i in range(n)], "min_weight": 0}
    return spec(folder / f"lines-{count}.yaml", kind="lines", **keys)


def cells(folder: Path, count: int) -> Path:
    return spec(folder / f"cells-{count}.yaml", kind="heatmap", data=saved_map(folder, round(count**0.5)))


def wires(folder: Path, count: int) -> Path:
    """Long ones, between half as many blocks in one stack."""
    chance, n_blocks = random.Random(count), count // 2
    pairs = chance.sample(
        [(a, b) for b in range(n_blocks) for a in range(b - 1)], min(count, n_blocks**2 // 4)
    )
    joined = [{"from": f"b{a}", "to": f"b{b}"} for a, b in pairs]
    return spec(folder / f"wires-{count}.yaml", kind="flow", stack=numbered(n_blocks), wires=joined)


def callouts(folder: Path, count: int) -> Path:
    """One on each block of a stack."""
    notes = [{"at": f"b{n}", "text": f"Note {n}"} for n in range(count)]
    return spec(folder / f"callouts-{count}.yaml", kind="flow", stack=numbered(count), callouts=notes)


def crowded_callouts(folder: Path) -> Path:
    """Their leaders have to wind between cells, and the figure fits its width only after several tries."""
    notes = [
        {"at": ["ids", "text"], "text": "A note", "side": "bottom"},
        {"at": ["tokens", "batch-ids"], "text": "A note", "side": "bottom"},
        {"at": "batch", "text": "A note"},
    ]
    sentences = ["the cat sat down", "the dog ran"]
    return spec(folder / "crowded.yaml", kind="embedding", sentences=sentences, width="8cm", callouts=notes)


def grid_items(folder: Path, count: int) -> Path:
    items = numbered(count)
    grid = [items[start : start + 10] for start in range(0, count, 10)]
    return spec(folder / f"grid-{count}.yaml", kind="flow", grid=grid)


def nested_figures(folder: Path, count: int) -> Path:
    figures = [{"kind": "mask", "mask": "causal", "length": 4 + n % 5} for n in range(count)]
    return spec(folder / f"nested-{count}.yaml", kind="flow", stack=figures)


def repeats(folder: Path, count: int) -> Path:
    """Of a component with three blocks."""
    blocks = [{"block": f"{name} <n>"} for name in ("Norm", "Mix", "Gate")]
    layer = {"params": {"n": 1}, "body": {"residual": blocks}}
    stack = [{"for": {"i": f"1-{count}"}, "use": "layer", "with": {"n": "<i>"}}]
    return spec(folder / f"repeats-{count}.yaml", kind="flow", components={"layer": layer}, stack=stack)


def numbered(count: int) -> list[dict[str, str]]:
    return [{"id": f"b{n}", "block": f"B{n}"} for n in range(count)]
