"""Really removing an entry: its text, its records, and what the caches hold of it."""

from collections.abc import Callable
from pathlib import Path

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.entries import Entry
from recall.brain.entries import brain_files, brain_view
from recall.brain.location import brain_folder
from recall.brain.store import find_entry
from recall.entries.remember import Destination, project_destination
from recall.entries.retire import retirement_note
from recall.entries.upkeep_notes import write_notes
from recall.entries.view import View, undated
from recall.evidence.verdicts import NEXUS
from recall.stores.bmad.files import PROMOTIONS, SCORES
from recall.upkeep.forget.excision import plan_excision
from recall.upkeep.forget.plan import Forgotten, Plan, plan_entry, plan_leftovers
from recall.upkeep.forget.records import drop_bmad_receipts, drop_records
from recall.upkeep.forget.traces import clear_caches, clear_vectors, quotations

__all__ = ["Forgotten", "forget"]

_SUCCESSOR_FORGOTTEN = "The entry that had replaced it was forgotten."


def forget(open_view: Callable[[], View], reference: str, confirm: Callable[[Forgotten], bool]) -> Forgotten:
    destination, shown = _plan(open_view(), reference)
    if not confirm(shown.summary):
        return shown.summary
    with locked(destination.folder, private=destination.is_private):
        view = open_view()
        destination, plan = _plan(view, reference)
        if plan.summary != shown.summary:
            raise MemError("The entry or its receipts changed meanwhile, so nothing was removed.", "Run it again.")
        plan.summary.warnings += _carry_out(destination, plan)
    project = view.project
    files = [(file.label, Path(file.path)) for file in (*view.files, *brain_files(brain_folder(project), []))]
    files += [(label, project.root / label) for label in (SCORES, PROMOTIONS)]
    plan.summary.warnings += quotations(undated(plan.summary.ref), files)
    plan.summary.forgotten = True
    return plan.summary


def _plan(view: View, reference: str) -> tuple[Destination, Plan]:
    try:
        destination, entry = find_entry(view, reference)
    except MemError:
        if not view.named(reference) and (leftovers := plan_leftovers(view, reference)):
            return project_destination(view), leftovers
        raise
    _refuse_namesakes(view, entry, reference.strip())
    return destination, plan_entry(destination, entry)


def _refuse_namesakes(view: View, entry: Entry, name: str) -> None:
    """Other commands take the closest fit. Here, the same command given again would remove the next closest."""
    everywhere = [*view.entries(), *brain_view(view.project).entries()]
    fitting = [other for other in everywhere if name in (other.title, undated(other.title))]
    if name != entry.id and len(fitting) > 1:
        places = "; ".join(f"{other.id} ({other.file}:{other.line})" for other in fitting[:5])
        raise MemError(f"{name!r} fits {len(fitting)} entries.", f"Use one of their ids: {places}")


def _carry_out(destination: Destination, plan: Plan) -> list[str]:
    """Returns warnings. The text goes last, so the same command finds the entry again if this one is cut short."""
    project, warnings = destination.view.project, []
    if theirs := [receipt.id for receipt in plan.receipts if receipt.origin == NEXUS]:
        drop_bmad_receipts(project, theirs)
    if not destination.is_private:
        warnings += drop_records(project, plan.summary.id, [r.id for r in plan.receipts if r.origin != NEXUS])
    if plan.unbacked:
        write_notes(destination, [retirement_note(old, _SUCCESSOR_FORGOTTEN) for old in plan.unbacked])
    warnings += clear_vectors(project, plan.summary.text or "")
    clear_caches(project)
    for excision in plan.excisions:
        # Those notes may have gone to the end of this very file.
        (plan_excision(excision.file, excision.ids) if plan.unbacked else excision).carry_out()
    return warnings + clear_caches(project)  # Again, for a reader may have come in between.
