"""Listing one folder, and knowing which folders are not worth entering."""

import errno
import os
import re
from functools import lru_cache
from typing import NamedTuple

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
_VARIANTS = (
    (re.compile(r"(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml"), "compose.yaml"),
    (re.compile(r"(?:\w+[-_])?requirements(?:[-_.][\w.-]+)?\.(?:txt|in)"), "requirements.txt"),
)


class Listing(NamedTuple):
    folders: list[str]
    files: list[str]
    links: list[str]
    notable: list[tuple[str, str]]  # A file's kind, as the rules and readers know it, and its name.
    sources: dict[str, list[str]]  # By language.

    @property
    def kinds(self) -> set[str]:
        return {kind for kind, _ in self.notable}

    @property
    def has_git(self) -> bool:
        return ".git" in self.folders or (".git", ".git") in self.notable

    @property
    def is_bare_repository(self) -> bool:
        return ("head", "HEAD") in self.notable and "objects" in self.folders and "refs" in self.folders

    @property
    def is_made_by_a_tool(self) -> bool:
        return "conda-meta" in self.folders or not _MADE_BY_TOOLS.isdisjoint(self.kinds)


def list_folder(path: str) -> Listing:
    """This runs for every file on the disk, so it asks the system nothing about any one of them."""
    listing = folders, files, links, notable, sources = Listing([], [], [], [], {})
    with os.scandir(path) as entries:
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                files.append(entry.name)
            elif entry.is_dir(follow_symlinks=False):
                folders.append(entry.name)
            else:
                (links if entry.is_symlink() else files).append(entry.name)
    in_requirements = path.endswith(os.sep + "requirements")
    for name in files + links:
        kind, language = _classify(name)
        if language:
            sources.setdefault(language, []).append(name)
        if kind:
            notable.append((kind, name))
        elif in_requirements and name.endswith((".txt", ".in")) and name[0] != ".":
            notable.append(("requirements.txt", name))
    folders.sort()
    notable.sort()
    return listing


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


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


@lru_cache(maxsize=50_000)
def _classify(name: str) -> tuple[str, str]:
    name = name.lower()
    stem, _, ending = name.rpartition(".")
    if name in _NOTABLE:
        # A manifest that is written in a language is not one of its source files.
        return name, "" if name in READERS else _SOURCES.get(ending, "")
    if not stem or name[0] == ".":
        return "", ""
    if ending in _SOURCES:
        return "_test.go" if name.endswith("_test.go") else "", _SOURCES[ending]
    if f".{ending}" in READERS:
        return f".{ending}", ""
    if "compose" in stem or "requirements" in stem:
        return next((kind for pattern, kind in _VARIANTS if pattern.fullmatch(name)), ""), ""
    return "", ""
