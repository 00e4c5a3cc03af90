"""The images that TikZ source loads from NAME.assets/: which may be replaced, and which removed."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from pathlib import Path

from attnfig import inputs
from attnfig.backends.formats import ASSETS
from attnfig.backends.stamp import origin, unstamped_png
from attnfig.build.writing import MOVE_AWAY, content_of, listing
from attnfig.errors import Report

_TEX_SUFFIXES = (".tex", ".tikz")


class ImageFolder:
    """An image is attnfig's own if it has an intact stamp. Folders from before images had stamps are judged
    by `recorded`, which gives the digests that a file is known to have been written with.
    """

    def __init__(
        self, path: Path, replaced: Collection[Path], recorded: Callable[[Path], Collection[str]]
    ) -> None:
        """`replaced` are the files that this build writes or removes, so whose needs no longer count."""
        self.path, self._replaced, self._recorded = path, replaced, recorded

    def guard(self, images: Mapping[Path, bytes], report: Report) -> None:
        """Refuses to replace an image of the user's, or one that a source of the user's shows."""
        for path, new in images.items():
            old = content_of(path) if path.parent == self.path else None
            if old is None or unstamped_png(old, path)[0] == unstamped_png(new, path)[0]:
                continue
            if source := next((s for s in self._loading(path, kept=True) if self._is_users_copy(s)), None):
                inputs.note(source)
                hint = "give that source its own copy of the folder, or use --force to overwrite the image"
                report.error(f"{source} loads {path}, which would change", hint=hint)
            elif not (self._is_ours(path) or self._is_vouched_for(path)):
                inputs.note(path)
                report.error(f"{path} was not written by attnfig, or was edited since", hint=MOVE_AWAY)

    def stale(self, images: Collection[Path]) -> list[Path]:
        numbered = (path for path in listing(self.path, [".png"]) if path.stem.isdecimal())
        unused = (path for path in numbered if path not in images)
        return [path for path in unused if self._is_ours(path) and not self._loading(path, kept=True)]

    def _is_ours(self, path: Path) -> bool:
        content = content_of(path) or b""
        if unstamped_png(content, path)[1]:
            return True
        return any(inputs.digest(content).startswith(digest) for digest in self._recorded(path))

    def _is_vouched_for(self, path: Path) -> bool:
        """With no stamp and no digest, an untouched source of that age shows that attnfig wrote the image."""
        sources = (source for source in self._loading(path, kept=False) if self._is_generated(source))
        return not self._recorded(path) and any(rb"\def\checksum" not in self._sources[s] for s in sources)

    def _is_generated(self, source: Path) -> bool:
        names = (self.path.with_name(self.path.name.removesuffix(ASSETS) + end) for end in _TEX_SUFFIXES)
        is_output = os.path.realpath(source) in map(os.path.realpath, names)
        return is_output and origin(self._sources[source]) == "ours"

    def _is_users_copy(self, source: Path) -> bool:
        """Of the figure's code. A paper that only includes the image wants it to be up to date."""
        return rb"\assets" in self._sources[source] and not self._is_generated(source)

    def _loading(self, image: Path, kept: bool) -> list[Path]:
        """The sources that load the image. `kept` leaves out those that this build replaces."""
        gone = {os.path.realpath(path) for path in self._replaced if kept and path.suffix in _TEX_SUFFIXES}
        name = re.compile(rb"/%b(?:\.png|\})" % image.stem.encode())
        loading = (source for source, text in self._sources.items() if name.search(text))
        return [source for source in loading if os.path.realpath(source) not in gone]

    @cached_property
    def _sources(self) -> dict[Path, bytes]:
        """The TeX files beside the folder that name it. An edited figure is often kept under another name."""
        name = re.compile(rb"[{/]" + re.escape(os.fsencode(self.path.name)))
        paths = listing(self.path.parent, [*_TEX_SUFFIXES, ".pgf"])
        return {path: text for path in paths if name.search(text := content_of(path) or b"")}
