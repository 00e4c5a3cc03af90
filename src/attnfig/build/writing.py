"""Writes outputs so that no file is left half written and no one's edits are lost."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from attnfig.errors import Problem, Report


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
    """All are written under temporary names before any takes its own."""
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in files.items():
            if path.is_dir():
                raise Problem(f"cannot write {path}: it is a folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".attnfig-{os.urandom(6).hex()}.tmp")
            staged[path].write_bytes(content)
        for path, temporary in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}") from None
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)
