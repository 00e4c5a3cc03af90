"""Runs attnfig as a process of its own, as make or a person would."""

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

COMMAND = [sys.executable, "-c", "from attnfig.__main__ import script; script()"]
"""As the installed command runs it."""
PATIENCE = 120
"""Seconds after which something that should have happened is given up on. It is no measure of speed."""


def attnfig(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=PATIENCE, **options)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


class Running:
    def __init__(self, process):
        self.process, self._lines = process, queue.Queue()
        threading.Thread(target=lambda: [*map(self._lines.put, process.stdout)], daemon=True).start()

    def exit_code(self):
        return self.process.wait(PATIENCE)

    def read_to(self, text):
        """All that it prints up to the next line with the text."""
        lines = [self._lines.get(timeout=PATIENCE)]
        while text not in lines[-1]:
            lines.append(self._lines.get(timeout=PATIENCE))
        return "".join(lines)


@contextmanager
def running(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    if os.name == "posix":
        # Tests that were started in the background ignore Ctrl-C, and would hand that down.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
    )
    try:
        yield Running(process)
    finally:
        process.kill()
        process.wait()


def peak_memory(*arguments):
    """In bytes, of a command that has to succeed. Linux would count this process's own in that of a child."""
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
    program = f"{report}; from attnfig.cli import attnfig; attnfig()"
    done = subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return 1024 * int(done.stdout.partition("VmHWM:")[2].split()[0])
