"""The user's own `typst`, on the CeTZ source."""

from __future__ import annotations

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
            hint = (
                "typst downloads CeTZ on first use; without a network, use the embedded engine"
                if "package" in reason
                else "the source needs Typst 0.13 or later"
            )
            raise Problem(f"typst failed: {reason}", hint=hint)
        return output.read_bytes()
