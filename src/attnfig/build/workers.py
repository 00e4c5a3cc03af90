"""Spreads figures over processes. One that takes its process down stops no other."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from attnfig.build.orders import Job, Options, Outcome, Writers

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

_KILLED = "the process that built this figure was killed, perhaps for lack of memory"
_WORTH_A_START = 12
"""So many quick figures take as long as a new interpreter takes to load attnfig."""


def build_all(
    jobs: Sequence[Job], options: Options, writers: Writers, n_workers: int | None
) -> Generator[Outcome, None, None]:
    """The outcomes, in the order of the jobs."""
    if not jobs:
        return
    # A fork inherits all that is imported, but not Typst's threads, so it is safe only before they start.
    may_fork = sys.platform == "linux" and "attnfig.pipeline" not in sys.modules
    from attnfig.build.figure import build, unbuilt

    n_workers = min(n_workers or _n_cores(), len(jobs))
    is_quick = options.engine == "embedded" and len(jobs) < _WORTH_A_START
    if n_workers == 1 or (is_quick and not may_fork):
        yield from (build(job, options, writers) for job in jobs)
        return
    from concurrent.futures import BrokenExecutor

    while jobs:
        with _pool(n_workers, may_fork) as pool:
            futures = [pool.submit(_build, job, options, writers) for job in jobs]
            for future in futures:
                if isinstance(future.exception(), BrokenExecutor):
                    break
                yield future.result()
                jobs = jobs[1:]
        if jobs:
            # Any of those under way may be the one that ended a process. Alone, the first shows if it is.
            with _pool(1, may_fork) as pool:
                future = pool.submit(_build, jobs[0], options, writers)
                yield unbuilt(jobs[0], options, _KILLED) if future.exception() else future.result()
            jobs = jobs[1:]


def _n_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 32)


@contextmanager
def _pool(n_workers: int, may_fork: bool) -> Iterator[ProcessPoolExecutor]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if may_fork else "spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(n_workers, context, _start)
    try:
        yield pool
    except (KeyboardInterrupt, SystemExit):
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    import multiprocessing
    import signal
    import threading

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=follow_parent, daemon=True).start()


def _build(job: Job, options: Options, writers: Writers) -> Outcome:
    from attnfig.build.figure import build

    try:
        return build(job, options, writers)
    except SystemExit:
        # The temporary files are gone by now. The pool would catch this, and go on to the next job.
        os._exit(1)
