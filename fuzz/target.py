"""What the targets share."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import attnfig
from attnfig.data.attention import Request, open_attention
from attnfig.data.inspection import describe
from attnfig.errors import Problem, Report, Stopped

SPECS = Path(__file__).resolve().parents[1] / "specs"

_PARSING_PARTS = ("spec", "diagrams", "data.readers", "text", "compute")


class Target(NamedTuple):
    run: Callable[[bytes, Path], None]
    """Takes the input, and a folder to write it to."""
    seeds: Callable[[], Iterable[bytes]]
    words: Sequence[str] = ()
    mutate: Callable[[bytes, int, int], bytes] | None = None


def import_product() -> None:
    """The product imports lazily, but only what is imported before the run is instrumented."""
    for part in _PARSING_PARTS:
        package = importlib.import_module(f"{attnfig.__name__}.{part}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)


@contextmanager
def refusals(is_text: bool = True) -> Iterator[Report]:
    """Lets refusals pass, once their messages have been printed.

    The readers call any stray exception a damaged file. For text that is never the truth, so it is a finding.
    """
    report = Report()
    try:
        with suppress(Stopped):
            yield report
    except Problem as problem:
        cause: BaseException | None = problem
        while cause:
            if isinstance(cause, MemoryError) or (is_text and isinstance(cause, Problem) and cause.__cause__):
                raise
            cause = cause.__context__
        report.add(problem.diagnostic)
    for diagnostic in report.diagnostics:
        diagnostic.render("input").encode(errors="backslashreplace")


def read_weights(path: Path, content: bytes, is_text: bool, columns: dict[str, str] | None = None) -> None:
    """As `inspect` and a figure would."""
    path.write_bytes(content)
    with refusals(is_text) as report:
        if columns is None:
            describe(path, report).encode()
        attention = open_attention(Request(path, None, columns=columns), report)
        batch = attention.n_batches - 1
        attention.read((attention.layers or [0])[-1], (attention.heads or [0])[-1], batch)
        attention.tokens(batch)
