"""Zip archives, which is what .npz and .pt files are."""

from __future__ import annotations

import struct
import zipfile
from pathlib import Path

from attnfig.data.readers.base import SAVE_AGAIN, Budget, Buffer, check_length, short
from attnfig.data.readers.files import DataFile
from attnfig.errors import Problem

_LOCAL_HEADER = struct.Struct("<4s22xHH")


class Archive:
    """Reads parts of the members that are stored as they are, and unpacks the others on demand."""

    def __init__(self, path: Path) -> None:
        self._file = DataFile(path)
        try:
            with zipfile.ZipFile(path) as archive:
                self._members = {member.filename: member for member in archive.infolist()}
        except zipfile.BadZipFile:
            raise Problem("it is cut off or damaged: its zip directory is missing", hint=SAVE_AGAIN) from None
        self.names = list(self._members)
        self.budget = Budget()
        self._offsets: dict[str, int] = {}
        self._unpacked: dict[str, bytes] = {}

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def held(self, name: str) -> int:
        """The memory that `read` will take."""
        return 0 if self._members[name].compress_type == zipfile.ZIP_STORED else self.size(name)

    def start(self, name: str, length: int) -> bytes:
        """A member's first bytes. Where that is all of them, its checksum is verified."""
        with self._file.unchanged(), zipfile.ZipFile(self._file.path) as zipped, zipped.open(name) as member:
            return member.read(length)

    def whole(self, name: str) -> bytes:
        if name not in self._unpacked:
            self.budget.spend(self.size(name))
            self._unpacked[name] = self.start(name, self.size(name))
        return self._unpacked[name]

    def read(self, name: str, offset: int, length: int) -> Buffer:
        if self.held(name):
            return memoryview(self.whole(name))[offset : offset + length]
        if name not in self._offsets:
            self._offsets[name] = self._find(name)
        return self._file.read(self._offsets[name] + offset, length)

    def _find(self, name: str) -> int:
        """Where a member's bytes begin in the file."""
        member = self._members[name]
        header = self._file.read(member.header_offset, _LOCAL_HEADER.size)
        magic, name_length, extra_length = _LOCAL_HEADER.unpack(header)
        if magic != b"PK\x03\x04":
            raise Problem(f'it is damaged: "{short(name)}" is not where it should be', hint=SAVE_AGAIN)
        start: int = member.header_offset + _LOCAL_HEADER.size + name_length + extra_length
        with self._file.unchanged():
            check_length(member.file_size, self._file.size - start, f'"{short(name)}"')
        return start
