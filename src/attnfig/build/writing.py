"""Writes outputs so that no file is left half written and no one's edits are lost."""

from __future__ import annotations

import os
from collections.abc import Mapping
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
