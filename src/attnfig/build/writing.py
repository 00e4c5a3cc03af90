"""Writes outputs so that no file is left half written and no one's edits are lost."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from attnfig.errors import Problem, Report

_TEMPORARY = re.compile(r"\.attnfig-([0-9]{1,9})-[0-9a-f]{12}\.tmp")


def guard(path: Path, report: Report) -> None:
    """Refuses to replace a source file that attnfig did not write, or that was edited since."""
    from attnfig.backends.stamp import origin

    try:
        found = origin(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise Problem(f"cannot read {path}: {error.strerror}") from None
    if found != "ours":
        reason = "was edited after attnfig wrote it" if found == "edited" else "was not written by attnfig"
        report.error(f"{path} {reason}", hint="move it away to keep it, or use --force to overwrite it")


def guard_inputs(outputs: Iterable[Path], inputs: Iterable[str]) -> None:
    """Refuses to replace what the figure is made from, such as the photograph of an overlay."""
    read = {os.path.realpath(name) for name in inputs}
    for path in outputs:
        if os.path.realpath(path) in read:
            hint = "rename the spec, or choose another folder with -o"
            raise Problem(f"the figure reads {path}, and would overwrite it", hint=hint)


def guard_capture(path: Path) -> None:
    """Refuses to replace an .npz that is someone's own data."""
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            ours = {"axes.npy", "model.npy"} <= set(archive.namelist())
    except FileNotFoundError:
        return
    except (OSError, zipfile.BadZipFile):
        ours = False
    if not ours:
        raise Problem("the file exists, and capture did not write it", hint="use --force to overwrite it")


def remove_stale(folder: Path, kept: Collection[Path]) -> None:
    """Removes the numbered images that an earlier build of the figure left."""
    with suppress(OSError):
        for path in folder.iterdir():
            if path.suffix == ".png" and path.stem.isdecimal() and path not in kept:
                path.unlink()
        folder.rmdir()


def write_all(files: Mapping[Path, bytes]) -> None:
    """All are written under temporary names before any takes its own. One that is already so is left."""
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in files.items():
            if path.is_dir():
                raise Problem(f"cannot write {path}: it is a folder")
            if _holds(path, content):
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".attnfig-{os.getpid()}-{os.urandom(6).hex()}.tmp")
            staged[path].write_bytes(content)
        for path, temporary in list(staged.items()):
            temporary.replace(path)
            del staged[path]
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}") from None
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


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
