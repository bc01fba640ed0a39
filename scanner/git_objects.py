"""Reads the start of one commit from git's loose files or packs. A process for each project would cost too much."""

import mmap
import os
import stat
import struct
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from indexer.base.errors import MemError
from indexer.base.storage import MIB, read_bytes

_HEAD_BYTES = 8192
_INDEX_START = b"\xfftOc\0\0\0\2"
_NAMES_AT = len(_INDEX_START) + 256 * 4
_COMMIT = 1


def read_commit(objects: str, name: str) -> bytes | None:
    """None if it is stored as a delta, in another repository, or not as it should be."""
    with suppress(OSError, MemError, zlib.error):
        return _inflate(read_bytes(_not_a_link(f"{objects}/{name[:2]}/{name[2:]}"), MIB))
    with suppress(OSError):
        for file in os.listdir(f"{objects}/pack"):
            if file.endswith(".idx"):
                with suppress(OSError, MemError, ValueError, IndexError, struct.error, zlib.error):
                    return _from_pack(f"{objects}/pack/{file[:-4]}", bytes.fromhex(name))
    return None


def _from_pack(stem: str, name: bytes) -> bytes:
    with _mapped(f"{stem}.idx") as index:
        offset = _offset_in(index, name)
    with _mapped(f"{stem}.pack") as pack:
        data = pack[offset : offset + _HEAD_BYTES]
    if data[0] >> 4 & 7 != _COMMIT:
        raise ValueError("not a whole commit")
    start = 1
    while data[start - 1] & 0x80:  # The object's size, seven bits a byte.
        start += 1
    return _inflate(data[start:])


def _offset_in(index: mmap.mmap, name: bytes) -> int:
    """Version 2 of the index: counts by first byte, sorted names, checksums, offsets, and long offsets."""
    if index[: len(_INDEX_START)] != _INDEX_START:
        raise ValueError("another version")
    (count,) = struct.unpack_from(">I", index, _NAMES_AT - 4)

    def name_at(position: int) -> bytes:
        return index[_NAMES_AT + position * len(name) : _NAMES_AT + (position + 1) * len(name)]

    position = bisect_left(range(count), name, key=name_at)
    if name_at(position) != name:
        raise ValueError("in another pack")
    offsets_at = _NAMES_AT + count * (len(name) + 4)
    (offset,) = struct.unpack_from(">I", index, offsets_at + 4 * position)
    if offset >> 31:
        (offset,) = struct.unpack_from(">Q", index, offsets_at + 4 * count + 8 * (offset & 0x7FFFFFFF))
    return int(offset)


@contextmanager
def _mapped(path: str) -> Iterator[mmap.mmap]:
    with (
        open(_not_a_link(path), "rb", buffering=0) as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        yield data


def _not_a_link(path: str) -> str:
    if not stat.S_ISREG(os.lstat(path).st_mode):
        raise MemError("It is not a regular file.")
    return path


def _inflate(data: bytes) -> bytes:
    return zlib.decompressobj().decompress(data, _HEAD_BYTES)
