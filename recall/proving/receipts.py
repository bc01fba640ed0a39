"""Writing receipts: `observe` for an accepted attempt, and `prove` for all three steps at once."""

from collections.abc import Sequence

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.entries import Entry
from recall.code.targets import clean_target
from recall.entries.view import View, undated
from recall.evidence.kinds import Kind
from recall.evidence.ledger import Ledger
from recall.evidence.records import Records
from recall.project.root import MEMORY, clean_path, is_absolute
from recall.proving.attempts import Task, accept_attempt, sound_attempt, verify
from recall.proving.nexus_observation import observe_nexus_task
from recall.proving.observation import VERIFICATION, Observation, checked_interpretation, refuse_wider_scope
from recall.proving.portable import portable_argument
from recall.stores.bmad.nexus import Nexus


def observe(view: View, observation: Observation) -> tuple[Json, list[str]]:
    """The receipt, and warnings. A task that `mem` verified comes before a Nexus task of the same name."""
    project, task = view.project, f"{observation.run_id}/{observation.task_id}"
    if Nexus(project).has_run(observation.run_id) and not Records(project).about(Kind.ATTEMPT, task):
        return observe_nexus_task(view, observation)
    return _observe_local_task(view, observation), []


def _observe_local_task(view: View, observation: Observation) -> Json:
    with locked(view.project.path(MEMORY)):
        ledger = Ledger(view)
        records = ledger.local.records
        attempt = sound_attempt(view.project, records, observation.run_id, observation.task_id)
        acceptances = records.about(Kind.ACCEPTANCE, attempt["id"])
        if not acceptances:
            raise MemError(
                f"The last attempt at {observation.task_id} has not been accepted.",
                f"Run: mem accept {observation.task_id} --run {observation.run_id}",
            )
        if earlier := records.about(Kind.RECEIPT, attempt["id"]):
            raise MemError(
                f"Duplicate: this attempt already gave the receipt {earlier[0]['id'][:8]}.",
                "Verify and accept the task again to back another entry.",
            )
        entry = _entry_under_heading(view, observation.file, observation.heading)
        scope = sorted({clean_target(target, "scope") for target in observation.scope})
        refuse_wider_scope(scope, attempt["scope"])
        if missing := [target for target in scope if not ledger.local.checkout.hashes([target])]:
            raise MemError(f"The scope {missing[0]} does not exist.", "Check its spelling.")
        links = ledger.links(observation.supersedes, observation.contradicts)
        return _write(records, entry, attempt, acceptances[0], scope, observation.interpretation, links)


def prove(
    view: View,
    entry: Entry,
    task: Task,
    *,
    interpretation: str | None = None,
    supersedes: Sequence[str] = (),
    contradicts: Sequence[str] = (),
) -> Json:
    # Everything that can be refused is refused before the check runs.
    describe_entry(entry)
    links = Ledger(view).links(supersedes, contradicts)
    interpretation = checked_interpretation(interpretation or undated(entry.title))
    attempt = verify(view.project, task)
    records = Records(view.project)
    with locked(view.project.path(MEMORY)):
        acceptance = accept_attempt(records, attempt)
        return _write(records, entry, attempt, acceptance, task.scope, interpretation, links)


def describe_entry(entry: Entry) -> Json:
    if entry.is_event:
        raise MemError(f"{entry.id} is a journal event, and events never carry evidence.", "Use: mem remember")
    if is_absolute(entry.file):
        raise MemError(
            f"The entry {entry.id} is outside the project, so the project cannot hold its evidence.",
            "Copy it in with `mem remember`, and prove that.",
        )
    return {
        "entryId": entry.id,
        "file": entry.file,
        "heading": entry.title,
        "textSha256": entry.text_hash,
        "bodySha256": entry.body_hash,
    }


def _entry_under_heading(view: View, file: str, heading: str) -> Entry:
    file, heading = clean_path(file, "memory file"), heading.strip()
    entries = view.corpus.find("file", [file])
    found = [entry for entry in entries if entry.title == heading]
    found = found or [entry for entry in entries if undated(entry.title) == heading]
    if len(found) != 1:
        raise MemError(
            f"The heading {heading!r} must name exactly one entry of {file}, but names {len(found)}.",
            "See the headings with: mem list",
        )
    return found[0]


def _write(
    records: Records,
    entry: Entry,
    attempt: Json,
    acceptance: Json,
    scope: list[str],
    interpretation: str,
    links: dict[str, list[str]],
) -> Json:
    fields = {
        "memory": describe_entry(entry),
        "scope": scope,
        "guards": attempt["guards"],
        "runId": attempt["runId"],
        "taskId": attempt["taskId"],
        "attemptId": attempt["id"],
        "acceptanceId": acceptance["id"],
        "interpretation": portable_argument(interpretation, records.project.root),
        "verification": VERIFICATION,
    }
    return records.write(Kind.RECEIPT, fields | links)
