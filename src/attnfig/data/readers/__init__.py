"""A module for each format of data file. Each reads a file into plain values and lazy arrays."""

from __future__ import annotations

import re
from importlib import import_module
from pathlib import Path

from attnfig.errors import Problem

FORMATS = "attnfig reads .npy, .npz, .safetensors, .pt, JSON, CSV, TSV and savetxt text"

_BY_SUFFIX = {".npy": "npy", ".npz": "npz", ".safetensors": "safetensors", ".pt": "pt", ".pth": "pt"}
_BARE_PICKLE = ("it is a bare pickle", "save the values with torch.save or numpy.savez")
_FOREIGN = {
    b"\x89HDF": ("it is an HDF5 file", "save the array with numpy.save"),
    b"\x89PNG": ("it is a picture", FORMATS),
    b"\xff\xd8\xff": ("it is a picture", FORMATS),
    b"PAR1": ("it is a Parquet file", "save the table as CSV"),
    b"\x1f\x8b": ("it is compressed with gzip", "unpack it first"),
    b"\xd0\xcf\x11\xe0": ("it is a spreadsheet", "save the sheet as CSV"),
    b"version https://git-lfs": ("it is a Git LFS pointer, not the data", "run `git lfs pull`"),
    b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46": (
        "it is in the legacy format of torch before 1.6",
        "load it and save it again with torch.save, without _use_new_zipfile_serialization=False",
    ),
    **{bytes([0x80, protocol]): _BARE_PICKLE for protocol in range(2, 6)},
}
_PRINTED = re.compile(rb"\(?(?:array|tensor)\(\[|\[\[+ *-?[\d.][\d.e+-]* +-?\d")


def first_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise Problem("it is a folder")
    if not path.exists():
        raise Problem("there is no such file", hint="paths are relative to the spec")
    if not path.is_file():
        raise Problem("it is not a regular file")
    with path.open("rb") as file:
        start = file.read(64)
    if not start:
        raise Problem("the file is empty")
    return start


def read_file(path: Path) -> object:
    """What the file holds. Its first bytes tell the format, and failing that its suffix."""
    from attnfig.data.readers.files import DataFile

    with DataFile(path).unchanged():
        return import_module(f"{__name__}.{format_of(path)}").read(path)


def format_of(path: Path) -> str:
    start = first_bytes(path)
    if start.startswith(b"\x93NUMPY"):
        return "npy"
    if start[4:9] == b"\0\0\0\0{":
        return "safetensors"
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from attnfig.data.readers.archive import Archive

        names = Archive(path).names
        if "[Content_Types].xml" in names or "content.xml" in names:
            raise Problem("it is a spreadsheet or an office document", hint="save the sheet as CSV")
        return "pt" if any(name.endswith("/data.pkl") for name in names) else "npz"
    for magic, (what, hint) in _FOREIGN.items():
        if start.startswith(magic):
            raise Problem(what, hint=hint)
    if _PRINTED.match(start):
        hint = "printing rounds the numbers and leaves some out; save them with numpy.save or torch.save"
        raise Problem("it is an array as Python prints it", hint=hint)
    suffix = path.suffix.lower()
    if known := _BY_SUFFIX.get(suffix):
        return known
    bare = start.translate(None, b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")
    return "json_text" if suffix == ".json" or bare.startswith((b"[[", b'{"')) else "table"
