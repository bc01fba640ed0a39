"""The versions of a file that git's history holds."""

import re
from collections.abc import Iterator

from recall.code.symbols.cache import MAX_SOURCE_BYTES
from recall.project.git import git, git_bytes
from recall.project.root import Project

MAX_VERSIONS = 200
_LOG = ("log", "--all", "--full-history", "-m", "--root", "--raw", "--no-abbrev", "--no-renames", "--format=%ct")
_WRITTEN = re.compile(r":\d+ 100\d+ \w+ (\w+) ")  # A regular file's blob after a commit.


def versions_of(project: Project, path: str, near: float) -> Iterator[bytes]:
    """On any branch. Those committed closest to the time `near` come first."""
    distances: dict[str, float] = {}
    committed = 0
    for line in (git(project.root, "--literal-pathspecs", *_LOG, "--", path) or "").split("\n"):
        if line.isdecimal():
            committed = int(line)
        elif written := _WRITTEN.match(line):
            distance = abs(committed - near)
            distances[written[1]] = min(distance, distances.get(written[1], distance))
    for blob in sorted(distances, key=distances.__getitem__)[:MAX_VERSIONS]:
        data = git_bytes(project.root, "cat-file", "blob", blob)
        if data is not None and len(data) <= MAX_SOURCE_BYTES:
            yield data
