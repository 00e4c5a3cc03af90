"""The user's own `typst`, on the CeTZ source."""

from __future__ import annotations

import re

from attnfig.engines.failure import Failure, line_of
from attnfig.engines.programs import empty_folder, run
from attnfig.errors import Problem


def compile_cetz(source: str, format: str, dpi: float) -> bytes:
    with empty_folder() as folder:
        (folder / "figure.typ").write_text(source, encoding="utf-8")
        output = folder / f"figure.{format}"
        options = ["--creation-timestamp=0", f"--ppi={dpi:g}", "--diagnostic-format=short"]
        result = run("typst", ["compile", *options, "figure.typ", output.name], folder)
        if result.returncode or not output.exists():
            errors = [line.split("error: ", 1)[1] for line in result.stderr.splitlines() if "error: " in line]
            reason = errors[0] if errors else result.stderr.strip() or f"exit status {result.returncode}"
            if "package" in reason:
                hint = "typst downloads CeTZ on first use; without a network, use the embedded engine"
                raise Problem(f"typst failed: {reason}", hint=hint)
            place = re.search(r"^figure\.typ:(\d+):\d+: error", result.stderr, re.M)
            line = line_of(source, place[1] if place else None)
            raise Failure(f"typst failed: {reason}", "the source needs Typst 0.13 or later", line)
        return output.read_bytes()
