"""Each limit is a clear refusal, in a process that has too little memory and processor time for the job."""

import json
import struct
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

from tests.support.processes import attnfig

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the caps")

FLOW = "kind: flow\nstack:\n"
MEMORY, SECONDS = 600 << 20, 20


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def hollow(name, *shape):
    np.lib.format.open_memmap(name, "w+", np.float32, shape)
    return f"data: {name}"


def aliases():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    return "\n".join(["kind: flow", "a0: &a0 [x]", *levels])


def zip_that_claims_3_gib():
    with zipfile.ZipFile("w.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open("attention.npy", "w") as member:
            header = {"descr": "<f4", "fortran_order": False, "shape": (48, 4096, 4096)}
            np.lib.format.write_array_header_1_0(member, header)
            member.write(bytes(1 << 20))
        archive.infolist()[0].file_size = (3 << 30) + 128
    return "kind: heatmap\ndata: w.npz\nhead: 0"


def large_table():
    with Path("w.csv").open("wb") as file:
        file.write(b"0.5,0.5\n" * 100)
        file.truncate(3 << 30)
    return "kind: heatmap\ndata: w.csv"


def dense_lines():
    np.save("w.npy", np.full((2000, 2000), 1 / 2000, np.float32))
    return "kind: lines\ndata: w.npy\nmin_weight: 0"


def huge_image():
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">2I5B", 12_000, 12_000, 8, 2, 0, 0, 0))
    Path("i.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"") + chunk(b"IEND", b""))
    return "kind: overlay\nimage: i.png\nprefix_tokens: 0\nweights: [[0.1, 0.2, 0.3, 0.4]]"


def chain_of_bases():
    for n in range(100):
        Path(f"{n}.yaml").write_text(f"extends: {n + 1}.yaml")
    return "extends: 0.yaml"


def nested_figures():
    """Five panels that hold 99 each, and a sixth, make 501."""
    hundred = {"kind": "panels", "panels": [{"kind": "head-sharing"}] * 99}
    return json.dumps({"kind": "panels", "panels": [*[hundred] * 5, {"kind": "head-sharing"}]})


def elbows():
    wires = [{"from": "a", "to": "b", "route": "elbow"}] * 501
    return f"{FLOW}- {{block: x, id: a}}\n- {{block: x, id: b}}\nwires: {json.dumps(wires)}"


CASES = {
    "size": (lambda: "# padding\n" * 200_001, "2 MB"),
    "endless base": (lambda: "extends: /dev/zero", "2 MB"),
    "bases": (chain_of_bases, "40 files"),
    "nesting": (lambda: "kind: flow\nstack: " + "[" * 500_000, "40"),
    "aliases": (aliases, "500,000 nodes"),
    "label": (lambda: f"{FLOW}- block: {'word ' * 300_000}", "2,000"),
    "blocks": (lambda: FLOW + "- block: x\n" * 150_000, "2,000"),
    "blocks by aliases": (
        lambda: FLOW + f"- &s {{row: [{'{block: x},' * 300}]}}\n" + "- *s\n" * 300,
        "2,000",
    ),
    "figures": (nested_figures, "the limit is 500 figures inside another"),
    "elbows": (elbows, "there are 501 wires at right angles; the limit is 500"),
    "lines": (dense_lines, "50,000"),
    "matrix": (lambda: f"kind: heatmap\n{hollow('w.npy', 30_000, 30_000)}", "8,192"),
    "matrices": (lambda: f"kind: head-grid\n{hollow('w.npy', 8, 8, 4096, 4096)}", "8,192"),
    "mask": (lambda: "kind: mask\nmask: causal\nlength: 100000", "8,192"),
    "encoding": (lambda: "kind: positional-encoding\nlength: 100000\nd_model: 8192", "8,192"),
    "steps": (lambda: "kind: steps\nlength: 100000", "8,192"),
    "archive": (zip_that_claims_3_gib, "2 GiB"),
    "table": (large_table, "2 GiB"),
    "image": (huge_image, "100 megapixels"),
    "png": (lambda: f"{FLOW}- block: x", "megapixels"),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow
def test_a_limit_is_named_before_the_work_is_done(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make, limit = CASES[case]
    Path("a.yaml").write_text(make())
    result = attnfig(
        "build", "a.yaml", "-f", "png", "--dpi", 50_000 if case == "png" else 72, preexec_fn=capped
    )
    errors = [line for line in result.stderr.splitlines() if ": error: " in line]
    assert (result.returncode, len(errors)) == (1, 1), result.stderr[-2000:]
    assert limit in errors[0]
    assert len(result.stderr) < 2000
