"""A static page of built figures, each with its sources to copy and its pictures to download."""

from __future__ import annotations

import base64
import hashlib
import html
import json
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from attnfig import inputs, pipeline
from attnfig.backends.formats import ASSETS, FRAMES, SUFFIXES
from attnfig.backends.stamp import stamped
from attnfig.backends.templating import render
from attnfig.build.readers import Readers
from attnfig.build.writing import guard, write_all
from attnfig.diagrams import KINDS, kind_name
from attnfig.errors import Problem, Report, Source, reporting
from attnfig.spec.common import Figure
from attnfig.spec.files import read_source
from attnfig.spec.nodes import Mapping, Scalar
from attnfig.spec.validation import validate

PAGE = "index.html"
SCRIPTS = "index.sources"
"""The folder of the sources that are too long for the page. Each is a script, since a page that is opened
from a disk may load scripts but cannot fetch files.
"""

_SCRIPT_START = "document.currentScript.source = "
_LONGEST_SOURCE, _PREVIEW = 50_000, 4_000
_HEAVIEST_SVG = 1_000_000
_PIXELS_PER_POINT = 1.7
_WHITE = "#ffffff"


class _Download(NamedTuple):
    name: str
    url: str


class _Listing(NamedTuple):
    label: str
    name: str
    text: str
    url: str | None = None
    images: Sequence[_Download] = ()
    """Those that it loads."""

    @property
    def shown(self) -> str:
        return self.text[:_PREVIEW] if len(self.text) > _LONGEST_SOURCE else self.text

    @property
    def script(self) -> str | None:
        if len(self.text) <= _LONGEST_SOURCE:
            return None
        return f"{SCRIPTS}/{inputs.digest(self.text.encode(), 16)}.js"


class _Picture(NamedTuple):
    url: str
    width: int
    height: int
    alt: str
    background: str


class _Card(NamedTuple):
    id: str
    name: str
    kind: str
    picture: _Picture
    downloads: list[_Download]
    frames: list[_Download]
    slides: list[str]
    """The picture of each frame, for the player."""
    frame_seconds: float
    listings: list[_Listing]


class _Group(NamedTuple):
    id: str
    name: str
    cards: list[_Card]


def write_page(
    figures: Sequence[tuple[Path, Path, Sequence[Path]]],
    folder: Path,
    *,
    force: bool = False,
    readers: Readers | None = None,
    overrides: Sequence[str] = (),
) -> Path:
    """Each figure is its spec, the stem of its files under `folder`, and the files that it extends."""
    report = Report()
    if not force:
        guard(folder / PAGE, report)
    for diagnostic in report.diagnostics:
        raise Problem(diagnostic.message, hint=diagnostic.hint)
    groups: dict[Path, _Group] = {}
    for spec, stem, bases in sorted(figures, key=lambda figure: _in_order(figure[1])):
        name = stem.parent.as_posix() if stem.parent.parts else ""
        group = groups.setdefault(stem.parent, _Group(f"{_url(stem.parent)}/", name, []))
        try:
            group.cards.append(_card(spec, stem, [*dict.fromkeys(bases)], folder, overrides))
        except OSError as error:
            raise Problem(f"cannot read {error.filename}: {error.strerror}") from None
    scripts = {
        folder / script: f"{_SCRIPT_START}{json.dumps(listing.text)};\n".encode()
        for group in groups.values()
        for card in group.cards
        for listing in card.listings
        if (script := listing.script)
    }
    readers = readers or Readers()
    readers.guard([*scripts, folder / PAGE])
    write_all({**scripts, folder / PAGE: _page(list(groups.values()))})
    _remove_scripts(folder / SCRIPTS, scripts, readers)
    return folder / PAGE


def _in_order(stem: Path) -> tuple[list[list[str | int]], list[str | int]]:
    """By folder, and with figure 2 before figure 10."""
    *folders, name = (
        [int(run) if n % 2 else run for n, run in enumerate(re.split("([0-9]+)", part.casefold()))]
        for part in stem.parts
    )
    return folders, name


def _card(spec: Path, stem: Path, bases: Sequence[Path], folder: Path, overrides: Sequence[str]) -> _Card:
    source = read_source(spec)
    kind, settings = _kind(source), _settings(source, overrides)
    files = {format: Path(f"{stem}{suffix}") for format, suffix in SUFFIXES.items()}

    def emitted(label: str, file: Path) -> _Listing:
        text = (folder / file).read_text("utf-8", "replace")
        return _Listing(label, file.name, text, _url(file))

    tikz = emitted("TikZ", files["tikz"])
    images = [
        _Download(f"{image.parent.name}/{image.name}", _url(image))
        for image in _numbered(folder, Path(f"{stem}{ASSETS}"), ".png")
        if f"/{image.name}}}" in tikz.text
    ]
    specs = [_Listing("Spec", spec.name, "\n".join(source.lines))]
    specs += (_Listing("Extends", base.name, "\n".join(read_source(base).lines)) for base in bases)
    listings = [*specs, tikz._replace(images=images), emitted("Typst", files["typ"])]
    picture = _picture(folder, files, f"{stem.name}: {KINDS.get(kind, 'a figure')}", settings)
    downloads = [_Download(format.upper(), _url(files[format])) for format in ("pdf", "svg", "png")]
    frames = [_Download(one.stem, _url(one)) for one in _numbered(folder, Path(f"{stem}{FRAMES}"), ".pdf")]
    slides = [*map(_url, _numbered(folder, Path(f"{stem}{FRAMES}"), Path(picture.url).suffix))]
    seconds = settings.seconds_per_frame
    return _Card(_url(stem), stem.name, kind, picture, downloads, frames, slides, seconds, listings)


def _settings(source: Source, overrides: Sequence[str]) -> Figure:
    """Only the keys that say how to show the figure, so that no data is read again."""
    report, keys = Report(), Mapping(kind=Scalar.at("figure", None))
    with reporting(report):
        data = pipeline.read_spec(source, overrides, report)
        given = {key: data[key] for key in ("theme", "frame_seconds") if key in data}
        return validate(Figure, Mapping(keys | given), report)
    return validate(Figure, keys, Report())


def _kind(source: Source) -> str:
    """Empty if it came from the command line."""
    with reporting(Report()):
        return kind_name(str(pipeline.read_spec(source, (), Report()).get("kind")))
    return ""


def _numbered(folder: Path, subfolder: Path, suffix: str) -> list[Path]:
    found: list[Path] = []
    while os.path.isfile(folder / (path := subfolder / f"{len(found) + 1}{suffix}")):  # noqa: PTH113
        found.append(path)
    return found


def _picture(folder: Path, files: dict[str, Path], default_alt: str, settings: Figure) -> _Picture:
    """All figures have one scale. An SVG that a browser would be slow to draw gives way to the PNG."""
    svg, png = files["svg"], files["png"]
    content = (folder / svg).read_text("utf-8", "replace")
    size = re.search(r'viewBox="0 0 ([0-9.]+) ([0-9.]+)"', content)
    if size is None:
        raise Problem(f"{folder / svg} is not a figure's SVG", hint="delete it, and it is built again")
    width, height = (max(1, round(float(side) * _PIXELS_PER_POINT)) for side in size.groups())
    title = re.search("<title>(.*?)</title>", content)
    alt = html.unescape(title[1]) if title else default_alt
    shown = png if len(content) > _HEAVIEST_SVG else svg
    background = settings.make_theme().background.hex
    if settings.follows_page and shown == svg:
        background = f"light-dark({background}, {settings.make_theme(in_dark=True).background.hex})"
    return _Picture(_url(shown), width, height, alt, background)


def _url(path: Path) -> str:
    return quote(os.fsencode(path.as_posix()))


def _page(groups: list[_Group]) -> bytes:
    script = render("gallery/page.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = render("gallery/page.html.j2", groups=groups, script=script, script_digest=digest, white=_WHITE)
    # A file's name may hold bytes that are no text, or a carriage return, which HTML reads as a line feed.
    page = page.encode(errors="replace").decode().replace("\r", "&#13;")
    stamp, _, page = stamped(page, "//").partition("\n")
    return page.replace("<!--\n", f"<!--\n{stamp}\n", 1).encode()


def _remove_scripts(folder: Path, kept: Iterable[Path], readers: Readers) -> None:
    """A script of attnfig's is named by the digest of the source that it holds."""
    for path in set(folder.glob("*.js")).difference(kept):
        with suppress(OSError, ValueError):
            source = str(json.loads(path.read_text("utf-8").removeprefix(_SCRIPT_START).removesuffix(";\n")))
            if path.stem == inputs.digest(source.encode(), 16) and not readers.find(path):
                path.unlink()
                folder.rmdir()
