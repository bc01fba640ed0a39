import hashlib
import subprocess
import sys

PROBE = """
import sys
from indexer.base.digests import sha256_of
for size in (0, 100, 1_000_000, 100):
    print(sha256_of(b"a" * size), "hashlib" in sys.modules)
"""


def test_hashes_are_the_same_before_and_after_openssl_is_loaded():
    output = subprocess.run([sys.executable, "-c", PROBE], capture_output=True, text=True, check=True).stdout
    hashes, loaded = zip(*map(str.split, output.splitlines()), strict=True)
    assert list(hashes) == [hashlib.sha256(b"a" * size).hexdigest() for size in (0, 100, 1_000_000, 100)]
    assert loaded == ("False", "False", "True", "True")
