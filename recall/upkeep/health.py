"""What needs attention in a memory, and what to do about each thing."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.copies import difference
from indexer.entries import Entry
from indexer.secrets import MASK, find_secret
from recall.brain.location import ignored_link_warnings
from recall.code.removed import RemovedPaths
from recall.entries.catalog import read_markdown
from recall.entries.unread import unread_findings
from recall.entries.view import View
from recall.evidence.grades import Grade
from recall.evidence.ledger import Ledger, Standing
from recall.evidence.outcomes import judged_receipts
from recall.evidence.verdicts import ENDED, Reason, Status, Verdict
from recall.journal.promotions import PromotionStatus, list_promotions
from recall.journal.reinforce import read_scores
from recall.project.git import git_fault
from recall.project.wording import list_some
from recall.proving.checks import named_checks
from recall.search.removed_symbols import RemovedSymbols
from recall.stores.rooms.facts import DISPUTE
from recall.upkeep.consolidate import days_ago
from recall.upkeep.idle_settings import idle_settings
from recall.upkeep.index_state import describe_indexes
from recall.upkeep.neighbours import alike_groups

REVIEW_DAYS = 90
_RECURRING = 0.6
_ENDED = re.compile(r"(?i)\W*(deprecat|reject|withdraw|obsolete|archiv|complete|done|retired|revert|inactive)")

Judged = list[tuple[Entry, Standing]]


class FindingKind(StrEnum):
    DAMAGE = "damage"
    INDEX = "index"
    CREDENTIAL = "credential"
    NO_ENTRIES = "no-entries"
    UNREAD = "unread"
    STALE = "stale"
    REFUTED = "refuted"
    CONTRADICTORY = "contradictory"
    REMOVED_PATH = "removed-path"
    REMOVED_SYMBOL = "removed-symbol"
    GIT = "git"
    OLD_DECISION = "old-decision"
    RECURRING_LESSON = "recurring-lesson"
    BRAIN = "brain"
    PROMOTION = "promotion"


@dataclass
class Finding:
    kind: FindingKind
    message: str
    remedy: str


@dataclass
class Health:
    ok: bool  # Nothing is damaged.
    counts: Json
    findings: list[Finding]
    equipment: Json
    warnings: list[str] = field(default_factory=list)


def check_health(view: View) -> tuple[Health, Judged]:
    ledger = Ledger(view)
    entries = view.entries()
    judged = list(zip(entries, ledger.standings(entries), strict=True))
    receipts = judged_receipts(ledger)
    standing = [entry for entry, judgement in judged if not judgement.withheld]
    equipment, vector_problems = describe_indexes(view)
    findings = [
        *_damage(view, ledger),
        *_copies(entries),
        *_credentials(view),
        *_unsearched_text(view, entries),
        *_unread(view),
        *_receipts(receipts),
        *_removed_paths(view, judged),
        *_removed_symbols(view, judged),
        *_old_decisions(judged),
        *_recurring_lessons(standing),
        *_waiting(view),
        *(Finding(FindingKind.INDEX, problem, "mem index --vectors") for problem in vector_problems),
    ]
    counts = {
        "files": len(view.files),
        "entries": len(entries),
        "events": view.corpus.size - len(entries),
        "receipts": len(receipts),
        "eligibleReceipts": sum(verdict.reason is None for _, verdict in receipts),
        "byType": dict(Counter(entry.type for entry in entries).most_common()),
        "byStatus": dict(Counter(judgement.status for _, judgement in judged).most_common()),
        "byGrade": {grade: sum(judgement.grade == grade for _, judgement in judged) for grade in Grade},
    }
    ok = all(finding.kind != FindingKind.DAMAGE for finding in findings)
    return Health(ok, counts, findings, equipment), judged


def _damage(view: View, ledger: Ledger) -> Iterator[Finding]:
    failure = view.index_failure
    problems = [w for w in view.warnings + ledger.warnings if not (failure and w.startswith(failure.cause))]
    yield from (Finding(FindingKind.CONTRADICTORY, w, "mem fact list") for w in problems if w.startswith(DISPUTE))
    problems = [problem for problem in problems if not problem.startswith(DISPUTE)]
    readers: list[Callable[[], object]] = [
        lambda: named_checks(view.project),
        lambda: read_scores(view),
        lambda: problems.extend(list_promotions(view.project)[1]),
    ]
    for read in readers:
        try:
            read()
        except MemError as error:
            if not any(error.cause in problem for problem in problems):
                problems.append(str(error))
    yield from (Finding(FindingKind.DAMAGE, problem, "Mend the file, or restore it from git.") for problem in problems)
    if failure:
        yield Finding(FindingKind.INDEX, failure.cause, failure.remedy)


def _copies(entries: list[Entry]) -> Iterator[Finding]:
    """Those in different files. Reading a file warns of the ones within it."""
    first: dict[str, Entry] = {}
    for entry in entries:
        if warning := difference(first.setdefault(entry.id, entry), entry):
            yield Finding(FindingKind.DAMAGE, warning, f"mem show {entry.id}")


def _credentials(view: View) -> Iterator[Finding]:
    masked = {entry.file: entry for entry in view.corpus.entries() if MASK in entry.text}
    for file in view.files:
        try:
            kind = find_secret(text := file.text())
        except (OSError, MemError):
            continue  # It is reported as damage.
        if kind:
            lines = (number for number, line in enumerate(text.split("\n"), 1) if find_secret(line))
            line = next(lines, masked[file.label].line if file.label in masked else 1)
            remedy = "Revoke it, then take it out of the file and of git's history."
            yield Finding(FindingKind.CREDENTIAL, f"{file.label}:{line} holds what looks like {kind}.", remedy)


def _unsearched_text(view: View, entries: list[Entry]) -> Iterator[Finding]:
    """Cutting takes some text for a template or an introduction, and it can be wrong."""
    searched = {entry.file for entry in entries}
    for file in view.files:
        if file.reader is read_markdown and file.label not in searched:
            with suppress(OSError, MemError):  # It is reported as damage.
                if re.search(r"\w", re.sub(r"(?s)\A\s*# [^\n]*|<!--.*?(?:-->|\Z)", "", file.text())):
                    message = f"{file.label} gives no entry: its text was taken for a template or an introduction."
                    yield Finding(FindingKind.NO_ENTRIES, message, "Put what should be found under a ### heading.")


def _unread(view: View) -> Iterator[Finding]:
    for fault in (*unread_findings(view.project), *idle_settings(view.project)):
        yield Finding(FindingKind.UNREAD, fault.cause, fault.remedy)


def _receipts(receipts: list[tuple[Json, Verdict]]) -> Iterator[Finding]:
    kinds = {Reason.REFUTED: FindingKind.REFUTED, Reason.CONTRADICTORY: FindingKind.CONTRADICTORY}
    for record, verdict in receipts:
        if verdict.reason is None or verdict.reason in ENDED:
            continue
        message = f"Receipt {record['id'][:8]} ({record['memory']['heading']}): {verdict.full_reason}".rstrip(".") + "."
        if verdict.changed and not verdict.detail:
            message += f" Changed: {list_some(verdict.changed)}."
        if verdict.failed:
            message += f" Failing: {list_some(verdict.failed)}."
        yield Finding(kinds.get(verdict.reason, FindingKind.STALE), message, verdict.remedy or "mem outcomes")


def _removed_paths(view: View, judged: Judged) -> Iterator[Finding]:
    removed = RemovedPaths(view.project)
    for entry, standing in judged:
        for gone in removed.in_text(entry.text) if standing.status == Status.UNVERIFIED else ():
            yield Finding(FindingKind.REMOVED_PATH, f"{_named(entry)} names {gone}.", _replace(entry))
    if fault := git_fault(view.project.root) or removed.doubt():
        yield Finding(FindingKind.GIT, fault.cause, fault.remedy)


def _removed_symbols(view: View, judged: Judged) -> Iterator[Finding]:
    removed = RemovedSymbols(view)
    for entry, standing in judged:
        for gone in removed.named_by(entry) if standing.status == Status.UNVERIFIED else ():
            yield Finding(FindingKind.REMOVED_SYMBOL, f"{_named(entry)} names {gone}.", _replace(entry))


def _old_decisions(judged: Judged) -> Iterator[Finding]:
    cutoff = days_ago(REVIEW_DAYS)
    for entry, standing in judged:
        is_active = entry.type == "decision" and not standing.withheld and not _ENDED.match(entry.status)
        if is_active and entry.date and entry.date < cutoff:
            message = f"{_named(entry)} is still active, and over {REVIEW_DAYS} days old."
            yield Finding(FindingKind.OLD_DECISION, message, _replace(entry))


def _recurring_lessons(entries: list[Entry]) -> Iterator[Finding]:
    for group in alike_groups([entry for entry in entries if entry.type == "lesson"], _RECURRING):
        message = f"{_named(group[0])} recurs: see {list_some([entry.id for entry in group[1:]])}."
        yield Finding(
            FindingKind.RECURRING_LESSON, message, f"Guard it with a test: mem prove {group[-1].id} -- COMMAND"
        )


def _waiting(view: View) -> Iterator[Finding]:
    for warning in ignored_link_warnings(view.project):
        yield Finding(FindingKind.BRAIN, warning, "mem init --brain DIR")
    with suppress(MemError):  # It is reported as damage.
        for row in list_promotions(view.project)[0]:
            if row["status"] == PromotionStatus.PROPOSED:
                message = f"The pattern {row['patternId']!r} is proposed as validated."
                yield Finding(FindingKind.PROMOTION, message, f"mem promotion approve {row['id']}")


def _named(entry: Entry) -> str:
    return f"{entry.id} ({entry.title})"


def _replace(entry: Entry) -> str:
    entry_type = entry.type if entry.type in ("decision", "pattern") else "lesson"
    return f"If it no longer holds: mem remember {entry_type} TITLE --supersedes {entry.id}"
