"""The MkDocs plugin `attnfig`. It adds a fence to SuperFences, and tells that fence which page it is on."""

from __future__ import annotations

import logging
import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin
from mkdocs.structure.pages import Page

from attnfig.embed.block import draw, locate, read_document
from attnfig.errors import Diagnostic, Mark, choices_hint

try:
    from pymdownx.superfences import SuperFencesException
except ImportError:
    raise PluginError("the plugin attnfig needs SuperFences: pip install pymdown-extensions") from None

_log = logging.getLogger("mkdocs.plugins.attnfig")
_LEVELS = {"error": logging.ERROR, "warning": logging.WARNING, "note": logging.INFO}
_SUPERFENCES = "pymdownx.superfences"
_OPTIONS = ("caption", "alt", "width")
_LENGTH = re.compile(r"[0-9]*\.?[0-9]+(%|px|em|cm|mm|in|pt)")
_FENCE = re.compile(r"^[ \t>]*(`{3,}|~{3,})([^`\n]*)\n(.*?)^[ \t>]*\1[ \t]*$", re.M | re.S)


class AttnfigPlugin(BasePlugin[LegacyConfig]):
    def __init__(self) -> None:
        self._server: LiveReloadServer | None = None
        self._files: set[Path] = set()
        self._watched: set[Path] = set()

    def on_startup(self, **_: Any) -> None:
        """MkDocs keeps a plugin that has this method from one build of `serve` to the next."""

    def on_config(self, config: MkDocsConfig) -> None:
        self._has_errors = False
        if _SUPERFENCES not in config.markdown_extensions:
            config.markdown_extensions.append(_SUPERFENCES)
        fence = {"name": "attnfig", "class": "attnfig", "format": self._format, "validator": _take_options}
        config.mdx_configs.setdefault(_SUPERFENCES, {}).setdefault("custom_fences", []).append(fence)

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, **_: Any) -> None:
        self._page = Path(config.docs_dir, page.file.src_uri)
        self._undrawn = dict(_blocks(read_document(self._page)))

    def on_page_content(self, html: str, /, **_: Any) -> None:
        """SuperFences passes over a fence whose first line it cannot read, and says nothing."""
        for line in self._undrawn:
            hint = 'write its options as in {.attnfig #id width="60%"}, with quotes'
            warning = Diagnostic("this fence was not drawn", None, hint, "warning")
            _log.warning("%s", warning.render(f"{self._page}:{line - 1}"))

    def on_env(self, env: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        """All pages have been read, so all their errors have been shown."""
        self._watch(config)
        if self._has_errors:
            raise PluginError("attnfig could not draw every figure")

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any) -> None:
        self._server = server
        self._watch(config)

    def _watch(self, config: MkDocsConfig) -> None:
        """Watches folders, because a file may be missing, or be deleted and written again."""
        if self._server is None:
            return
        for file in self._files:
            folder = next(parent for parent in file.resolve().parents if parent.is_dir())
            if folder not in self._watched and not folder.is_relative_to(config.docs_dir):
                self._watched.add(folder)
                self._server.watch(str(folder), recursive=False)

    def _format(
        self, source: str, language: str, css_class: str, options: dict[str, str], md: object, **fence: Any
    ) -> str:
        try:
            return self._figure(source, options, fence["id_value"], [css_class, *fence["classes"]])
        except Exception as fault:
            # SuperFences hides any other exception, and the figure would just be missing.
            raise SuperFencesException(f"internal error in attnfig: {fault!r}") from fault

    def _figure(self, source: str, options: dict[str, str], id: str, classes: list[str]) -> str:
        line = next((line for line, text in self._undrawn.items() if text == _unspaced(source)), 1)
        self._undrawn.pop(line, None)
        spec = locate(source, self._page, line)
        drawing = draw(spec, ("svg",))
        self._files.update(drawing.files)
        for diagnostic in (*_check(options, spec.start()), *drawing.diagnostics):
            _log.log(_LEVELS[diagnostic.severity], "%s", diagnostic.render(spec.name))
            self._has_errors |= diagnostic.severity == "error"
        if not drawing.outputs:
            return ""
        caption = options.get("caption", "")
        # As an image, the SVG shares no ids or styles with the page or with another figure.
        image = _tag(
            "img",
            src=f"data:image/svg+xml;base64,{b64encode(drawing.outputs['svg']).decode()}",
            alt=options.get("alt") or drawing.alt or caption,
            style=f"width: {options['width']}" if "width" in options else "",
        )
        figure = _tag("figure", id=id, **{"class": " ".join(classes)})
        return f"{figure}{image}{f'<figcaption>{escape(caption)}</figcaption>' if caption else ''}</figure>"


def _blocks(markdown: str) -> Iterator[tuple[int, str]]:
    """The first line and the text of each attnfig block, but not of one that a longer fence quotes."""
    for fence in _FENCE.finditer(markdown):
        if re.match(r"\s*(\{\s*)?\.?attnfig(?![\w.-])", fence[2]):
            yield markdown.count("\n", 0, fence.start(3)) + 1, _unspaced(fence[3])


def _unspaced(text: str) -> str:
    return re.sub(r"[\s>]", "", text)


def _take_options(language: str, inputs: dict[str, str], options: dict[str, str], *_: Any) -> bool:
    """Takes wrong options too, since SuperFences would show a refused block as code, with no message."""
    options.update(inputs)
    return True


def _check(options: dict[str, str], mark: Mark) -> Iterator[Diagnostic]:
    for name, value in options.items():
        if name not in _OPTIONS:
            yield Diagnostic(
                f'the fence has no option "{name}"', mark, choices_hint(name, _OPTIONS, "options")
            )
        elif name == "width" and not _LENGTH.fullmatch(value):
            yield Diagnostic(f'"{value}" is not a width', mark, 'write it as in width="60%" or width="8cm"')


def _tag(name: str, **attributes: str) -> str:
    return (
        f"<{name}" + "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value) + ">"
    )
