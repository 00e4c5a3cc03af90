"""The targets that read binary files. Lengths and checksums are filled in, so that inputs get past them."""

from __future__ import annotations

import argparse
import io
import json
import pickle
import pickletools
import random
import zipfile
from collections import OrderedDict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import atheris
import numpy as np
from numpy.typing import NDArray
from target import SPECS, Target, read_weights

_NUMBERS = np.linspace(0, 1, 2048, dtype="<f4").tobytes()
_EDGES = (-1, 0, 1, 2, 3, 255, 8192, 2**27, 2**31, 2**63, 10**30)
_HEADER_WORDS = (
    *map(str, _EDGES),
    "True",
    "None",
    "null",
    "'|O'",
    "<U0",
    "|S3",
    "<f16",
    "<M8",
    "V4",
    "(2,)f4",
)


def _zipped(members: dict[str, bytes], is_compressed: bool) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED if is_compressed else zipfile.ZIP_STORED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def _saved(array: NDArray[Any]) -> bytes:
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def _arrays() -> list[NDArray[Any]]:
    heads = np.load(SPECS / "data" / "gpt2_animal.npy").reshape(-1)[:18].reshape(2, 3, 3)
    tokens = np.array(["a", "b", "é"])
    objects = np.array({"attention": heads, "tokens": tokens, "layers": np.int64(3)})
    records = np.zeros(2, [("é", "f4")])
    return [heads, heads.T.astype(">f2"), heads > 0.5, tokens, tokens.astype(object), objects, records]


def _npy(data: bytes) -> bytes:
    """The first line is the header."""
    header, _, body = data.partition(b"\n")
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + body + _NUMBERS


def _npy_seeds() -> list[bytes]:
    return [b"\n".join(part.strip(b" ") for part in _saved(a)[10:].split(b"\n", 1)) for a in _arrays()]


def _npz(data: bytes) -> bytes:
    members = {"tokens" if len(data) % 2 else "layers": _npy(data), "attention": _saved(np.ones((2, 3, 3)))}
    return _zipped({f"{name}.npy": content for name, content in members.items()}, len(data) % 4 > 1)


def _safetensors(data: bytes) -> bytes:
    return len(data).to_bytes(8, "little") + data + _NUMBERS


def _safetensors_seeds() -> Iterator[bytes]:
    real = (SPECS / "data" / "bert_bank_layer5_bf16.safetensors").read_bytes()
    yield real[8 : 8 + int.from_bytes(real[:8], "little")]
    tensor = {"dtype": "BF16", "shape": [2, 2, 2], "data_offsets": [0, 16]}
    metadata = {"tokens": "['a', 'b']", "axes": "head query key", "heads": "[3, 4]"}
    yield json.dumps({"__metadata__": metadata, "layer_0": tensor, "layer_1": tensor}).encode()


def _pt(data: bytes) -> bytes:
    storages = {f"a/data/{key}": _NUMBERS for key in range(12)}
    return _zipped({"a/data.pkl": data, "a/byteorder": b"little", **storages}, is_compressed=False)


@cache
def _pickles() -> list[bytes]:
    with zipfile.ZipFile(SPECS / "data" / "bert_bank_attentions.pt") as archive:
        real = archive.read(next(name for name in archive.namelist() if name.endswith("/data.pkl")))
    # Its first tensor alone.
    operations = _operations(real)
    first = [i for i, operation in enumerate(operations) if operation == pickle.REDUCE][1]
    start = next(i for i, operation in enumerate(operations) if operation.startswith(pickle.GLOBAL))
    tensor = b"".join(operations[start : first + 1])
    plain = OrderedDict(attentions=tuple(_arrays()[:1] * 2), tokens=["a", "b", "c"], rest=_arrays()[3:])
    plain["options"] = argparse.Namespace(rate=0.1)
    return [
        real,
        b"\x80\x02" + tensor + b".",
        b"\x80\x02(" + tensor + pickle.DUP + b"t.",
        b"\x80\x02}X\x07\0\0\0layer_3" + tensor + b"s.",
        *(pickle.dumps(plain, protocol) for protocol in (2, 4, 5)),
    ]


def _operations(data: bytes) -> list[bytes]:
    starts = [position or 0 for _, _, position in pickletools.genops(data)]
    return [data[start:end] for start, end in zip(starts, [*starts[1:], len(data)], strict=True)]


def _mutate_pickle(data: bytes, max_size: int, seed: int) -> bytes:
    """Changes whole operations, since a changed byte seldom leaves a pickle that loads."""
    chance = random.Random(seed)
    try:
        operations = _operations(data)
    except ValueError:
        return chance.choice(_pickles())[:max_size]
    start = chance.randrange(len(operations))
    end = start + chance.choice((0, 1, 1, 1, 2, 5))
    numbers = [i for i, operation in enumerate(operations) if operation[:1] in b"JKM\x8a"]
    way = chance.randrange(6)
    if way == 0:
        return bytes(atheris.Mutate(data, max_size))
    if way == 1 and numbers:
        operations[chance.choice(numbers)] = pickle.dumps(chance.choice(_EDGES), 2)[2:-1]
    elif way == 2:
        other = _operations(chance.choice(_pickles()))
        at = chance.randrange(len(other))
        operations[start:end] = other[at : at + chance.randrange(8)]
    elif way == 3:
        operations[start:end] *= chance.choice((2, 40, 400))
    elif way == 4:
        wrap = chance.choice((pickle.TUPLE1, pickle.DUP + pickle.TUPLE2, pickle.DUP + pickle.APPEND))
        operations.insert(start, wrap * chance.choice((1, 1, 2, 36)))
    else:
        operations[start:end] = [pickle.dumps(chance.choice((None, "", "a", (), [], {}, 0.5, b"a")), 3)[2:-1]]
    return b"".join(operations)[:max_size]


def _archives() -> Iterator[bytes]:
    for is_compressed in (False, True):
        yield _zipped(
            {f"arr_{n}.npy": _saved(array) for n, array in enumerate(_arrays()[:4:3])}, is_compressed
        )
        yield _zipped({"a/data.pkl": _pickles()[1], "a/data/0": bytes(len(_NUMBERS))}, is_compressed)


def _reader(name: str, wrap: Callable[[bytes], bytes]) -> Callable[[bytes, Path], None]:
    return lambda data, folder: read_weights(folder / name, wrap(data), is_text=False)


TARGETS = {
    "pt": Target(_reader("input.pt", _pt), _pickles, mutate=_mutate_pickle),
    "npy": Target(_reader("input.npy", _npy), _npy_seeds, _HEADER_WORDS),
    "npz": Target(_reader("input.npz", _npz), _npy_seeds, _HEADER_WORDS),
    "safetensors": Target(_reader("input.safetensors", _safetensors), _safetensors_seeds, _HEADER_WORDS),
    "zip": Target(_reader("input.npz", bytes), _archives),
}
