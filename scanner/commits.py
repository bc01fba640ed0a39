"""When a commit was made, as dulwich reads it. A git process for each project would cost too much."""

import os
import stat
from contextlib import closing, suppress
from io import BytesIO

from dulwich.object_format import SHA1, SHA256
from dulwich.objects import Commit, RawObjectID, ShaFile
from dulwich.pack import load_pack_index, unpack_object

from indexer.base.storage import read_bytes

# dulwich's own object store would obey the repository's settings, wait on a pipe, and inflate an object of any size.
_MAX_STORED_BYTES = 16_384


def commit_time(objects: str, name: str) -> int | None:
    """None if it is large, damaged, stored as a delta, or kept in another repository."""
    with suppress(Exception):  # Damaged data makes dulwich raise errors of many unrelated kinds.
        commit = _loose(objects, name) or _packed(objects, name)
        if isinstance(commit, Commit) and commit.commit_time >= 0:
            return int(commit.commit_time)
    return None


def _loose(objects: str, name: str) -> ShaFile | None:
    path = f"{objects}/{name[:2]}/{name[2:]}"
    return ShaFile.from_file(BytesIO(read_bytes(path, _MAX_STORED_BYTES))) if _is_regular(path) else None


def _packed(objects: str, name: str) -> ShaFile | None:
    hashing = SHA1 if len(name) == SHA1.hex_length else SHA256
    for file in os.listdir(f"{objects}/pack"):
        stem = f"{objects}/pack/{file.removesuffix('.idx')}"
        if file.endswith(".idx") and _is_regular(f"{stem}.idx") and _is_regular(f"{stem}.pack"):
            with suppress(KeyError), closing(load_pack_index(f"{stem}.idx", hashing)) as index:
                offset = index.object_offset(RawObjectID(bytes.fromhex(name)))
                with open(f"{stem}.pack", "rb") as pack:
                    pack.seek(offset)
                    stored = BytesIO(pack.read(_MAX_STORED_BYTES))
                return unpack_object(stored.read, hashing.hash_func)[0].sha_file()
    return None


def _is_regular(path: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except OSError:
        return False
