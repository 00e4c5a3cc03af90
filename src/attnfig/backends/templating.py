"""Jinja, with delimiters that mean nothing in TeX or Typst."""

from __future__ import annotations

import textwrap
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

_TEMPLATES = Path(__file__).parent.parent / "templates"


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Keeps compiled templates as Python keeps compiled modules: beside them, and only if it may."""

    def __init__(self) -> None:
        super().__init__(str(_TEMPLATES / "__pycache__"), f"%s.jinja-{jinja2.__version__}")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        undefined=jinja2.StrictUndefined,
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_Compiled(),
    )
    # Jinja's own `indent` would also put spaces on a first line that is blank.
    environment.filters["indented"] = lambda text, n: textwrap.indent(text, " " * n) if n else text
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
