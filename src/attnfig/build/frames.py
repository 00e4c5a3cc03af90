"""The folder of a figure's frames, and the record of what attnfig put there.

A picture has no stamp, so only that record can tell a stale frame from a file of the user's.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from attnfig.backends.formats import ASSETS, COMMENT_SIGNS, SUFFIXES
from attnfig.build.writing import MOVE_AWAY, content_of
from attnfig.errors import Report
from attnfig.inputs import digest, note

_FORMATS = {suffix: format for format, suffix in SUFFIXES.items()}
_ANY_SUFFIX = "|".join(map(re.escape, _FORMATS))
_NAME = re.compile(rf"([0-9]{{1,4}})(?:({_ANY_SUFFIX})|{re.escape(ASSETS)}/[0-9]+\.png)")


class FrameFolder:
    def __init__(self, path: Path, record: Path) -> None:
        self.path, self.record = path, record
        self._digests: dict[str, object] = {}
        with suppress(OSError, ValueError, RecursionError):
            if isinstance(found := json.loads(record.read_bytes()), dict):
                self._digests = {name: found[name] for name in found if _NAME.fullmatch(name)}

    def digests(self, path: Path) -> list[str]:
        """What the file was written with, if the record has it."""
        found = path.is_relative_to(self.path) and self._digests.get(path.relative_to(self.path).as_posix())
        return [str(found)] if found else []

    def guard(self, files: Mapping[Path, bytes], report: Report) -> None:
        """Refuses to replace a picture that the record does not have. A source has a stamp for that."""
        for path, content in files.items():
            is_source = _FORMATS["".join(path.suffixes)] in COMMENT_SIGNS
            if not (is_source or self.digests(path) or content_of(path) in (None, content)):
                note(path)
                report.error(f"{path} was not written by attnfig", hint=MOVE_AWAY)

    def plan(
        self, files: Mapping[Path, bytes], n_frames: int, formats: Collection[str], others: Collection[Path]
    ) -> tuple[dict[Path, bytes], list[Path]]:
        """The files to write, the new record among them, and the stale ones to remove afterwards.

        A frame of a format that is not built now stays, unless the figure no longer has so many.
        `others` are the files of other specs.
        """
        digests = {path.relative_to(self.path).as_posix(): _digest(data) for path, data in files.items()}
        stale: list[Path] = []
        kept: dict[str, object] = {}
        for name in sorted(self._digests.keys() - digests.keys()):
            path, found = self.path / name, _NAME.fullmatch(name)
            # The images of frames are left to `ImageFolder`.
            if found is None or not found[2] or path in others:
                continue
            is_stale = int(found[1]) > n_frames or _FORMATS[found[2]] in formats
            if is_stale and not self._is_untouched(name, found[2]):
                continue
            if is_stale and not path.is_symlink():
                stale.append(path)
            else:
                kept[name] = self._digests[name]
        if record := kept | digests:
            text = json.dumps(record, indent=0, sort_keys=True) + "\n"
            return {**files, self.record: text.encode()}, stale
        return {}, [*stale, *([self.record] if self._digests else [])]

    def _is_untouched(self, name: str, suffix: str) -> bool:
        from attnfig.backends.stamp import origin

        content = content_of(self.path / name) or b""
        if _FORMATS[suffix] in COMMENT_SIGNS:
            return origin(content) == "ours"
        return _digest(content) == self._digests[name]


def _digest(content: bytes) -> str:
    return digest(content, 16)
