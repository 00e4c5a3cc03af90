"""Fuzzes one parser with atheris: python fuzz/run.py TARGET [libFuzzer's options, or files to replay]

A finding is any exception but Problem and Stopped, a hang, or runaway memory. The corpus and the findings
are kept in attnfig-fuzz/TARGET under the folder for temporary files, or under $FUZZ_DIR.
"""

from __future__ import annotations

import hashlib
import os
import resource
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

_DRAWING_PARTS = ["attnfig.layout.elements", "attnfig.engines", "attnfig.scene", "attnfig.themes"]

with atheris.instrument_imports(include=["attnfig"], exclude=_DRAWING_PARTS):
    import binaries
    import figures
    import texts
    from target import Target, import_product

    import_product()

TARGETS: dict[str, Target] = texts.TARGETS | figures.TARGETS | binaries.TARGETS

_ADDRESS_SPACE = 6 * 2**30
_DEFAULTS = (
    "-max_total_time=180",
    "-timeout=20",
    "-rss_limit_mb=3072",
    "-max_len=10000",
    "-print_final_stats=1",
)


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nThe targets are {', '.join(TARGETS)}.")
    name, options = sys.argv[1], sys.argv[2:]
    target = TARGETS[name]
    folder = Path(os.environ.get("FUZZ_DIR") or Path(tempfile.gettempdir(), "attnfig-fuzz"), name).resolve()
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for seed in target.seeds():
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    arguments = [sys.argv[0], *_DEFAULTS, f"-artifact_prefix={folder}/"]
    if target.words:
        words = folder / "words.dict"
        words.write_text("".join(f'"{_escaped(word)}"\n' for word in target.words))
        arguments.append(f"-dict={words}")
    arguments += options
    if all(option.startswith("-") for option in options):
        arguments.append(str(corpus))
    resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE, _ADDRESS_SPACE))
    # A user would see numpy's warnings about overflow as stray lines of source.
    warnings.simplefilter("error", RuntimeWarning)
    mutator = {"custom_mutator": target.mutate} if target.mutate else {}
    atheris.Setup(arguments, lambda data: target.run(data, folder), **mutator)
    atheris.Fuzz()


def _escaped(word: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in word.encode())


if __name__ == "__main__":
    main()
