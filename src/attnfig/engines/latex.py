"""pdflatex, xelatex and lualatex, on the standalone document."""

from __future__ import annotations

import re
import shutil
from collections.abc import Mapping

from attnfig.engines import LATEX_ENGINES
from attnfig.engines.programs import INSTALL, Failure, folder_with, line_of, run
from attnfig.errors import Problem

# Dates and random ids are left out, so that the same source gives the same bytes.
_REPEATABLE = {
    "pdflatex": r"\pdfinfoomitdate=1 \pdftrailerid{}\pdfsuppressptexinfo=-1 ",
    "lualatex": r"\pdfvariable suppressoptionalinfo 1023 ",
    "xelatex": r"\AtBeginDvi{\special{pdf:trailerid [<" + "0" * 32 + "> <" + "0" * 32 + ">]}}",
}
# The others map glyphs to characters by themselves. Without that, a prime is copied out as a 0.
_SEARCHABLE = {
    "lualatex": r"\def\pdfglyphtounicode{\pdfextension glyphtounicode }\input{glyphtounicode}"
    r"\pdfvariable gentounicode=1 "
}
_ENVIRONMENT = {
    "openin_any": "p",
    "openout_any": "p",
    "SOURCE_DATE_EPOCH": "0",
    "FORCE_SOURCE_DATE": "1",
    "max_print_line": "1000",
}


def pick_engine(wanted: str, needs_unicode: str | None) -> str:
    """`latex` is the first installed engine that can set the figure."""
    able = LATEX_ENGINES[1:] if needs_unicode else LATEX_ENGINES
    if wanted == "latex":
        return next((engine for engine in able if shutil.which(engine)), able[0])
    if wanted not in able:
        raise Problem(
            f"{wanted} cannot set {needs_unicode}", hint="use --engine xelatex, or --engine latex to pick one"
        )
    return wanted


def compile_latex(source: str, assets: Mapping[str, bytes], engine: str) -> bytes:
    setup = _REPEATABLE[engine] + _SEARCHABLE.get(engine, "")
    with folder_with({**assets, "figure.tex": (setup + source).encode()}) as folder:
        options = ["-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode"]
        result = run(engine, [*options, "figure.tex"], folder, _ENVIRONMENT)
        log_file, pdf = folder / "figure.log", folder / "figure.pdf"
        log = log_file.read_text("utf-8", "replace") if log_file.exists() else result.stdout + result.stderr
        if result.returncode or not pdf.exists():
            error = re.search(r"^! ?(.+)", log, re.M)
            reason = error[1] if error else f"exit status {result.returncode}"
            if re.search(r"`.*\.(sty|cls)' not found", reason):
                raise Problem(f"{engine} failed: {reason}", hint=f"install {INSTALL[engine]}")
            place = re.search(r"^l\.(\d+) (.*)", log[error.end() :] if error else "", re.M)
            if place and reason.startswith("Undefined") and (command := re.search(r"\\\w+$", place[2])):
                reason = f"{reason.rstrip('.')} {command[0]}"
            hint = f"install {INSTALL[engine]}" if "not found" in reason else None
            raise Failure(f"{engine} failed: {reason}", hint, line_of(source, place[1] if place else None))
        # xelatex and lualatex drop a character that the font lacks, and still exit with 0.
        if lost := re.search(r"Missing character: There is no (.+?) in font (?!nullfont)", log):
            raise Failure(f"{engine} has no glyph for {lost[1]}", "name a font that has it with font:")
        return pdf.read_bytes()
