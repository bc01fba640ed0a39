"""Records that decide nothing: renewals that later ones have overtaken, and attempts that led nowhere.

Receipts, refutations, clearances and whatever is damaged always stay. So pruning can only take an old state of the code
from eligible to stale or refuted, and never the other way.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from indexer.base.errors import MemError, describe
from indexer.base.lock import locked
from indexer.base.storage import remove_file
from recall.evidence.history import History, Step
from recall.evidence.kinds import Kind, Section
from recall.evidence.local import LocalReceipts
from recall.project.root import EVIDENCE, MEMORY, Project


def idle_records(local: LocalReceipts) -> list[str]:
    """Their ids, each before those that it rests on, so that a pruning which is cut short breaks nothing."""
    local.index.confirm_all()
    idle_steps = set()
    for receipt in local.receipts:
        with suppress(MemError):  # What cannot be judged keeps all of its records.
            idle_steps |= {(step.record_id, receipt.id) for step in _overtaken(local.history(receipt))}
    steps = [(row[0], receipt_id) for receipt_id, rows in local.index.section(Section.STEP).items() for row in rows]
    needed = {step[0] for step in steps if step not in idle_steps}
    renewals = sorted({record_id for record_id, _ in idle_steps} - needed)
    return renewals + _idle_attempts(local, needed)


def prune(project: Project, record_ids: Sequence[str]) -> None:
    folder = project.path(EVIDENCE)
    with locked(project.path(MEMORY)):
        for record_id in record_ids:
            try:
                remove_file(folder / f"{record_id}.json")
            except OSError as error:
                cause = f"Cannot delete {EVIDENCE}/{record_id}.json: {describe(error)}"
                raise MemError(cause, "No verdict has changed. Check the permissions.") from error


def _overtaken(history: History) -> list[Step]:
    steps = history.steps
    if len(steps) <= 2:
        return []
    newest_first = steps[::-1]
    passes: dict[tuple[str, str, str], list[Step]] = defaultdict(list)
    for step in newest_first:
        passes[step.text_hash, step.entry_id, step.body_hash].append(step)
    # For each wording of the entry, the pass that a verdict would rest on.
    kept = {min(alike, key=lambda step: step.distance) for alike in passes.values()}
    kept |= {steps[-1], next((step for step in newest_first if not step.drift.changed), steps[-1])}
    return [step for step in steps if step.kind == Kind.RENEWAL and not step.reaffirmed_by and step not in kept]


def _idle_attempts(local: LocalReceipts, needed_steps: set[str]) -> list[str]:
    """With their acceptances. A task's last attempt stays, since `accept` and `observe` go by it."""
    index = local.index
    if index.problems:
        return []  # A damaged record may rest on any attempt, and will need it once it is restored.
    separate = index.section(Section.ATTEMPT).keys()
    used = {key for key, rows in index.section(Section.USE).items() if any(row[0] in needed_steps for row in rows)}
    attempts = []
    for subject, rows in index.section(Section.SUBJECT).items():
        if subject.startswith(f"{Kind.ATTEMPT} "):
            last = max(order for _, order in rows)
            attempts += [found for found, order in rows if order < last and found in separate and found not in used]
    accepting = (index.rows(Section.SUBJECT, f"{Kind.ACCEPTANCE} {attempt_id}") for attempt_id in attempts)
    return sorted({found for rows in accepting for found, _ in rows} - needed_steps) + sorted(attempts)
