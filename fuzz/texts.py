"""The targets that read text."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from target import SPECS, Target, read_weights, refusals

from attnfig import pipeline
from attnfig.backends import tex_math
from attnfig.backends.typst_text import TypstText
from attnfig.compute.mask_expression import evaluated
from attnfig.compute.mask_grammar import ExpressionError, parse
from attnfig.data.models.config import read_config
from attnfig.data.models.families import model_types, read_architecture
from attnfig.data.stored_tokens import read_token_file
from attnfig.diagrams import KINDS, load_kind
from attnfig.errors import Mark, Report, Source
from attnfig.spec.files import read_stream
from attnfig.spec.loader import load
from attnfig.spec.validation import validate
from attnfig.text import maths
from attnfig.text.label import Label, expanding, parse_label
from attnfig.text.macros import Macros
from attnfig.text.macros.definitions import read_definitions
from attnfig.text.macros.tokens import Definition

_SOURCE = Path(pipeline.__file__).parent
_MODELS = {name: load_kind(name).model for name in KINDS}
_FILE_KEYS = re.compile(r"extends|macros|(?:tokens|queries|keys|vocabulary)\W*:\s*[^\s\[]")
_YAML_WORDS = (
    "&a ",
    "*a",
    "<<: ",
    "? ",
    "|\n",
    ">-\n",
    "---\n",
    "!!str ",
    "null",
    "1e999",
    "```",
    "\xa0",
    "“",
    "”",
)
_COLUMNS = {"query": "q", "key": "k", "weight": "w", "head": "h"}
_MASKS = ("k <= q", "abs(q - k) < 3 or k == 0", "not (k > 0 and q % k == 0)", "0 <= max(q, 2) // 2 * -k != 4")


def _text(data: bytes) -> str:
    return data.decode(errors="ignore")


def _specs() -> Iterator[bytes]:
    for folder in (SPECS, _SOURCE / "diagrams", _SOURCE / "recipes"):
        yield from (path.read_bytes() for path in sorted(folder.rglob("*.yaml")))


def _loader(data: bytes, folder: Path) -> None:
    with refusals() as report:
        load(read_stream("spec.yaml", io.BytesIO(data), folder), report)


def _spec(data: bytes, folder: Path) -> None:
    """From bytes to a model. A spec that would open another file is left out, since its path is random."""
    with refusals() as report:
        source = read_stream("spec.yaml", io.BytesIO(data), folder)
        if _FILE_KEYS.search("\n".join(source.lines)):
            return
        spec = pipeline.read_spec(source, (), report)
        if (kind := str(spec.get("kind"))) in KINDS:
            validate(load_kind(kind).model_for(spec), spec, report)


def _mask(data: bytes, folder: Path) -> None:
    with suppress(ExpressionError):
        assert evaluated(parse(_text(data)), 5, 4).shape == (5, 4)


def _tables() -> Iterator[bytes]:
    lines = (SPECS / "data" / "bert_bank_head.csv").read_text("utf-8").splitlines()
    rows = [[cell[:6] for cell in line.split(",")[:4]] for line in lines[:4]]
    for separator in ",;\t| ":
        for part in (rows, rows[1:], [row[1:] for row in rows[1:]], [*rows, ["Total", "1", "1", "1"]]):
            text = "\r\n".join(separator.join(row) for row in part)
            yield text.encode()
            yield f"# Layer 3\n{text}".replace(".", ",").encode("utf-16")
    yield b"q,a,b,c\na,1,,\nb,0.5,0.5,\nc,0.2,0.3,0.5\n"


def _long_tables() -> Iterator[bytes]:
    for labels in ((0, 1), ("a", "b")):
        rows = [[3, labels[q], labels[k], 0.5, "xy"[q]] for q, k in ((0, 0), (1, 0), (1, 1))]
        yield "\n".join(",".join(map(str, row)) for row in ["hqkwt", *rows]).encode()
        yield json.dumps({"edges": [dict(zip("hqkwt", row, strict=True)) for row in rows]}).encode()
        yield json.dumps(dict(zip("hqkwt", zip(*rows, strict=True), strict=True))).encode()
        yield json.dumps({"columns": [*"hqkwt"], "data": rows}).encode()


def _jsons() -> Iterator[bytes]:
    whole = json.loads((SPECS / "data" / "t5_en_fr_cross.json").read_bytes())

    def cut(value: object) -> object:
        return [cut(item) for item in value[:2]] if isinstance(value, list) else value

    eye = [[1, 0], [0.5, 0.5]]
    for value in (
        {name: cut(entry) for name, entry in whole.items()},
        {"attention": [eye, eye], "tokens": ["a", "b"], "axes": ["layer", "query", "key"], "layers": [3, 5]},
        {"layer_1": eye, "layer_2": eye, "heads": "1, 2", "meta": {"words": [["a", "b"]]}},
        {"columns": ["a", "b"], "index": ["a", "b"], "data": eye},
        {"a": {"a": 1, "b": 0.5}, "b": {"a": 0, "b": 0.5}},
        [{"a": 1, "b": 0}, {"a": 0.5, "b": 0.5}],
        [[eye, None], ["a", "b"]],
    ):
        yield json.dumps(value).encode()


def _tokens(data: bytes, folder: Path) -> None:
    (path := folder / "input.txt").write_bytes(data)
    with refusals():
        assert all(isinstance(token, str) for token in read_token_file(path, None))


def _token_files() -> Iterator[bytes]:
    for path in sorted(SPECS.glob("data/*_tokens.txt")):
        tokens = path.read_text("utf-8").splitlines()
        for text in ("\n".join(tokens), repr(tokens), json.dumps([tokens]), repr(tokens).replace(",", "")):
            yield text.encode()


def _config(data: bytes, folder: Path) -> None:
    with refusals():
        read_architecture(read_config(read_stream("config.json", io.BytesIO(data)), None), None, Report())


def _configs() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in sorted(SPECS.glob("data/*_config.json")))
    for family in model_types():
        yield json.dumps({"model_type": family, "use_sliding_window": True}).encode()


def _write(label: Label) -> None:
    """Whatever is accepted has to be written in both dialects."""
    label.plain()
    for line in label.lines:
        list(line.texts())
        TypstText().line(line)
        for run in line.runs:
            if isinstance(run, maths.Formula):
                tex_math.render(run, str, set())


def _maths(data: bytes, folder: Path) -> None:
    with refusals():
        _write(parse_label(f"${_text(data)}$"))


def _formulas() -> Iterator[bytes]:
    texts = [*_specs(), *(path.read_bytes() for path in sorted(SPECS.parent.glob("tests/**/maths*.txt")))]
    for text in texts:
        yield from re.findall(rb"\$([^$\n]+)\$", text) or text.splitlines()


def _macros(data: bytes, folder: Path) -> None:
    """The last line is a label, and those before it are a file of definitions."""
    text, _, label = _text(data).rpartition("\n")
    source = Source("macros.tex", text)
    known: dict[str, Definition] = {}
    with refusals():
        read_definitions(source, known, lambda name: None)
        with expanding(Macros(known)):
            _write(parse_label(label, Mark(source, 1, 1)))


def _macro_files() -> Iterator[bytes]:
    yield (SPECS / "paper" / "macros.tex").read_bytes() + rb"$\Attn(\vq) \in \R^d \norm{x}$"
    yield rb"\def\a#1#2{#2^{#1}}\let\b=\a \newcommand*\c[2][x]{\b{#1}#2}" b"\n" rb"$\c[y]z \c1$"
    yield (
        rb"\newcommand{\m}{\ensuremath{\alpha}\xspace}\providecommand{\n}{\textbf{N}\m}" b"\n" rb"\n is $\n$"
    )
    yield rb"\DeclarePairedDelimiter\abs{\lvert}{\rvert} % x" b"\n" rb"$\abs*{x} \abs[\big]{y}$"


def _commands(package: str) -> list[str]:
    """Those that the package's source names."""
    text = "".join(path.read_text("utf-8") for path in (_SOURCE / "text" / package).glob("*.py"))
    return sorted(set(re.findall(r"\\[A-Za-z]{2,24}", text)))


TARGETS = {
    "loader": Target(_loader, _specs, _YAML_WORDS),
    "spec": Target(
        _spec,
        _specs,
        [*_YAML_WORDS, *(f"{key}: " for m in _MODELS.values() for key in m.keys())],  # noqa: SIM118
    ),
    "mask": Target(
        _mask,
        lambda: [mask.encode() for mask in _MASKS],
        (" and ", " or ", "not ", "abs(", "min(", "//", "<=", "9223372036854775807", "0" * 20),
    ),
    "table": Target(
        lambda data, folder: read_weights(folder / "input.csv", data, is_text=True),
        _tables,
        ("sep=", "Total", "mean", "nan", "1e308", "%", '"', "##", "|---|", "```", "query,key,weight", "NA"),
    ),
    "long-table": Target(
        lambda data, folder: read_weights(folder / "input.txt", data, is_text=True, columns=_COLUMNS),
        _long_tables,
        ("null", "true", "NaN", "1e999", "9" * 60, "[]", "{}", '"', "-1", "8191"),
    ),
    "json": Target(
        lambda data, folder: read_weights(folder / "input.json", data, is_text=True),
        _jsons,
        ("null", "true", "NaN", "1e999", "9" * 60, r"\ud800", "[]", "{}", '"axes":', '"layers":', '"keys":'),
    ),
    "tokens": Target(_tokens, _token_files, ("b'", r"\N{", r"\ud800", "1e999", "9" * 60, "((((", "----")),
    "config": Target(_config, _configs, ("null", "true", "[]", "{}", '"layer_types":', '"mlp_only_layers":')),
    "maths": Target(_maths, _formulas, _commands("maths")),
    "macros": Target(_macros, _macro_files, [*_commands("macros"), "#1", "##1", "[1]"]),
}
