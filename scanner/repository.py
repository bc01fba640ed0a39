"""What a git repository says of itself. Its settings are read as text, and never obeyed."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.storage import MAX_FILE_BYTES
from indexer.secrets import mask
from scanner.watch import Watch

# Runs git safely in a folder with these arguments, and gives what it printed.
AskGit = Callable[[Path, list[str]], bytes | None]

_OBJECT_NAME = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")
_REMOTE = re.compile(r'\[remote "([^"\n]{1,100})"\][^\[]{0,2000}?\burl[ \t]*+=[ \t]*+"?([^\s"]{1,2000})')


class Location(NamedTuple):
    own: str  # Holds this checkout's HEAD.
    common: str  # Holds the objects and branches. In a worktree it is another folder.

    @property
    def is_worktree(self) -> bool:
        return self.own != self.common

    @property
    def is_submodule(self) -> bool:
        return not self.is_worktree and f".git{os.sep}modules{os.sep}" in self.own


def locate(folder: str, watch: Watch) -> Location:
    """For a folder that has a `.git`."""
    own = os.path.join(folder, ".git")
    if os.path.isdir(own):
        return Location(own, own)
    pointer = _line(own, watch)
    if not pointer.startswith("gitdir:") or "\0" in pointer:
        raise MemError("Its .git names no repository.")
    own = os.path.realpath(os.path.join(folder, pointer.removeprefix("gitdir:").strip()))
    if not watch.status(os.path.join(own, "HEAD")):
        raise MemError("Its .git names a repository that is not there.")
    parent = os.path.dirname(own)
    return Location(own, os.path.dirname(parent) if os.path.basename(parent) == "worktrees" else own)


def is_registered(folder: str, location: Location, watch: Watch) -> bool:
    """Whether the repository knows this worktree. Anyone can write a `.git` that points at one."""
    named = _line(os.path.join(location.own, "gitdir"), watch).replace("\0", "")
    return os.path.realpath(os.path.join(location.own, named)) == os.path.join(folder, ".git")


def last_commit_time(folder: str, location: Location, watch: Watch, ask_git: AskGit | None) -> int:
    """When HEAD was committed, or 0 if nothing has been."""
    name = _head(location, watch)
    if not name:
        return 0
    from scanner.commits import commit_time  # A rescan seldom needs dulwich, which is slow to import.

    if name != "HEAD" and (seconds := commit_time(f"{location.common}/objects", name)) is not None:
        return seconds
    said = ask_git(Path(folder), ["rev-list", "--timestamp", "--max-count=1", name, "--"]) if ask_git else None
    if not said:
        watch.is_repeatable = False
        raise MemError("Its last commit cannot be read.")
    return int(said.split()[0])


def remote_url(location: Location, watch: Watch) -> str:
    """Of `origin`, else of the first remote, without a user name, password or query."""
    remotes = _REMOTE.findall(watch.text(f"{location.common}/config"))
    url: str = min(remotes, key=lambda remote: remote[0] != "origin", default=("", ""))[1]
    if not url:
        return ""
    scheme, rest = url.split("://", 1) if "://" in url else ("", url)
    if "::" in scheme or (not scheme and "::" in rest):  # A helper's command line, which may hold anything.
        return ""
    address, *query = re.split("[?#]", rest, maxsplit=1)
    if query and "@" in query[0]:  # Either the password or the query holds the mark, and we cannot tell which.
        return ""
    address = address.rpartition("@")[2]
    return mask(f"{scheme}://{address}" if scheme else address)


def _head(location: Location, watch: Watch) -> str:
    """The name of HEAD's commit, "HEAD" if only git can say, or "" on a branch with no commit."""
    value = _line(f"{location.own}/HEAD", watch)
    for _ in range(5):
        if not value or _OBJECT_NAME.fullmatch(value):
            return value
        ref = value.removeprefix("ref:").strip()
        if ref == "refs/heads/.invalid":  # The branches are in a reftable.
            watch.status(f"{location.common}/reftable/tables.list")
            return "HEAD"
        if not ref.startswith("refs/") or re.search(r"/\.|[\\\0]", ref):
            break
        value = _line(f"{location.common}/{ref}", watch) or _packed(ref, location, watch)
    raise MemError("Its HEAD is damaged.")


def _packed(ref: str, location: Location, watch: Watch) -> str:
    before, found, _ = watch.data(f"{location.common}/packed-refs", MAX_FILE_BYTES).partition(os.fsencode(f" {ref}\n"))
    return before[-65:].rpartition(b"\n")[2].decode(errors="replace") if found else ""


def _line(path: str, watch: Watch) -> str:
    return watch.data(path, 8192).decode(errors="surrogateescape").strip()
