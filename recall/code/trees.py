"""The files of a commit, with those of its submodules. They are read as git stores them, so no filter or hook runs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from recall.project.git import Question, git_fault, git_paths
from recall.project.repositories import submodules_below

_LINK, _EXECUTABLE, _SUBMODULE = "120000", "100755", "160000"


class File(NamedTuple):
    data: bytes  # Of a link, where it leads.
    is_link: bool = False
    is_executable: bool = False


class Stored(NamedTuple):
    repository: Path
    mode: str
    id: str


class Tree:
    """Paths are relative to `folder`, and only those below it are listed."""

    def __init__(self, folder: Path, commit: str) -> None:
        self.files: dict[str, Stored] = {}
        self.submodules: dict[str, str] = {}  # The commit of each one that is checked out.
        self._add(folder, commit, "")

    def read(self, paths: Iterable[str]) -> dict[str, File]:
        """Those of these files that the commit has."""
        by_repository = defaultdict(list)
        for path in paths:
            if path in self.files:
                by_repository[self.files[path].repository].append(path)
        found = {}
        for repository, held in by_repository.items():
            ids = "".join(f"{self.files[path].id}\n" for path in held)
            blobs = blobs_in(Question(repository, "cat-file", "--batch", given=ids.encode()).data() or b"")
            for path in held:
                if (data := next(blobs, None)) is None:
                    raise MemError(f"git does not hold the earlier text of {path}.", "Use a clone without --filter.")
                mode = self.files[path].mode
                found[path] = File(data, mode == _LINK, mode == _EXECUTABLE)
        return found

    def _add(self, folder: Path, commit: str, prefix: str) -> None:
        rows = git_paths(folder, "ls-tree", "-r", "-z", commit)
        if rows is None:
            place = f"the submodule {prefix.rstrip('/')}" if prefix else "this repository"
            lacking = MemError(f"git cannot read the commit {commit[:10]} of {place}.", "Run `git fetch` there.")
            raise git_fault(folder) or lacking
        checked_out = submodules_below(folder)
        for row in rows:
            heading, _, path = row.partition("\t")
            mode, _, object_id = heading.split()
            if mode != _SUBMODULE:
                self.files[prefix + path] = Stored(folder, mode, object_id)
            elif folder / path in checked_out:
                self.submodules[prefix + path] = object_id
                self._add(folder / path, object_id, f"{prefix}{path}/")


def blobs_in(batch: bytes) -> Iterator[bytes]:
    """What `git cat-file --batch` printed, up to the first object that is missing or no blob."""
    answer = BytesIO(batch)
    while size := answer.readline().partition(b" blob ")[2]:
        yield answer.read(int(size))
        answer.readline()
