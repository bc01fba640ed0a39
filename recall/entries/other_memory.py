"""Finding the lessons, decision records and rules that a project already has."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from posixpath import dirname

from indexer.base.errors import MemError
from indexer.base.storage import MIB, read_text, size_of
from indexer.base.words import quote_word
from indexer.selection import SourceSelection, holds_a_copy, is_document, names_a_copy
from indexer.sources import read_entries
from recall.entries.catalog import SourcePlace, files_in, memory_files
from recall.entries.sources import list_sources
from recall.project.git import git
from recall.project.root import BMAD_MEMORY, MEMORY, Project, is_under

MAX_FOLDERS = 5000  # Walked where git cannot list the files.
MAX_COUNTED_BYTES = 4 * MIB
_BYTES_A_FILE = 1000  # Opening a file takes as long as cutting this much.
_RECORDS = "decision records"
_AGENTS = ("cursor", "claude", "windsurf", "roo", "continue", "agent", "agents", "amazonq", "augment", "trae")
# What the end of a folder's path, or of a file's without its ending, says that it holds.
_NAMES = {
    _RECORDS: r"m?adrs?|(?:(?:architecture|architectural|design|technical)-)?(?:decisions|decision-(?:records?|logs?))",
    "a memory bank": r"memory-bank",
    "Serena's memories": r"\.serena/memories",
    "lessons": r"docs?/solutions|\.?learnings|lessons-learn(?:ed|t)|gotchas|(?:docs?|tasks|\.[\w-]+)/lessons",
    "postmortems": r"post-?mortems?|incident-(?:reports|reviews)|docs?/incidents|retrospectives",
    "rules": rf"\.(?:{'|'.join(_AGENTS)})/rules|\.clinerules|\.kiro/steering|\.github/(?:copilot-)?instructions",
}
_PATTERNS = {what: re.compile(rf"(?:^|/)(?:{names})$") for what, names in _NAMES.items()}
# People often have git ignore these, so they are looked for on the disk.
_OFTEN_IGNORED = (
    *(".learnings", "memory-bank", ".serena/memories", "tasks/lessons.md", "docs/solutions", "docs/adr"),
    *(".clinerules", ".kiro/steering", *(f".{agent}/rules" for agent in _AGENTS)),
)
_NOT_ITS_OWN = frozenset(
    {"vendor", "third_party", "third-party", "fixtures", "__fixtures__", "testdata", "examples", "templates", "skills"}
)
_NUMBERED = re.compile(r"(?i)(?:adr[-_ ]?\d{1,4}|\d{3,4})[-_ .](?!\d\d-\d\d)")


@dataclass(frozen=True)
class OtherMemory:
    path: str
    what: str
    command: str
    files: int = 0
    entries: int | None = None  # None where there was too much text to count them quickly.


def find_other_memory(project: Project) -> list[OtherMemory]:
    """The places that hold entries and are not searched yet."""
    root = str(project.root)
    places = [(SourcePlace(f"{root}/{path}", path, root), what) for path, what in _candidates(project)]
    for separators in (r"[^A-Za-z0-9]", r"[/\\:]"):
        folder = os.path.realpath(Path.home() / ".claude/projects" / re.sub(separators, "-", root) / "memory")
        places.append((SourcePlace(folder, folder, folder, is_external=True), "Claude Code's memory"))
    known = {file.path for file in memory_files(project, [])}
    added = [source.path for source in list_sources(project)]
    found, budget = [], MAX_COUNTED_BYTES
    for place, what in places:
        files = files_in(place, SourceSelection((), None), [])
        if known.issuperset(file.path for file in files) or any(is_under(place.label, path) for path in added):
            continue
        known.update(file.path for file in files)
        entries = None
        if (size := sum(size_of(file.signature) + _BYTES_A_FILE for file in files)) <= budget:
            budget -= size
            entries = sum(len(read_entries(file, [])) for file in files)
        if entries != 0:
            path = f"./{place.label}" if place.label.startswith("-") else place.label
            command = f"mem source add {'--external ' if place.is_external else ''}{quote_word(path)}"
            found.append(OtherMemory(place.label, what, command, len(files), entries))
    return found


def _candidates(project: Project) -> list[tuple[str, str]]:
    names_by_folder = defaultdict(list)
    for path in _documents(project):
        folder, _, name = path.rpartition("/")
        names_by_folder[folder].append(name)
    found = {path: _kind(path.removesuffix(".md")) for path in _OFTEN_IGNORED if os.path.exists(project.root / path)}
    for folder, names in names_by_folder.items():
        if not _is_its_own(folder):
            continue
        if named := [above for above in _with_parents(folder) if _kind(above)]:
            found[named[-1]] = _kind(named[-1])
        elif folder and _holds_records(project, folder, names):
            found[folder] = _RECORDS
        else:
            paths = (f"{folder}/{name}".lstrip("/") for name in names)
            found |= {path: what for path in paths if (what := _kind_of_file(path))}
    return sorted(found.items(), key=lambda item: (list(_NAMES).index(item[1]), item[0]))


def _kind(path: str) -> str:
    spelled = "/".join(path.lower().replace("_", "-").replace(" ", "-").split("/")[-2:])
    return next((what for what, pattern in _PATTERNS.items() if pattern.search(spelled)), "")


def _kind_of_file(path: str) -> str:
    stem = path.rpartition(".")[0]
    return "lessons" if stem.lower().rpartition("/")[2] == "lessons" else _kind(stem)


def _with_parents(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = dirname(folder)


def _is_its_own(folder: str) -> bool:
    if is_under(folder, MEMORY) or is_under(folder, BMAD_MEMORY):
        return False
    return not any(name in _NOT_ITS_OWN or names_a_copy(name) for name in folder.split("/"))


def _holds_records(project: Project, folder: str, names: list[str]) -> bool:
    """Whatever it is called: most of its documents are numbered, and the last speaks of a status and a decision."""
    numbered = sorted(filter(_NUMBERED.match, names))
    if 2 * len(numbered) < len(names):
        return False
    with suppress(MemError):
        text = read_text(project.path(f"{folder}/{numbered[-1]}"), MIB).lower()
        return numbered[-1].lower().startswith("adr") or ("status" in text and "decision" in text)
    return False


def _documents(project: Project) -> Iterator[str]:
    listed = git(project.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", timeout=10)
    return filter(is_document, listed.split("\0") if listed else _walk(project))


def _walk(project: Project) -> Iterator[str]:
    """Level by level, so that the limit cuts off the deepest folders."""
    waiting = deque([""])
    for _ in range(MAX_FOLDERS):
        if not waiting:
            return
        folder = waiting.popleft()
        with suppress(OSError), os.scandir(project.root / folder) as listing:
            is_folder = {child.name: child.is_dir(follow_symlinks=False) for child in listing}
            if folder and (".git" in is_folder or holds_a_copy(f"{project.root}/{folder}", is_folder)):
                continue
            yield from (folder + name for name in is_folder if not is_folder[name])
            waiting.extend(f"{folder}{name}/" for name in is_folder if is_folder[name] and _is_its_own(name))
