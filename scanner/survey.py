"""Looks through one project: its members, stack, description and repository."""

import os
import posixpath
from collections import deque
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from indexer.base.errors import MemError, describe
from indexer.secrets import mask
from scanner import repository
from scanner.description import describe_from_readme, tidy_description
from scanner.folders import DEPENDENCIES, GENERATED, READMES, Listing, is_loop
from scanner.manifests import MANIFESTS, READERS
from scanner.manifests.common import Manifest
from scanner.patterns import Patterns, foreign_patterns, ignore_patterns
from scanner.repository import AskGit, Location
from scanner.source_files import are_all_generated, go_imports
from scanner.stack import Tally
from scanner.watch import Watch

MAX_FOLDERS = 5000
MAX_MANIFESTS = 1000
MAX_PATTERNS = 500
MAX_PATTERN_BYTES = 65_536
# Manifests in these folders are not the project's own, unless a workspace names them.
_SAMPLES = {
    *("example", "examples", "sample", "samples", "demo", "demos", "template", "templates"),
    *("doc", "docs", "documentation"),
    *("fixture", "fixtures", "__fixtures__", "testdata", "test-data", "test_data"),
    *("extern", "external", "_bmad", "_bmad-output"),
}
_TESTS = frozenset(("test", "tests", "__tests__", "spec", "e2e"))
# The shells that Flutter generates for each platform.
_PLATFORMS = frozenset(("android", "ios", "linux", "macos", "windows", "web"))
_BMAD = frozenset(("_bmad", ".bmad-plus", ".bmad-core"))
_READING_ORDER = {kind: position for position, kind in enumerate(READERS)}
# A folder's role, from the one that counts most. An ignored folder is entered only for the repositories in it.
_OWN, _TEST, _SAMPLE, _IGNORED = range(4)


class Survey(NamedTuple):
    """Plain values, so that it can be cached."""

    path: str
    stack: dict[str, dict[str, str]]
    description: str
    members: list[str]
    declares_members: bool
    repositories: list[str]  # Below this folder, and not part of the project.
    has_git: bool
    has_bmad: bool
    git_folder: str  # The same for all worktrees of a repository.
    is_worktree: bool
    remote: str
    committed: int
    files: dict[str, str]  # For a project with no commit: each folder's file names, joined by "/".
    warnings: list[str]


class _Excluded(NamedTuple):
    """What git's files say is not the project's own code, in one folder."""

    ignored: Patterns = Patterns()
    foreign: Patterns = Patterns()


class Surveyor:
    def __init__(self, root: str, watch: Watch, ask_git: AskGit | None) -> None:
        self._root, self._watch, self._ask_git = root, watch, ask_git
        self._prefix = os.path.join(root, "")
        self._tally = Tally()
        self._description = ""
        self._members: list[str] = []
        self._patterns: list[list[str]] = []
        self._repositories: list[str] = []
        self._files: dict[str, list[str]] = {}
        self._warnings: list[str] = []
        self._manifests = 0
        self._indirect: list[str] = []

    def survey(self, top: Listing, *, alone: bool) -> Survey:
        """With `alone`, the folders below are left out."""
        is_bare = top.is_bare_repository
        excluded = self._excluded("", top, _Excluded())
        self._take("", top, _OWN, excluded)
        if not alone and not is_bare:
            self._walk(top, excluded)
        self._look_into_sources()
        location, remote, committed = self._repository(is_bare) if top.has_git or is_bare else (None, "", 0)
        return Survey(
            path=self._root,
            stack=self._tally.result(),
            description=self._description or self._readme(top),
            members=sorted(self._members),
            declares_members=bool(self._patterns),
            repositories=self._repositories,
            has_git=top.has_git or is_bare,
            has_bmad=not alone and not _BMAD.isdisjoint(top.folders),
            git_folder=location.common if location else "",
            is_worktree=bool(location and location.is_worktree),
            remote=remote,
            committed=committed,
            files={} if committed else {folder: "/".join(names) for folder, names in self._files.items()},
            warnings=list(map(mask, self._warnings)),
        )

    def _walk(self, top: Listing, at_top: _Excluded) -> None:
        """Level by level, so that the file named for each finding is the one nearest the root."""
        waiting = deque([("", top, _OWN, at_top)])
        while waiting:
            parent, above, inherited, excluded_above = waiting.popleft()
            ignored = excluded_above.ignored.matching(parent, above.folders, are_folders=True)
            for name in above.folders:
                folder = parent + name
                if name[0] == "." or name in DEPENDENCIES:
                    continue
                is_declared = bool(self._patterns) and self._is_declared(folder)
                if not is_declared and (name in GENERATED or (name in _PLATFORMS and "pubspec.yaml" in above.kinds)):
                    continue
                if len(self._files) >= MAX_FOLDERS:
                    self._warnings.append(f"Only the first {MAX_FOLDERS:,} folders of {self._root} were looked at.")
                    return
                if (listing := self._enter(folder)) is None:
                    continue
                role = _OWN if is_declared else max(inherited, _IGNORED if name in ignored else _role(name))
                inside = folder + "/"
                excluded = _Excluded() if role == _IGNORED else self._excluded(inside, listing, excluded_above)
                self._take(inside, listing, role, excluded)
                if listing.folders:
                    waiting.append((inside, listing, role, excluded))

    def _enter(self, folder: str) -> Listing | None:
        path = self._path(folder)
        try:
            listing = self._watch.listing(path)
        except OSError as error:
            self._warn(f"Cannot read the folder {path}", error)
            return None
        if not listing.notable and not listing.folders:
            return listing
        if listing.is_made_by_a_tool or listing.is_bare_repository:
            return None
        if listing.has_git and not self._is_submodule(path):
            self._repositories.append(path)
            return None
        return listing

    def _excluded(self, folder: str, listing: Listing, above: _Excluded) -> _Excluded:
        excluded = above
        if ".gitignore" in listing.files:
            patterns = ignore_patterns(self._git_file(folder + ".gitignore"))
            excluded = excluded._replace(ignored=above.ignored.with_layer(folder, patterns))
        if ".gitattributes" in listing.files:
            patterns = foreign_patterns(self._git_file(folder + ".gitattributes"))
            excluded = excluded._replace(foreign=above.foreign.with_layer(folder, patterns))
        return excluded

    def _git_file(self, file: str) -> str:
        """As git reads it: bytes, and no link followed."""
        return self._watch.opening(self._path(file), MAX_PATTERN_BYTES).decode(errors="surrogateescape")

    def _look_into_sources(self) -> None:
        for language in self._tally.undeclared_languages():
            if are_all_generated(self._watch, self._source_paths(language)):
                self._tally.drop_sources(language)
        if self._tally.unshown_databases(self._indirect):  # Many libraries bring every driver, so an import decides.
            for path, sign in go_imports(self._watch, self._source_paths("Go")):
                self._tally.add_database(sign, path.removeprefix(self._prefix).replace(os.sep, "/"))

    def _source_paths(self, language: str) -> Iterator[str]:
        return map(self._path, self._tally.source_files(language))

    def _take(self, folder: str, listing: Listing, role: int, excluded: _Excluded) -> None:
        self._files[folder] = listing.files
        if role == _IGNORED:
            return
        for patterns in excluded if listing.sources else ():
            if patterns.layers and (names := patterns.matching(folder, listing.files, are_folders=False)):
                listing = listing.without_sources(names)
        self._tally.add_sources(folder, listing)
        for link in listing.links:
            if is_loop(path := self._path(folder + link)):
                self._warnings.append(f"Did not follow {path}: it is a link loop.")
        if role == _SAMPLE or not listing.notable:
            return
        for kind, name in sorted(listing.notable, key=lambda file: (_READING_ORDER.get(file[0], 0), len(file[1]))):
            manifest = self._read(kind, folder + name) if kind in READERS else Manifest()
            self._tally.add_file(kind, folder + name, manifest.signs, tests_only=role == _TEST)
            if manifest.description and not folder and not self._description:
                self._description = tidy_description(manifest.description)
            if role == _OWN:
                self._indirect += manifest.indirect
                for pattern in manifest.workspace[: MAX_PATTERNS - len(self._patterns)]:
                    self._patterns.append(posixpath.normpath(folder + pattern[:200]).split("/"))
        if folder and role == _OWN and folder != "requirements/" and not listing.kinds.isdisjoint(MANIFESTS):
            self._members.append(folder[:-1])

    def _read(self, kind: str, file: str) -> Manifest:
        self._manifests += 1
        if self._manifests == MAX_MANIFESTS + 1:
            self._warnings.append(f"Only the first {MAX_MANIFESTS:,} manifests of {self._root} were read.")
        if self._manifests > MAX_MANIFESTS:
            return Manifest()
        try:
            return READERS[kind](self._watch.text(self._path(file)))
        except (OSError, MemError) as error:
            self._warn(f"Skipped the manifest {self._path(file)}", error)
            return Manifest()

    def _readme(self, top: Listing) -> str:
        for _, name in sorted((READMES.index(kind), name) for kind, name in top.notable if kind in READMES):
            try:
                return describe_from_readme(self._watch.text(self._path(name)))
            except (OSError, MemError) as error:
                self._warn(f"Skipped {self._path(name)}", error)
        return ""

    def _repository(self, is_bare: bool) -> tuple[Location | None, str, int]:
        location, remote, committed = None, "", 0
        try:
            found = Location(self._root, self._root) if is_bare else repository.locate(self._root, self._watch)
            if found.is_worktree and not repository.is_registered(self._root, found, self._watch):
                raise MemError("Its .git names a worktree that is somewhere else.")
            location = found
            remote = repository.remote_url(location, self._watch)
            committed = repository.last_commit_time(self._root, location, self._watch, self._ask_git)
        except (OSError, MemError) as error:
            self._warn(f"Took the status of {self._root} from file times", error)
        return location, remote, committed

    def _is_submodule(self, path: str) -> bool:
        try:
            return repository.locate(path, self._watch).is_submodule
        except (OSError, MemError):
            return False

    def _is_declared(self, folder: str) -> bool:
        parts = folder.split("/")
        return any(
            len(pattern) == len(parts) and pattern[-1] != "**" and all(map(_matches, parts, pattern))
            for pattern in self._patterns
        )

    def _path(self, relative: str) -> str:
        return self._prefix + relative.replace("/", os.sep)

    def _warn(self, what: str, error: OSError | MemError) -> None:
        if isinstance(error, OSError):
            self._watch.is_repeatable = False
        self._warnings.append(f"{what}: {error.cause if isinstance(error, MemError) else describe(error)}")


def _role(name: str) -> int:
    name = name.lower()
    return _SAMPLE if name in _SAMPLES else _TEST if name in _TESTS else _OWN


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or ("*" in pattern and fnmatchcase(name, pattern.replace("[", "[[]")))
