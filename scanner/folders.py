"""Listing one folder, and knowing which folders are not worth entering."""

import errno
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.sources import is_inside
from scanner.manifests import MANIFESTS, READERS
from scanner.rules import rules_for, signs_of_kind

DEPENDENCIES = {
    *("node_modules", "bower_components", "jspm_packages", "site-packages", "dist-packages", "__pycache__"),
    *("__pypackages__", "Pods", "Carthage", "DerivedData"),
    *("__MACOSX", "lost+found", "$RECYCLE.BIN", "System Volume Information"),
}
# Usually build output or other people's code, but a repository may have such a name too.
GENERATED = {
    *("build", "_build", "dist", "target", "out", "obj", "bin", "coverage", "htmlcov", "_site"),
    *("vendor", "deps", "_deps", "venv", "third_party", "third-party", "thirdparty", "3rdparty", "vcpkg_installed"),
}
_SYSTEM = re.compile(
    r"/(?:proc|sys|dev|run|boot|etc|s?bin|lib\w*|snap|nix|System|Library|Applications|private/(?:etc|var/db)"
    r"|usr/(?:local/)?(?:lib\w*|share|include|go|Cellar|Homebrew)|var/(?:lib|cache|log)|opt/homebrew)"
    r"|[A-Za-z]:\\(?:Windows|Program Files.*|ProgramData)|.*[/\\]go[/\\]pkg"
)
_SYSTEM_AT_HOME = ("Library", "AppData", "Applications", "snap")
_HOMES = re.compile(r"/|/root|/(?:home|Users)(?:/[^/]+)?|[A-Za-z]:\\(?:Users(?:\\[^\\]+)?)?")
_SHELL_SETTINGS = frozenset((".bashrc", ".bash_profile", ".zshrc", ".profile", ".gitconfig", "ntuser.dat"))
_MADE_BY_TOOLS = frozenset(("pyvenv.cfg", "cachedir.tag", "cmakecache.txt"))
READMES = ("readme.md", "readme.rst", "readme.txt", "readme.markdown", "readme.adoc", "readme")
_NOTABLE = signs_of_kind("file") | {*READERS, *READMES, *_SHELL_SETTINGS, *_MADE_BY_TOOLS, ".git", "head", "makefile"}
_SOURCES = {ending: rules_for(f"source:{ending}")[0].name for ending in signs_of_kind("source")}
_ENDING = re.compile(r"\.(\w++)/")
_MANIFEST_ENDINGS = {kind[1:] for kind in READERS if kind[0] == "."}
# A kind that goes by many names: text that all of them hold, and their pattern.
_VARIANTS = (
    ("compose.yaml", "compose", r"(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml"),
    ("requirements.txt", "requirements", r"(?:\w+[-_])?requirements(?:[-_.][\w.-]+)?\.(?:txt|in)"),
    ("_test.go", "_test.go/", r".+_test\.go"),
)


class Listing(NamedTuple):
    folders: list[str]
    files: list[str]
    links: list[str]
    notable: list[tuple[str, str]]  # A file's kind, as the rules and readers know it, and its name.
    kinds: set[str]
    sources: dict[str, int]  # Files by language.

    def source_files(self, language: str) -> Iterator[str]:
        """By name, with hidden files and manifests last. Most callers want only the first."""
        last = []
        for name in sorted(self.files):
            if _language(name) != language:
                continue
            if name[0] == "." or name.lower() in READERS:
                last.append(name)
            else:
                yield name
        yield from last

    def without_sources(self, names: set[str]) -> "Listing":
        """A manifest or lock file among them still shows what it does: many projects have git ignore theirs."""
        languages = [_language(name) for name in names if name.lower() not in READERS]
        counts = {language: count - languages.count(language) for language, count in self.sources.items()}
        files = [name for name in self.files if name not in names]
        return self._replace(files=files, sources={language: n for language, n in counts.items() if n > 0})

    @property
    def has_git(self) -> bool:
        return ".git" in self.folders or ".git" in self.kinds

    @property
    def is_bare_repository(self) -> bool:
        return ("head", "HEAD") in self.notable and "objects" in self.folders and "refs" in self.folders

    @property
    def is_made_by_a_tool(self) -> bool:
        return "conda-meta" in self.folders or not _MADE_BY_TOOLS.isdisjoint(self.kinds)


def _language(name: str) -> str | None:
    _, dot, ending = name.lower().rpartition(".")
    return _SOURCES.get(ending) if dot else None


def list_folder(path: str) -> Listing:
    """This sees every file on the disk, so it asks the system nothing about any one, and treats names in bulk."""
    with os.scandir(path) as opened:
        entries = list(opened)
    files = [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
    folders, links = [], []
    if len(files) < len(entries):
        folders = sorted([entry.name for entry in entries if entry.is_dir(follow_symlinks=False)])
    if len(files) + len(folders) < len(entries):
        links = sorted([entry.name for entry in entries if entry.is_symlink()])
        files = [entry.name for entry in entries if not entry.is_dir(follow_symlinks=False)]
    joined = "/".join(files).lower() + "/"
    lowered = joined.split("/")
    endings = _ENDING.findall(joined)
    present = set(endings)
    notable = []
    if not _NOTABLE.isdisjoint(lowered):
        notable = [(kind, name) for kind, name in zip(lowered, files, strict=False) if kind in _NOTABLE]
        for kind, _ in notable:
            # A manifest that is written in a language is not one of its source files.
            if kind in READERS and (ending := kind.rpartition(".")[2]) in _SOURCES:
                endings.remove(ending)
    if path.endswith(os.sep + "requirements"):
        notable += [("requirements.txt", name) for name in files if name.endswith((".txt", ".in")) and name[0] != "."]
    for kind, hint, pattern in _VARIANTS:
        if hint in joined:
            notable += [(kind, name) for name in files if re.fullmatch(pattern, name.lower())]
    sources: dict[str, int] = {}
    for ending in present:
        if ending in _SOURCES and (count := endings.count(ending)):
            sources[_SOURCES[ending]] = sources.get(_SOURCES[ending], 0) + count
        if ending in _MANIFEST_ENDINGS:
            kind = f".{ending}"
            notable += [(kind, name) for name in files if name.lower().endswith(kind) and name[0] != "."]
    if not notable:
        return Listing(folders, files, links, notable, set(), sources)
    return Listing(folders, files, links, sorted(set(notable)), {kind for kind, _ in notable}, sources)


def is_project(path: str, listing: Listing) -> bool:
    kinds = listing.kinds
    return (
        listing.has_git
        or listing.is_bare_repository
        or not kinds.isdisjoint(MANIFESTS)
        or ("makefile" in kinds and ("C" in listing.sources or "C++" in listing.sources))
        or "_bmad" in listing.folders
        or any(name.endswith(".xcodeproj") for name in listing.folders)
        or (".agents" in listing.folders and os.path.isdir(os.path.join(path, ".agents", "memory")))
    )


def is_home(path: str, listing: Listing, home: str) -> bool:
    """Whether the folder is someone's home or lies above ours, so that what is below is not part of it."""
    if home == path or home.startswith(path + os.sep) or _HOMES.fullmatch(path):
        return True
    return not _SHELL_SETTINGS.isdisjoint(listing.kinds) and listing.kinds & MANIFESTS.keys() <= {"package.json"}


def is_passed_over(path: str, name: str, *, at_home: bool) -> bool:
    """For a folder that is in no project."""
    if name[0] == "." or name in DEPENDENCIES or (at_home and name in _SYSTEM_AT_HOME) or _SYSTEM.fullmatch(path):
        return True
    return name in GENERATED and not os.path.lexists(os.path.join(path, ".git"))


def is_loop(link: str) -> bool:
    try:
        os.stat(link)
    except OSError as error:
        return error.errno == errno.ELOOP
    return is_inside(os.path.dirname(link), os.path.realpath(link))
