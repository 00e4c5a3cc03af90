"""Spreads figures over processes. One that takes its process down stops no other."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from attnfig.build.orders import Job, Options, Others, Outcome

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

_KILLED = "the process that built this figure was killed, perhaps for lack of memory"
_WORTH_A_START = 12
"""So many quick figures take as long as a new interpreter takes to load attnfig."""


def can_fork() -> bool:
    """A fork inherits all that is imported, but not Typst's threads, so it is safe only before they start."""
    return sys.platform == "linux" and "attnfig.pipeline" not in sys.modules


def build_all(
    jobs: Sequence[Job],
    options: Options,
    others: Others,
    n_workers: int | None,
    may_fork: bool,
    resident: Resident | None = None,
) -> Generator[Outcome, None, None]:
    """The outcomes, in the order of the jobs. What is not worth new processes goes to `resident`, if any."""
    if not jobs:
        return
    from attnfig.build.figure import build

    n_workers = min(n_workers or _n_cores(), len(jobs))
    is_quick = options.engine == "embedded" and len(jobs) < _WORTH_A_START
    if n_workers == 1 or (is_quick and not may_fork):
        yield from ((resident.build if resident else build)(job, options, others) for job in jobs)
        return
    from concurrent.futures import BrokenExecutor

    while jobs:
        with _pool(n_workers, may_fork) as pool, suppress(BrokenExecutor):
            futures = [pool.submit(_build, job, options, others) for job in jobs]
            for future in futures:
                if future.exception():
                    break
                yield future.result()
                jobs = jobs[1:]
        if jobs:
            # Any of those under way may be the one that ended a process. Alone, the first shows if it is.
            with Resident(may_fork) as alone:
                yield alone.build(jobs[0], options, others)
            jobs = jobs[1:]


class Resident(ExitStack):
    """One worker that stays between builds, with its modules and fonts loaded. If it dies, another starts."""

    def __init__(self, may_fork: bool = False) -> None:
        super().__init__()
        self._may_fork = may_fork
        self._pool: ProcessPoolExecutor | None = None

    def build(self, job: Job, options: Options, others: Others) -> Outcome:
        # A worker that was there before may have died while it was idle, which is not this figure's fault.
        for _ in range(2 if self._pool else 1):
            if outcome := self._run(_build, job, options, others):
                return outcome
        from attnfig.build.figure import unbuilt

        return unbuilt(job, options, _KILLED)

    def rehearse(self, job: Job, options: Options) -> None:
        from attnfig.build.figure import rehearse

        self._run(rehearse, job, options)

    def _run(self, work: Callable[..., Outcome | None], *arguments: object) -> Outcome | None:
        from concurrent.futures import BrokenExecutor

        self._pool = self._pool or self.enter_context(_pool(1, self._may_fork))
        with suppress(BrokenExecutor):
            future = self._pool.submit(work, *arguments)
            if not future.exception():
                return future.result()
        self.close()
        self._pool = None
        return None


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

    # As in the parent. A layout makes many objects and few cycles, so collecting often would only slow it.
    gc.set_threshold(500_000, 50, 50)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=follow_parent, daemon=True).start()


def _build(job: Job, options: Options, others: Others) -> Outcome:
    from attnfig.build.figure import build

    try:
        return build(job, options, others)
    except SystemExit:
        # The temporary files are gone by now. The pool would catch this, and go on to the next job.
        os._exit(1)
