"""SHA-256, without loading OpenSSL for the few short texts that a recall hashes."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

# Loading OpenSSL takes as long as Python's own, slower, code needs for this much.
_BYTES_WORTH_OPENSSL = 500_000
_hashed = 0


def sha256_of(data: bytes) -> str:
    global _hashed
    _hashed += len(data)
    found: str = _hasher(_hashed > _BYTES_WORTH_OPENSSL)(data).hexdigest()
    return found


@cache
def _hasher(is_much: bool) -> Callable[[bytes], Any]:
    if not is_much:
        with suppress(ImportError):  # Some distributions build Python without it.
            own: Callable[[bytes], Any] = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
            return own
    from hashlib import sha256

    return sha256
