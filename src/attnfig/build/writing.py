"""Writes outputs so that no file is left half written and no one's edits are lost."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from attnfig.backends.formats import ASSETS, FRAMES
from attnfig.errors import Problem, Report

MOVE_AWAY = "move it away to keep it, or use --force to overwrite it"
_TEMPORARY = re.compile(r"\.attnfig-([0-9]{1,9})-[0-9a-f]{12}\.tmp")


def guard(path: Path, report: Report) -> None:
    """Refuses to replace a source file that attnfig did not write, or that was edited since."""
    from attnfig.backends.stamp import origin

    try:
        if not path.is_file():
            return
        found = origin(path.read_bytes())
    except OSError as error:
        raise Problem(f"cannot read {path}: {error.strerror}") from None
    if found != "ours":
        reason = "was edited after attnfig wrote it" if found == "edited" else "was not written by attnfig"
        report.error(f"{path} {reason}", hint=MOVE_AWAY)


def listing(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Empty if the folder is missing or cannot be read."""
    with suppress(OSError):
        return sorted(path for path in folder.iterdir() if path.suffix in suffixes)
    return []


def remove_all(paths: Iterable[Path]) -> None:
    """And the folders of frames or images that this leaves empty. A link is the user's, so it stays."""
    for path in paths:
        with suppress(OSError):
            if not path.is_symlink():
                path.unlink()
                for folder in takewhile(lambda folder: folder.suffix in (ASSETS, FRAMES), path.parents[:2]):
                    folder.rmdir()


def write_all(files: Mapping[Path, bytes]) -> None:
    """All are written under temporary names before any takes its own. One that is already so is left.

    A symbolic link stays, and the file that it leads to is written.
    """
    staged: dict[Path, tuple[Path, Path]] = {}
    names: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in files.items():
            real = Path(os.path.realpath(path))
            if files[names.setdefault(real, path)] != content:
                raise Problem(f"cannot write {path}: a link makes it the same file as {names[real]}")
            if real.is_symlink():
                raise Problem(f"cannot write {path}: its links go round in a cycle")
            if path.exists() and not path.is_file():
                what = "a folder" if path.is_dir() else "a device or a pipe"
                raise Problem(f"cannot write {path}: it is {what}")
            if content_of(path) == content:
                continue
            real.parent.mkdir(parents=True, exist_ok=True)
            temporary = real.with_name(f".attnfig-{os.getpid()}-{os.urandom(6).hex()}.tmp")
            staged[path] = temporary, real
            temporary.write_bytes(content)
        for path, (temporary, real) in list(staged.items()):
            temporary.replace(real)
            del staged[path]
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}") from None
    finally:
        for temporary, _ in staged.values():
            with suppress(OSError):
                temporary.unlink()


def content_of(path: Path) -> bytes | None:
    """None if there is no such file, and empty if it cannot be read."""
    with suppress(OSError):
        return path.read_bytes() if path.is_file() else None
    return b""


def remove_orphans(folder: Path) -> None:
    """Removes the temporary files of builds that were killed."""
    with suppress(OSError):
        for entry in list(os.scandir(folder)):
            if (found := _TEMPORARY.fullmatch(entry.name)) and _is_orphan(entry, int(found[1])):
                Path(entry).unlink(missing_ok=True)


def _is_orphan(entry: os.DirEntry[str], process: int) -> bool:
    if os.name == "posix":
        try:
            os.kill(process, 0)
        except ProcessLookupError:
            return True
        except PermissionError:
            pass
    return time.time() - entry.stat().st_mtime > 3600
