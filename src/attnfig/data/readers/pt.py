"""What torch.save writes: an archive of one pickle and the storages that its tensors are views of."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from attnfig.data.readers.archive import Archive
from attnfig.data.readers.base import SAVE_AGAIN, Array, check_length, numbers, short, sizes, unreadable
from attnfig.data.readers.pickles import Record, Unknown, Unpickler
from attnfig.data.readers.strided import StridedArray
from attnfig.errors import Problem

_STORAGES = {
    "DoubleStorage": "float64",
    "FloatStorage": "float32",
    "HalfStorage": "float16",
    "BFloat16Storage": "bfloat16",
    "LongStorage": "int64",
    "IntStorage": "int32",
    "ShortStorage": "int16",
    "CharStorage": "int8",
    "ByteStorage": "uint8",
    "BoolStorage": "bool",
    "UntypedStorage": "uint8",
    "ComplexFloatStorage": "complex64",
    "ComplexDoubleStorage": "complex128",
}
_DTYPES = {*_STORAGES.values(), "uint16", "uint32", "uint64"}


class _Storage(NamedTuple):
    member: str
    dtype: str | Unknown


def read(path: Path) -> object:
    archive = Archive(path)
    name = next((name for name in archive.names if name.endswith("/data.pkl")), None)
    if name is None:
        raise Problem("it is not a file that torch.save wrote")
    folder = name.removesuffix("data.pkl")
    if f"{folder}constants.pkl" in archive.names:
        raise Problem("it is a TorchScript model", hint="run the model and save its attention weights")
    return _TorchUnpickler(archive.whole(name), archive, folder).load()


class _TorchUnpickler(Unpickler):
    def __init__(self, data: bytes, archive: Archive, folder: str) -> None:
        super().__init__(data)
        self._archive = archive
        self._folder = folder
        order = f"{folder}byteorder"
        self._is_big_endian = order in archive.names and archive.start(order, 8) == b"big"

    def stand_in(self, module: str, name: str) -> object:
        if module in ("torch", "torch.storage") and (name in _STORAGES or name in _DTYPES):
            return _STORAGES.get(name, name)
        # A ModelOutput is a dict. The cache and the encoding that come with one hold no weights.
        if module.startswith("transformers.") and (
            "Output" in name or module == "transformers.cache_utils" or name == "BatchEncoding"
        ):
            return Record
        return {
            "torch._utils._rebuild_tensor_v2": self._tensor,
            "torch._utils._rebuild_tensor_v3": self._typed_tensor,
            "torch._utils._rebuild_parameter": lambda tensor, *_: tensor,
            "torch._utils._rebuild_parameter_with_state": lambda tensor, *_: tensor,
            "torch._tensor._rebuild_from_type_v2": lambda rebuild, _, arguments, state: rebuild(*arguments),
            "torch.Size": sizes,
            "torch.Tensor": Record,
            "torch.device": Record,
            "tokenizers.Encoding": Record,
        }.get(f"{module}.{name}") or super().stand_in(module, name)

    def persistent_load(self, pid: Any) -> _Storage:
        _, dtype, key, *_ = pid
        if not (isinstance(key, str) and isinstance(dtype, str | Unknown)):
            raise ValueError("a storage has no name or no type")
        member = f"{self._folder}data/{key}"
        if member not in self._archive.names:
            raise Problem(f'it is damaged: the storage "{short(member)}" is missing', hint=SAVE_AGAIN)
        return _Storage(member, dtype)

    def _typed_tensor(self, storage: _Storage, *rest: Any) -> Array:
        return self._tensor(storage._replace(dtype=rest[5]), *rest[:5], *rest[6:])

    def _tensor(self, storage: _Storage, offset: int, size: Any, stride: Any, *rest: Any) -> Array:
        shape, strides = sizes(size), sizes(stride)
        if isinstance(storage.dtype, Unknown):
            return unreadable(shape, str(storage.dtype).removeprefix("torch."))
        if len(rest) > 2 and rest[2]:
            return unreadable(shape, f"negated view of {storage.dtype}")
        dtype = np.dtype("uint16" if storage.dtype == "bfloat16" else storage.dtype)
        if dtype.kind not in "fiub":
            return unreadable(shape, dtype.name)
        dtype = dtype.newbyteorder(">" if self._is_big_endian else "<")
        archive, step = self._archive, dtype.itemsize
        read = partial(archive.read, storage.member)
        stored = StridedArray(read, dtype, shape, tuple(s * step for s in strides), sizes([offset])[0] * step)
        if all(shape):
            what = f"a tensor of shape {list(shape)}"
            check_length(stored.offset + stored.span, archive.size(storage.member), what)
        return numbers(stored.take, shape, storage.dtype, archive.held(storage.member))
