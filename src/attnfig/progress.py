"""Shows on a terminal that a slow figure is still being worked on."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

CLEAR_LINE = "\r\033[K"
_PATIENCE = 2.0
"""In seconds."""


@contextmanager
def at_work(prefix: str = "") -> Iterator[None]:
    """Counts the seconds after `prefix`, on a line of standard error that is gone again afterwards."""
    if not sys.stderr.isatty():
        yield
        return
    start, done = time.monotonic(), threading.Event()

    def tick() -> None:
        # Past the stream's buffer, whose lock a worker that is forked now would inherit held.
        with suppress(OSError):
            if not done.wait(_PATIENCE):
                while not done.is_set():
                    os.write(2, f"{CLEAR_LINE}{prefix}working, {time.monotonic() - start:.0f} s".encode())
                    done.wait(1)
                os.write(2, CLEAR_LINE.encode())

    (ticker := threading.Thread(target=tick, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
