"""The Sphinx directive `attnfig`: a figure whose content is a spec."""

from __future__ import annotations

import os
import zlib
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.directives.patches import Figure
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata, OptionSpec

from attnfig.build.writing import write_all
from attnfig.embed.block import draw, locate
from attnfig.inputs import digest
from attnfig.version import __version__

_log = logging.getLogger(__name__)
_LEVELS = {"error": "ERROR", "warning": "WARNING", "note": "INFO"}
_FIGURE_OPTIONS = ("name", "alt", "width", "height", "align", "class", "figclass")


class AttnfigDirective(Figure, SphinxDirective):
    required_arguments = 0
    option_spec: ClassVar[OptionSpec] = {
        "caption": directives.unchanged_required,
        **{name: parse for name, parse in (Figure.option_spec or {}).items() if name in _FIGURE_OPTIONS},
    }

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        file, line = self.get_source_info()
        # A docstring's source is no file.
        document = Path(file if file and Path(file).is_file() else self.env.doc2path(self.env.docname))
        # All builders share what is read, so each format that one may choose is made now.
        drawing = draw(locate("\n".join(self.content), document.absolute(), line or 1), ("svg", "pdf"))
        for path in drawing.files:
            self.env.note_dependency(str(path))
        for diagnostic in drawing.diagnostics:
            place, _, text = diagnostic.render(str(document)).partition(f": {diagnostic.severity}: ")
            # Sphinx puts the severity before a warning or an error, but nothing before a note.
            text = f"note: {text}" if diagnostic.severity == "note" else text
            _log.log(_LEVELS[diagnostic.severity], "%s", text, location=place, type="attnfig")
        if not drawing.outputs:
            # Otherwise the next build would skip this page, and pass.
            self.env.note_reread()
            return []

        stem = Path(self.env.doctreedir, "attnfig", f"attnfig-{digest(drawing.outputs.values(), 16)}")
        write_all({stem.with_suffix(f".{format}"): content for format, content in drawing.outputs.items()})
        # From here on it is a plain figure. Sphinx reads "/" as the source folder, and "*" as any format.
        self.arguments = [f"/{Path(os.path.relpath(stem, self.env.srcdir)).as_posix()}.*"]
        caption = self.options.pop("caption", "")
        self.options.setdefault("alt", drawing.alt or caption)
        self.content = StringList(caption.splitlines(), file)
        return super().run()


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("attnfig", AttnfigDirective)
    return {
        "version": __version__,
        # Sphinx reads all pages again when this number changes, so an upgrade redraws the figures.
        "env_version": zlib.crc32(__version__.encode()),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
