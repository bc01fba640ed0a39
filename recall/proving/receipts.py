"""Writing receipts: `observe` for an accepted attempt, and `prove` for all three steps at once."""

from collections.abc import Sequence

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.entries import Entry
from recall.code.targets import clean_target
from recall.entries.layout import files_of
from recall.entries.templates import prepare_for_git
from recall.entries.view import View, undated
from recall.evidence.grades import Grade
from recall.evidence.kinds import Kind
from recall.evidence.ledger import Ledger
from recall.evidence.records import Records
from recall.project.root import MEMORY, Project, clean_path, is_absolute
from recall.proving.attempts import Announce, Task, passing_attempt, sound_attempt, stored_names
from recall.proving.nexus_observation import observe_nexus_task
from recall.proving.observation import VERIFICATION, Observation, checked_interpretation, refuse_wider_scope
from recall.proving.portable import portable_argument, portable_output
from recall.proving.sources import capture
from recall.proving.undoing import Undoing, try_undoing
from recall.stores.bmad.nexus import Nexus

_NO_TEST_SEEN = (
    "The command exited with 0, but mem did not see a guard run as a test. "
    "Call a test runner directly, or have yours report to {junit}."
)
_NO_TEST_AS_GUARD = "The command exited with 0, and no test is its guard."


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
        fields = _fields(view.project, entry, attempt, scope, observation.interpretation) | links
        fields |= {"attemptId": attempt["id"], "acceptanceId": acceptances[0]["id"]}
        fields["sources"] = capture(view.project, entry, attempt["scope"], attempt["guards"])
        return records.write(Kind.RECEIPT, fields)


def prove(
    view: View,
    entry: Entry,
    task: Task,
    announce: Announce,
    *,
    undo: bool = True,
    interpretation: str | None = None,
    supersedes: Sequence[str] = (),
    contradicts: Sequence[str] = (),
) -> Json:
    project = view.project
    # Everything that can be refused is refused before the check runs.
    describe_entry(entry)
    links = Ledger(view).links(supersedes, contradicts)
    interpretation = checked_interpretation(interpretation or undated(entry.title))
    attempt = passing_attempt(project, task, announce)
    task = task._replace(guards=attempt["guards"])
    sources = capture(project, entry, task.scope, task.guards)
    fields = _fields(project, entry, attempt, task.scope, interpretation) | links
    fields |= _grading(project, task, attempt, announce, undo=undo) | {"sources": sources}
    if task.change and task.change.commit:
        fields["commit"] = task.change.commit
    return _write(project, fields, attempt)


def record_proof(project: Project, entry: Entry, attempt: Json, undoing: Undoing, commit: str) -> Json:
    """The receipt for a past fix that was proved before it had an entry."""
    fields = _fields(project, entry, attempt, attempt["scope"], checked_interpretation(undated(entry.title)))
    fields |= {
        "supersedes": [],
        "contradicts": [],
        **_graded_by_undoing(project, undoing),
        "sources": capture(project, entry, attempt["scope"], attempt["guards"]),
        "commit": commit,
    }
    return _write(project, fields, attempt)


def _write(project: Project, fields: Json, attempt: Json) -> Json:
    with locked(project.path(MEMORY)):
        prepare_for_git(project.path(MEMORY))
        return Records(project).write_receipt(fields, attempt)


def _grading(project: Project, task: Task, attempt: Json, announce: Announce, *, undo: bool) -> Json:
    """The fields that give the grade of a passing attempt, and say what was seen."""
    if not attempt.get("sawTests"):
        return {"grade": Grade.CHECKED, "gradeReason": _NO_TEST_SEEN if task.guards else _NO_TEST_AS_GUARD}
    if not undo:
        return {"grade": Grade.TESTED, "gradeReason": "Its guards passed. Undoing the change was not asked for."}
    return _graded_by_undoing(project, try_undoing(project, task, announce))


def _graded_by_undoing(project: Project, undoing: Undoing) -> Json:
    reason = portable_output(undoing.why, project.root)  # It may quote the runner.
    if not undoing.is_proved:
        return {"grade": Grade.TESTED, "gradeReason": reason}
    return {"grade": Grade.PROVED, "gradeReason": reason, "failedWithout": stored_names(undoing.failed, project)}


def describe_entry(entry: Entry) -> Json:
    if entry.is_event:
        raise MemError(f"{entry.id} is a journal event, and events never carry evidence.", "Use: mem remember")
    if is_absolute(entry.file):
        raise MemError(
            f"The entry {entry.id} is outside the project, so the project cannot hold its evidence.",
            "Copy it in with `mem remember`, and prove that.",
        )
    if entry.conflict:
        raise MemError(f"The entry {entry.id} has a merge conflict at {entry.file}:{entry.conflict}.", "Resolve it.")
    return {
        "entryId": entry.id,
        "file": entry.file,
        "heading": entry.title,
        "textSha256": entry.text_hash,
        "bodySha256": entry.body_hash,
    }


def _entry_under_heading(view: View, file: str, heading: str) -> Entry:
    file, heading = clean_path(file, "memory file"), heading.strip()
    entries = view.corpus.find("file", files_of(view.corpus, file))
    found = [entry for entry in entries if entry.title == heading]
    found = found or [entry for entry in entries if undated(entry.title) == heading]
    if len(found) != 1:
        raise MemError(
            f"The heading {heading!r} must name exactly one entry of {file}, but names {len(found)}.",
            "See the headings with: mem list",
        )
    return found[0]


def _fields(project: Project, entry: Entry, attempt: Json, scope: list[str], interpretation: str) -> Json:
    return {
        "memory": describe_entry(entry),
        "scope": scope,
        "guards": attempt["guards"],
        "runId": attempt["runId"],
        "taskId": attempt["taskId"],
        "interpretation": portable_argument(interpretation, project.root),
        "verification": VERIFICATION,
    }
