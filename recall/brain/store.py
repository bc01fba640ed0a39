"""Writing to the brain: where its entries go, and copying a project's entry there."""

from indexer.base.errors import MemError
from indexer.entries import Entry
from indexer.secrets import MASK
from recall.brain.entries import brain_view
from recall.brain.location import brain_folder
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.remember import Destination, Remembered, project_destination, remember
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.evidence.naming import entry_named
from recall.project.root import Project


def brain_destination(project: Project) -> Destination:
    brain, view = brain_folder(project), brain_view(project)
    folder = brain / "memory" if (brain / "memory").is_dir() else brain
    return Destination(view, folder, folder.as_posix(), is_private=True)


def find_entry(view: View, reference: str, *, in_brain: bool = True) -> tuple[Destination, Entry]:
    """An entry of the project, or else a global one, with the place where notes about it are written."""
    if in_brain and not view.named(reference) and (brain := brain_destination(view.project)).view.named(reference):
        return brain, brain.view.entry(reference)
    return project_destination(view), view.entry(reference)


def promote(view: View, reference: str) -> Remembered:
    """Copy an entry to the brain, with its origin. Its evidence stays behind."""
    ledger = Ledger(view)
    entry = entry_named(view, ledger, reference)
    if entry.is_event or MASK in entry.text:
        cause = "is a journal event" if entry.is_event else "holds a credential"
        raise MemError(f"The entry {entry.id} {cause}, so it was not copied.", "Use: mem remember ... --global")
    entry_type = entry.type if entry.type in FILE_BY_TYPE else "lesson"
    body = entry.text.removeprefix(f"{entry.title}\n") if entry.text != entry.title else ""
    origin = f"{view.project.root.name}, {entry.file}, entry {entry.id}"
    copied = remember(brain_destination(view.project), entry_type, entry.title, body, [("Origin", origin)])
    if (standing := ledger.standings([entry])[0]).withheld:
        undo = f"If it no longer holds, take the copy back: mem consolidate --undo {copied.written.id}"
        copied.warnings.append(f"The entry {entry.id} is {standing.status} here, and its copy does not say so. {undo}")
    return copied
