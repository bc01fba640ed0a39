"""Changing a room's log. It only grows, until the whole room is wiped."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from indexer.base.data import Json
from indexer.base.errors import MemError, describe
from indexer.base.lock import locked
from indexer.base.storage import read_text, remove_drafts, rewrite_text, write_new
from indexer.base.text import one_line, well_formed
from indexer.secrets import refuse_secrets
from recall.project.root import Project
from recall.stores.rooms.config import Room
from recall.stores.rooms.memlog import Post, join_log, posts_in, split_log

MAX_POST = 70_000  # Room for a copy of the largest home note.
_GIT_ATTRIBUTES = "/.memlog.md merge=union\n/facts.ndjson merge=union\n"


@contextmanager
def writing_in(project: Project, room: Room) -> Iterator[None]:
    folder = project.path(room.folder)
    with locked(folder.parent):  # Not the room's own folder, which `wipe` removes.
        write_new(folder / ".gitattributes", _GIT_ATTRIBUTES)
        remove_drafts(folder)
        yield


def checked_text(text: str, limit: int) -> str:
    text = one_line(well_formed(text))
    if not text.strip("-* ") or len(text) > limit or "\0" in text:
        raise MemError(f"The text needs 1 to {limit:,} characters, and no NUL. Nothing was stored.")
    refuse_secrets(text)
    return text


def checked_author(name: str | None) -> str:
    name = one_line(well_formed(name or ""))
    if len(name) > 100 or re.search(r"[()\0]", name):
        raise MemError(f"{name[:120]!r} cannot name an author.", "Use up to 100 characters, with no brackets.")
    refuse_secrets(name)
    return name


def post(project: Project, room: Room, text: str, kind: str = "", by: str = "", supersedes: str = "") -> Json:
    if kind and (kind == "by" or not re.fullmatch(r"[\w-]{1,40}", kind)):
        raise MemError(f"{kind[:60]!r} cannot be a type.", "Use one word of up to 40 letters, such as decision.")
    new = Post(checked_text(text, MAX_POST), kind, checked_author(by))
    path = project.path(room.log)
    if supersedes:
        new = new._replace(supersedes=_earlier_id(room, path, supersedes))
    with writing_in(project, room):
        front, body, _ = split_log(read_text(path))
        if body and not body.endswith("\n"):
            body += "\n"
        body += new.line() + "\n"
        whole = join_log(front or [f"room: {room.id}"], body.rstrip("\n") + "\n")
        rewrite_text(path, whole)
    # An id counts the same lines before it, so the others need not be parsed.
    copies = "".join(line + "\n" for line in body.split("\n") if one_line(line) == new.line())
    *_, (_, entry_id, _) = posts_in(room.id, copies)
    where = {"sourceFile": room.log, "line": whole.count("\n")}
    return {"id": entry_id, "room": room.id, "type": new.type or None, "by": new.by or None, **where}


def wipe(project: Project, room: Room) -> None:
    import shutil

    folder = project.root / room.folder
    project.path(room.folder)  # Refuses a folder outside the project.
    with locked(folder.parent):
        if folder.is_symlink():
            raise MemError(f"{room.folder} is a link, so nothing was removed.", "Remove it by hand.")
        try:
            shutil.rmtree(folder)
        except OSError as error:
            raise MemError(f"Cannot wipe {room.folder}: {describe(error)}", "Check its permissions.") from error


def has_files(project: Project, room: Room) -> bool:
    """A clone chooses where rooms lie, so a folder is a room only if it holds a room's file."""
    with suppress(MemError):
        return any(os.path.isfile(project.path(file)) for file in (room.log, room.facts))
    return False


def _earlier_id(room: Room, path: Path, prefix: str) -> str:
    found = [entry_id for _, entry_id, _ in posts_in(room.id, read_text(path)) if entry_id.startswith(prefix.lower())]
    if len(found) != 1:
        raise MemError(f"{prefix!r} fits {len(found)} entries of {room.id}.", f"See their ids: mem room join {room.id}")
    return found[0]
