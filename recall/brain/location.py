"""Where the brain is. A link that came with a clone has no say in that."""

import os
from pathlib import Path
from typing import NamedTuple

from indexer.base.data import parse_object, pretty_json
from indexer.base.errors import MemError
from indexer.base.storage import read_text, remove_drafts, write_new
from indexer.sources import is_within
from recall.project.root import MEMORY, Project
from recall.project.state import editing_state, read_state

LINK = f"{MEMORY}/.brain-link"
_USUAL_PLACES = (".bmad-plus/brain", "_brain", ".claude/memory")
_NOTES = "home-notes"
IDENTITY = "identity.yaml"
PAUSE_FILE = ".paused"
PAUSED = "Memory is paused: no home note is listed or read."
_IDENTITY_TEMPLATE = """\
# Who you are and how you like to work. `mem brief` starts with what you write here.
version: 1
name:
preferences:
#  - Answer in English, and briefly.
#  - Ask before adding a dependency.
"""


class Linked(NamedTuple):
    folder: Path
    created: bool


def brain_folder(project: Project) -> Path:
    """`$MEM_HOME`, else the brain that this user linked the project to, else the default."""
    return _real(_brain_place(project))


def _brain_place(project: Project) -> str:
    """With its links not yet followed, which every recall would pay for."""
    if chosen := os.environ.get("MEM_HOME"):
        return os.path.expanduser(chosen)
    if isinstance(approved := read_state(project.state_file).get("brain"), str) and "\0" not in approved:
        return approved
    # BMAD+'s link is followed only to a place in the user's home where a brain would be looked for anyway.
    linked = _link_target(project)
    if linked and linked in _usual_places() and linked.is_dir():
        return str(linked)
    return os.path.expanduser(f"~/{_USUAL_PLACES[0]}")


def notes_folder(project: Project) -> Path:
    return brain_folder(project) / _NOTES


def pause_notices(project: Project) -> list[str]:
    try:
        return [PAUSED] if os.path.lexists(f"{_brain_place(project)}/{_NOTES}/{PAUSE_FILE}") else []
    except MemError:  # Listing the sources has warned of the damaged state file.
        return []


def link_brain(project: Project, chosen: str | None = None) -> Linked:
    """Link to the brain that is there, changing nothing in it, or else create one."""
    from indexer.base.lock import locked
    from recall.entries.templates import prepare_for_git
    from recall.project.times import timestamp

    folder = _real(chosen) if chosen else _find_brain(project)
    remove_drafts(folder)  # What a killed set-up left must not pass for a brain.
    created = not folder.is_dir() or not any(folder.iterdir())
    if created:
        with locked(folder, private=True):
            write_new(folder / IDENTITY, _IDENTITY_TEMPLATE)
    if chosen or not os.environ.get("MEM_HOME"):
        with editing_state(project.state_file) as state:
            state["brain"] = str(folder)
    with locked(project.path(MEMORY)):
        prepare_for_git(project.path(MEMORY))
        write_new(
            project.path(MEMORY) / ".brain-link", pretty_json({"linked_brain": str(folder), "linked_at": timestamp()})
        )
    return Linked(folder, created)


def ignored_link_warnings(project: Project) -> list[str]:
    linked = _link_target(project)
    if linked is None or os.environ.get("MEM_HOME") or linked == brain_folder(project):
        return []
    return [f"{LINK} names {linked}, which you have not chosen, so it is ignored. To use it: mem init --brain DIR"]


def _find_brain(project: Project) -> Path:
    current = brain_folder(project)
    if current.is_dir() or os.environ.get("MEM_HOME"):
        return current
    nearby = [folder / "_brain" for folder in (project.root, *project.root.parents[:2])]
    own = [place for place in nearby if place.is_dir() and _is_the_users_own(place)]
    return next((place for place in (*own, *_usual_places()) if place.is_dir()), current)


def _is_the_users_own(brain: Path) -> bool:
    """What git tracks came with the clone, and private notes put there would be published."""
    from recall.project.git import git_paths

    if brain.is_symlink() or git_paths(brain.parent, "ls-files", "-z", "--", brain.name):
        return False
    # An unpacked archive has no repository to ask, and its links could lead anywhere.
    return all(is_within(str(path), str(brain)) for path in brain.rglob("*") if path.is_symlink())


def _link_target(project: Project) -> Path | None:
    if not os.path.lexists(f"{project.root}/{LINK}"):
        return None
    try:
        target = parse_object(read_text(project.path(LINK), 65_536, is_json=True), LINK).get("linked_brain")
        return _real(project.root / os.path.expanduser(target)) if isinstance(target, str) and target else None
    except (MemError, ValueError, OSError):
        return None


def _usual_places() -> list[Path]:
    return [_real(f"~/{place}") for place in _USUAL_PLACES]


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))
