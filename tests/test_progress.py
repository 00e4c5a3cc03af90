"""The sign that a figure is being worked on. The work lasts until the sign shows, so no clock decides."""

import re
import threading
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

from attnfig import progress
from attnfig.progress import CLEAR_LINE, at_work
from tests.support.processes import PATIENCE


@pytest.fixture
def screen(monkeypatch):
    """What is written to a terminal on standard error, with no wait before the sign."""
    written = SimpleQueue()

    def write(descriptor, data):
        written.put(data.decode() if descriptor == 2 else None)

    monkeypatch.setattr(progress, "os", SimpleNamespace(write=write))
    monkeypatch.setattr(progress, "sys", SimpleNamespace(stderr=SimpleNamespace(isatty=lambda: True)))
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    return written


def rest_of(screen):
    return [screen.get() for _ in range(screen.qsize())]


def test_slow_work_shows_its_seconds_and_then_clears_the_line(screen):
    with at_work("[##--] 1/2 "):
        shown = screen.get(timeout=PATIENCE)
    assert re.fullmatch(re.escape(f"{CLEAR_LINE}[##--] 1/2 ") + r"working, \d+ s", shown)
    assert rest_of(screen)[-1:] == [CLEAR_LINE]


def test_the_line_is_clear_before_an_error_is_told(screen):
    with pytest.raises(KeyboardInterrupt), at_work():
        screen.get(timeout=PATIENCE)
        raise KeyboardInterrupt
    assert rest_of(screen)[-1:] == [CLEAR_LINE]


def test_quick_work_shows_nothing(screen, monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE", PATIENCE)
    with at_work():
        pass
    assert rest_of(screen) == []


def test_nothing_ticks_where_there_is_no_terminal(screen):
    progress.sys.stderr.isatty = lambda: False
    before = set(threading.enumerate())
    with at_work():
        assert set(threading.enumerate()) <= before
    assert rest_of(screen) == []
