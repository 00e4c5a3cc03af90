"""Zip archives, which is what .npz and .pt files are."""

from __future__ import annotations

import struct
import zipfile
from pathlib import Path

from attnfig.data.readers.base import SAVE_AGAIN, Budget, Buffer, check_length, map_file, short
from attnfig.errors import Problem

_LOCAL_HEADER = struct.Struct("<4s22xHH")


class Archive:
    """Maps the members that are stored as they are, and unpacks the others on demand."""

    def __init__(self, path: Path) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                self._members = {member.filename: member for member in archive.infolist()}
        except zipfile.BadZipFile:
            raise Problem("it is cut off or damaged: its zip directory is missing", hint=SAVE_AGAIN) from None
        self.names = list(self._members)
        self.budget = Budget()
        self._path = path
        self._mapped = map_file(path)
        self._unpacked: dict[str, bytes] = {}

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def held(self, name: str) -> int:
        """The memory that `data` will take."""
        return 0 if self._members[name].compress_type == zipfile.ZIP_STORED else self.size(name)

    def start(self, name: str, length: int) -> bytes:
        """A member's first bytes. Where that is all of them, its checksum is verified."""
        with zipfile.ZipFile(self._path) as archive, archive.open(name) as member:
            return member.read(length)

    def whole(self, name: str) -> bytes:
        if name not in self._unpacked:
            self.budget.spend(self.size(name))
            self._unpacked[name] = self.start(name, self.size(name))
        return self._unpacked[name]

    def data(self, name: str) -> Buffer:
        if self.held(name):
            return self.whole(name)
        member = self._members[name]
        magic, name_length, extra_length = _LOCAL_HEADER.unpack_from(self._mapped, member.header_offset)
        if magic != b"PK\x03\x04":
            raise Problem(f'it is damaged: "{short(name)}" is not where it should be', hint=SAVE_AGAIN)
        start = member.header_offset + _LOCAL_HEADER.size + name_length + extra_length
        check_length(member.file_size, len(self._mapped) - start, f'"{short(name)}"')
        return self._mapped[start : start + member.file_size]
