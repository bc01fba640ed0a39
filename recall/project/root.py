"""Finding a project, and keeping every path inside it."""

import os
import posixpath
from pathlib import Path

from indexer.base.errors import MemError
from indexer.entries import digest
from indexer.lexical.index import LexicalIndex
from indexer.sources import link_fault
from recall.project.folders import cache_folder, state_folder
from recall.project.repositories import nearest_with, outermost_superproject

MEMORY = ".agents/memory"
BMAD_MEMORY = ".bmad/memory"
EVIDENCE = f"{MEMORY}/evidence"
JOURNAL = f"{BMAD_MEMORY}/journal.ndjson"
OUTCOMES = f"{BMAD_MEMORY}/outcomes.ndjson"
SHARED = "shared_by_repositories"
MAX_PATH = 2048
MAX_NAME = 255


class Project:
    def __init__(self, root: str | os.PathLike[str], here: str = ".") -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(root)))
        if not self.root.is_dir():
            raise MemError(f"There is no folder {os.fspath(root)}.", "Name the project's folder.")
        self.here = here  # Where the user stands, relative to the root.
        self.notices: list[str] = []  # What the user should know about how this project was found.
        key = digest(os.path.normcase(self.root))[:16]
        self.cache = cache_folder() / "projects" / key
        self.state_file = state_folder() / "projects" / f"{key}.json"
        self._indexes: dict[str, LexicalIndex] = {}

    @classmethod
    def around(cls, start: Path) -> "Project":
        """The nearest folder upward that holds memory, else the git root, else `start`.

        A memory above the repository belongs to another project, unless its settings say that it is shared.
        """
        start = start.resolve()

        def rooted_at(folder: Path) -> "Project":
            return cls(folder, start.relative_to(folder).as_posix())

        holder, repository = nearest_with(start, MEMORY, BMAD_MEMORY), nearest_with(start, ".git")
        if holder is None or repository is None:
            return rooted_at(holder or repository or start)
        found = rooted_at(holder)
        if holder.is_relative_to(outermost_superproject(repository)) or found._is_shared():
            return found
        project = rooted_at(repository)
        project.notices.append(
            f"The memory in {holder} lies above this repository, so it is not used here; "
            f"to share it, write `{SHARED} = true` at the top of {holder / MEMORY / 'config.toml'}."
        )
        return project

    def _is_shared(self) -> bool:
        from recall.project.settings import read_settings

        try:
            return read_settings(self).get(SHARED) is True
        except MemError:  # Another project's damaged settings must not stop this one.
            return False

    def with_own_cache(self, name: str) -> "Project":
        """For a view of fewer files, which would otherwise undo the usual index at every turn."""
        apart = Project(self.root)
        apart.cache = self.cache / name
        return apart

    def for_guests(self) -> "Project":
        """The same files with none of this user's choices, such as outside sources, and with indexes of its own."""
        shared = self.with_own_cache("guests")
        shared.state_file = self.state_file.with_suffix(".guests.json")
        return shared

    def index(self, name: str) -> LexicalIndex:
        if name not in self._indexes:
            self._indexes[name] = LexicalIndex(self.cache / "lexical" / name)
        return self._indexes[name]

    def path(self, relative: str) -> Path:
        """The real place of a project path, which no link may lead out of the project or into `.git`."""
        _refuse_impossible(relative or ".", "name")
        real = os.path.realpath(path := self.root / relative)
        if fault := link_fault(str(path), real, str(self.root)):
            raise MemError(f"{relative} {fault}.", "Replace the link with a real file or folder.")
        return Path(real)

    def typed_path(self, typed: str, what: str) -> str:
        """The project path that the user means: from where they stand if it is there, else from the root."""
        nearby = posixpath.join(self.here, typed.replace("\\", "/"))
        if self.here != "." and not is_absolute(typed) and os.path.lexists(self.root / nearby):
            typed = nearby
        relative = clean_path(typed, what)
        self.path(relative)
        return relative


def is_absolute(path: str) -> bool:
    has_drive = path[1:2] == ":" and path[0].isascii() and path[0].isalpha()
    return (path[2:] if has_drive else path.removeprefix("~")).startswith(("/", "\\"))


def clean_path(path: str, what: str) -> str:
    """`./src`, `src/` and `src\\cache` in their one stored spelling."""
    relative = posixpath.normpath(path.replace("\\", "/"))
    _refuse_impossible(path, what)
    if is_absolute(path) or relative.partition("/")[0] == "..":
        raise MemError(
            f"The {what} {path} is absolute or outside the project.",
            "Give a path relative to the project's root.",
        )
    return relative


def is_under(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def _refuse_impossible(path: str, what: str) -> None:
    """What no file system can name would otherwise fail at whichever call met it first."""
    try:
        data = os.fsencode(path)
    except UnicodeError:
        data = b""
    is_too_long = len(path) > MAX_PATH or max(map(len, path.replace("\\", "/").split("/"))) > MAX_NAME
    if not data.strip() or b"\0" in data or is_too_long:
        raise MemError(f"The {what} {path[:200]!r} is not a path.", "Give a path inside the project.")
