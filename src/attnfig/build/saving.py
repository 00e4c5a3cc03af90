"""Writes a drawn figure's files, and removes those that an earlier build left and nothing needs."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from attnfig.backends.formats import ASSETS, COMMENT_SIGNS, FRAMES, FRAMES_RECORD, PREAMBLES, SUFFIXES
from attnfig.build.cache import recorded_digests
from attnfig.build.frames import FrameFolder
from attnfig.build.images import ImageFolder
from attnfig.build.orders import Options, Others
from attnfig.build.preambles import preamble
from attnfig.build.readers import Readers
from attnfig.build.writing import guard, listing, remove_all, write_all
from attnfig.errors import Problem, Report
from attnfig.renderer import Drawn, Renderer


def save(
    drawn: Drawn,
    targets: dict[str, Path],
    options: Options,
    report: Report,
    sources: Collection[str],
    others: Others | None = None,
) -> dict[Path, bytes]:
    """Writes one figure and its frames in each format, or in none if one fails. Returns all the files.

    `sources` are the files that the figure is made from.
    """
    if not targets:
        return {}
    writers, readers = others or Others({}, Readers())
    own = Readers()
    own.add(Path(), sources)
    format, first = next(iter(targets.items()))
    name = first.name.removesuffix(SUFFIXES[format]) if first.name.endswith(SUFFIXES[format]) else first.stem
    renderer = Renderer(drawn, options.engine, options.dpi, name, options.shared_preamble)
    renderer.advise(targets, report)
    report.stop_on_errors()

    folder = FrameFolder(first.with_name(name + FRAMES), first.with_name(FRAMES_RECORD.format(name)))
    files = {path: renderer.output(format) for format, path in targets.items()}
    frames: dict[Path, bytes] = {}
    texts: list[Path] = []
    tex: dict[Path, Renderer] = {}
    for format, path in targets.items():
        outputs = renderer.frame_outputs(format, files[path]) if drawn.frames else []
        numbered = {folder.path / f"{n}{SUFFIXES[format]}": output for n, output in enumerate(outputs, 1)}
        frames |= numbered
        if format in COMMENT_SIGNS:
            texts += [path, *numbered]
        if format in ("tex", "tikz"):
            tex |= dict(zip([path, *numbered], [renderer, *renderer.frames], strict=True))
        elif format == "beamer":
            tex[path] = renderer.for_beamer
    images = {
        place / relative: png
        for path, made in tex.items()
        for place in _places(path)
        for relative, png in made.assets.items()
    }
    recorded, stale = folder.plan(frames, len(drawn.frames), targets, writers)
    preambles = _preambles(targets) if options.shared_preamble else {}
    texts += preambles
    written = preambles | images | recorded | files

    if clash := next((path for path in (*frames, *images) if path in writers), None):
        raise Problem(f"{writers[clash][0]} would write {clash} too", hint="rename one of the two specs")
    if path_read := next(filter(own.find, written), None):
        hint = "rename the spec, or choose another folder with -o"
        raise Problem(f"the figure reads {path_read}, and would overwrite it", hint=hint)
    readers.guard(written)

    def is_unread(path: Path) -> bool:
        return not (own.find(path) or readers.find(path))

    def digests(path: Path) -> list[str]:
        return folder.digests(path) or recorded_digests(options.folder, path)

    stale = list(filter(is_unread, stale))
    image_folders = [ImageFolder(path, [*tex, *stale], digests) for path in _image_folders(tex, folder.path)]
    if not options.force:
        for path in texts:
            guard(path, report)
        folder.guard(frames, report)
        for image_folder in image_folders:
            image_folder.guard(images, report)
    report.stop_on_errors()
    stale += [path for found in image_folders for path in found.stale(images) if is_unread(path)]
    write_all(written)
    remove_all(stale)
    return written


def _preambles(targets: Mapping[str, Path]) -> dict[Path, bytes]:
    if taken := next((path for path in targets.values() if path.name in PREAMBLES.values()), None):
        raise Problem(f"{taken} has the name of a shared preamble", hint="rename the spec")
    formats = (format for format in targets if format in PREAMBLES)
    return {place / PREAMBLES[f]: preamble(f) for f in formats for place in _places(targets[f])}


def _places(source: Path) -> list[Path]:
    """TeX looks for images beside the name that it was given, which may be a link's or its target's."""
    target = Path(os.path.realpath(source)).parent
    return [source.parent] if str(target) == os.path.realpath(source.parent) else [source.parent, target]


def _image_folders(tex: Mapping[Path, Renderer], frames: Path) -> list[Path]:
    """Those of the sources that are written now, and those of any earlier frames."""
    current = {place / f"{made.name}{ASSETS}" for path, made in tex.items() for place in _places(path)}
    earlier = (path for path in listing(frames, [ASSETS]) if path.stem.isdecimal())
    return sorted({*current, *earlier})
