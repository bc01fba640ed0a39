"""What `--scope portfolio` searches besides the project. It has one index of its own."""

import os
from collections.abc import Iterable
from pathlib import Path

from indexer.base.errors import MemError
from indexer.entries import Entry, digest, short_id
from indexer.secrets import mask
from indexer.sources import SourceFile, find_files
from recall.brain.entries import brain_files
from recall.brain.location import brain_folder, ignored_link_warnings
from recall.brain.notes import Notes
from recall.entries.catalog import memory_files
from recall.entries.view import View, view_of_files
from recall.project.root import BMAD_MEMORY, MEMORY, Project, is_absolute
from scanner.cards import Card, parse_card, read_cards

BRAIN = "global"
NOTES = "notes"


class Portfolio:
    def __init__(self, own: View, folder: str | None = None) -> None:
        """`folder` takes the place of the brain."""
        project = own.project
        brain = brain_folder(project) if folder is None else Path(os.path.realpath(os.path.expanduser(folder)))
        if folder is not None and not brain.is_dir():
            raise MemError(f"There is no portfolio folder {folder}.", "Name the folder that holds `memory/`.")
        self._warnings = ignored_link_warnings(project)
        self._owners: dict[str, str] = {}
        self._of_projects: set[str] = set()
        self._files: list[SourceFile] = []
        self._paths = {file.path for file in own.files}
        self._add(BRAIN if folder is None else brain.name, brain_files(brain, self._warnings, any_name=folder is None))
        if folder is None:
            self._add(NOTES, Notes.of_user(project).source_files(self._warnings))
        for path in sorted(brain.glob("projects/*.yaml")):
            self._add("", find_files(str(path), path.as_posix(), str(brain), _read_card, self._warnings))
        for card in read_cards(brain, []):
            self._add_project(card)
        self.view = view_of_files(project, "portfolio", self._files, self._warnings, no_index=not own.is_indexed)

    def owner(self, entry: Entry) -> str:
        """The name of the project that the entry belongs to or describes, or `global`, or `notes`."""
        return self._owners[entry.file] or entry.title

    def is_of_another_project(self, file: str) -> bool:
        """Its evidence lies in that project's checkout, and is not judged from here."""
        return file in self._of_projects

    def _add_project(self, card: Card) -> None:
        if not any(os.path.isdir(f"{card.path}/{folder}") for folder in (MEMORY, BMAD_MEMORY)):
            return
        other, warnings = Project(card.path), list[str]()
        files = memory_files(other, warnings)
        root = other.root.as_posix()
        files = [f if is_absolute(f.label) else f._replace(label=f"{root}/{f.label}") for f in files]
        self._add(card.name, files)
        self._of_projects.update(file.label for file in files)
        self._warnings += [f"In {card.name}: {warning}" for warning in warnings]

    def _add(self, owner: str, files: Iterable[SourceFile]) -> None:
        for file in files:
            if file.path not in self._paths and file.label not in self._owners:
                self._paths.add(file.path)
                self._owners[file.label] = owner
                self._files.append(file)


def _read_card(label: str, text: str, warnings: list[str]) -> list[Entry]:
    card = parse_card(text, label)
    stack = ", ".join([*card.languages, *card.frameworks, *card.databases]) or card.stack
    shown = mask("\n".join(filter(None, [card.name, card.description, stack, f"{card.status}, at {card.path}"])))
    return [Entry(short_id(label), label, 1, text.count("\n") or 1, mask(card.name), shown, "project", digest(shown))]
