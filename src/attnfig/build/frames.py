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
from attnfig.inputs import digest

_FORMATS = {suffix: format for format, suffix in SUFFIXES.items()}
_NAME = re.compile(
    rf"([0-9]{{1,4}})(?:({'|'.join(map(re.escape, _FORMATS))})|{re.escape(ASSETS)}/[0-9]+\.png)"
)
_TEX = ("tex", "tikz")


class FrameFolder:
    def __init__(self, path: Path, record: Path) -> None:
        self.path, self.record = path, record
        self._digests = self._recorded()

    def _recorded(self) -> dict[str, object]:
        try:
            found = json.loads(self.record.read_bytes())
        except (OSError, ValueError, RecursionError):
            return {}
        return (
            {name: found[name] for name in found if _NAME.fullmatch(name)} if isinstance(found, dict) else {}
        )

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
        # Sources go first, since an image stays as long as a source may load it.
        for name in sorted(self._digests.keys() - digests.keys(), key=lambda name: "/" in name):
            path, found = self.path / name, _NAME.fullmatch(name)
            if found is None or path in others or not self._is_untouched(name, found[2]):
                continue
            if found[2]:
                is_stale = int(found[1]) > n_frames or _FORMATS[found[2]] in formats
            else:
                sources = (self.path / (found[1] + SUFFIXES[format]) for format in _TEX)
                is_stale = not any(s.exists() and s not in stale and s not in files for s in sources)
            if is_stale:
                stale.append(path)
            else:
                kept[name] = self._digests[name]
        if record := kept | digests:
            text = json.dumps(record, indent=0, sort_keys=True) + "\n"
            return {**files, self.record: text.encode()}, stale
        return {}, [*stale, *([self.record] if self._digests else [])]

    def _is_untouched(self, name: str, suffix: str | None) -> bool:
        from attnfig.backends.stamp import origin

        try:
            content = (self.path / name).read_bytes()
        except OSError:
            return False
        if _FORMATS.get(suffix or "") in COMMENT_SIGNS:
            return origin(content) == "ours"
        return _digest(content) == self._digests[name]

    def remove(self, stale: list[Path]) -> None:
        """And the folders that this leaves empty."""
        for path in stale:
            with suppress(OSError):
                path.unlink()
                for folder in path.parents:
                    if not folder.is_relative_to(self.path):
                        break
                    folder.rmdir()


def _digest(content: bytes) -> str:
    return digest(content, 16)
