"""Where new entries go: to the end of their type's log, or each into a file of its own."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from indexer.base.storage import modified_ns
from indexer.corpus import Corpus
from indexer.entries import Entry
from recall.project.root import MEMORY, Project
from recall.project.settings import SETTINGS, edit_toml, read_settings

if TYPE_CHECKING:
    from recall.entries.view import View

# The folder `lessons/` holds, a file each, what the log `lessons.md` would.
_TYPE_BY_FOLDER = {"decisions": "decision", "lessons": "lesson", "patterns": "pattern", "upkeep": "upkeep"}
_LONGEST_SLUG = 60  # In bytes, which is how file systems count.


class Layout(StrEnum):
    LOGS = "logs"
    FILES = "files"


def parse_layout(name: object, where: str) -> Layout:
    if name not in tuple(Layout):
        raise MemError(f"{where} is {name!r}, which is no layout.", f"Use one of: {', '.join(Layout)}.")
    return Layout(str(name))


def layout_of(project: Project) -> Layout:
    try:
        settings = read_settings(project)
    except MemError:  # Every view warns of damaged settings, and they must not cost an entry.
        return Layout.LOGS
    return parse_layout(settings.get("layout", Layout.LOGS), f"`layout` in {SETTINGS}")


def choose_layout(project: Project, layout: Layout) -> None:
    """Old entries stay where they are."""
    from indexer.base.lock import locked

    with locked(project.path(MEMORY)):
        if read_settings(project).get("layout") != layout:
            edit_toml(project.path(SETTINGS), lambda settings: settings.update(layout=str(layout)))


def suggested_layout(project: Project) -> Layout | None:
    """GitHub merges without the union driver, so there any two additions to one log conflict."""
    from recall.project.git import git

    if layout_of(project) is Layout.FILES:
        return None
    remotes = git(project.root, "config", "--get-regexp", r"^remote\..*\.url$") or ""
    return Layout.FILES if re.search(r"(?i)[ /@.]github\.com[-:/]", remotes) else None


def folder_of(log: str) -> str:
    return log.removesuffix(".md")


def own_file(log: str, entry: Entry) -> str:
    """Its id is in the name, so two branches never choose the same one."""
    from recall.entries.view import undated
    from recall.project.times import today

    words = "-".join(re.findall(r"[^\W_]+", undated(entry.title).lower()))
    slug = words.encode()[:_LONGEST_SLUG].decode(errors="ignore").strip("-")
    return f"{folder_of(log)}/{'-'.join(filter(None, [today(), slug, entry.id]))}.md"


def type_of_own_file(label: str, text: str) -> str | None:
    """The type of the entry, if this is a file that the layout `files` wrote."""
    folder = label.rpartition("/")[0].rpartition("/")[2]
    if folder not in _TYPE_BY_FOLDER or "\n<!-- mem:id " not in text:
        return None
    # Its name still tells once a person has put frontmatter above it, or changed its heading's level.
    is_named_by_id = f"\n<!-- mem:id {label.removesuffix('.md').rpartition('-')[2]} " in text
    return _TYPE_BY_FOLDER[folder] if is_named_by_id or text.lstrip().startswith("### ") else None


def with_own_heading(text: str) -> str:
    """Such a file's text with its heading at level 3 again. Linters ask for level 1 at the top of a file."""
    return text if "\n### " in f"\n{text.lstrip()}" else re.sub(r"(?m)^##? ", "### ", text, count=1)


def files_of(corpus: Corpus, log: str) -> list[str]:
    """The log, and then the files that continue it, by date."""
    return [log, *sorted(corpus.values("file", f"{folder_of(log)}/"))]


def last_written(view: "View", log: str, limit: int) -> list[Entry]:
    """The latest entries of a log and of the files that continue it. Within a day, the files' times decide."""
    folder = f"{folder_of(log)}/"
    own = [file for file in view.files if file.label.startswith(folder)]
    own.sort(key=lambda file: (file.label.removeprefix(folder)[:10], modified_ns(file.signature)), reverse=True)
    entries = [entry for file in own[:limit] for entry in view.corpus.last_in(file.label, limit)]
    logged = view.corpus.last_in(log, limit)
    if entries and logged and entries[0].date and logged[0].date > entries[0].date:  # Someone still writes to the log.
        return (logged + entries)[:limit]
    return (entries + logged)[:limit]


def is_in_log(entry: Entry, log: str) -> bool:
    return entry.file == log or entry.file.startswith(f"{folder_of(log)}/")
