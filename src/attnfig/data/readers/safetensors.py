"""The .safetensors format: a length, a JSON header, and the tensors' bytes.

The header is read here because the safetensors library's numpy interface cannot give bfloat16,
which is what most recent models run in, and its other interfaces need a framework such as torch.
"""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from attnfig.data.readers.base import SAVE_AGAIN, Array, check_length, numbers, short, sizes, unreadable
from attnfig.data.readers.files import DataFile
from attnfig.data.readers.strided import StridedArray, dense_strides
from attnfig.data.readers.text import parse_list
from attnfig.errors import Problem

_MAX_HEADER = 100_000_000
_TYPES = {
    "BF16": "<u2",
    "BOOL": "?",
    **{f"F{8 * size}": f"<f{size}" for size in (2, 4, 8)},
    **{f"{kind.upper()}{8 * size}": f"<{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)},
}


def read(path: Path) -> dict[str, object]:
    file = DataFile(path)
    check_length(10, file.size, "the header")
    length = int.from_bytes(file.read(0, 8), "little")
    if length > _MAX_HEADER:
        raise Problem("it does not begin as a .safetensors file does", hint=SAVE_AGAIN)
    check_length(length, file.size - 8, "the header")
    try:
        header = json.loads(file.read(8, length))
    except ValueError:
        raise Problem("it is damaged: its header makes no sense", hint=SAVE_AGAIN) from None
    metadata = header.pop("__metadata__", None) or {}
    tensors = {name: _tensor(name, entry, file, 8 + length) for name, entry in header.items()}
    return {**{name: parse_list(text) or text for name, text in metadata.items()}, **tensors}


def _tensor(name: str, entry: dict[str, Any], file: DataFile, offset: int) -> Array:
    shape = sizes(entry["shape"])
    begin, end = sizes(entry["data_offsets"])
    check_length(end - begin, file.size - offset - begin, f'"{short(name)}"')
    if entry["dtype"] not in _TYPES:
        return unreadable(shape, short(entry["dtype"]))
    dtype = np.dtype(_TYPES[entry["dtype"]])
    if math.prod(shape) * dtype.itemsize != end - begin:
        raise Problem(f'it is damaged: the size of "{short(name)}" does not fit its shape', hint=SAVE_AGAIN)
    stored = StridedArray(file.read, dtype, shape, dense_strides(shape, dtype.itemsize), offset + begin)
    return numbers(stored.take, shape, "bfloat16" if entry["dtype"] == "BF16" else dtype.name)
