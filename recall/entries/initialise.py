"""Starting a project's memory, and noticing the memory that it already has."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from indexer.base.lock import locked
from indexer.base.storage import make_folder, write_new
from recall.entries import templates
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.sources import list_sources
from recall.project.root import MEMORY, Project, is_under

_RECORD_FOLDERS = ("adr", "adrs", "ADR", "ADRs", "decisions", "decision-records")
_RECORD_PARENTS = ("", "doc/", "docs/", "doc/architecture/", "docs/architecture/", "architecture/")
_KNOWN_MEMORY = {
    **{parent + name: "decision records" for parent in _RECORD_PARENTS for name in _RECORD_FOLDERS},
    "memory-bank": "a memory bank",
    ".serena/memories": "Serena's memories",
    "tasks/lessons.md": "lessons",
}


@dataclass(frozen=True)
class OtherMemory:
    path: str
    what: str
    command: str


def initialise(project: Project) -> list[str]:
    """Create what is missing, and return its paths."""
    folder = project.path(MEMORY)
    files = {FILE_BY_TYPE[entry_type]: header for entry_type, header in templates.HEADERS.items()}
    files |= {"context.md": templates.CONTEXT, "config.toml": templates.SETTINGS}
    with locked(folder):
        created = [name for name, text in files.items() if write_new(folder / name, text)]
        created += templates.prepare_for_git(folder)
        make_folder(project.path(f"{MEMORY}/sessions"))
    return [f"{MEMORY}/{name}" for name in created]


def find_other_memory(project: Project) -> list[OtherMemory]:
    found: dict[int, OtherMemory] = {}  # By inode, for file systems on which `adr` and `ADR` are one folder.
    for path, what in _KNOWN_MEMORY.items():
        if _holds_markdown(project.root / path):
            command = f"mem source add {shlex.quote(path)}"
            found.setdefault((project.root / path).stat().st_ino, OtherMemory(path, what, command))
    for separators in (r"[^A-Za-z0-9]", r"[/\\:]"):
        folder = Path.home() / ".claude/projects" / re.sub(separators, "-", str(project.root)) / "memory"
        if _holds_markdown(folder):
            command = f"mem source add --external {shlex.quote(str(folder))}"
            found[folder.stat().st_ino] = OtherMemory(str(folder), "Claude Code's memory", command)
    added = [source.path for source in list_sources(project)]
    return [other for other in found.values() if not any(is_under(other.path, path) for path in added)]


def _holds_markdown(path: Path) -> bool:
    return path.is_file() or (path.is_dir() and any(path.rglob("*.md")))
