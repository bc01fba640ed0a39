"""What the index keeps of each record. Values are plain, since marshal stores no named tuple and no enum."""

import marshal
from collections.abc import Iterator
from sys import intern
from typing import Any

from indexer.base.data import Json
from indexer.base.text import well_formed
from recall.evidence.kinds import Kind, Section
from recall.evidence.rechecks import unpacked
from recall.evidence.salvage import Salvaged

_Rows = Iterator[tuple[Section, str, Any]]  # Each with its key and its value.
_OF_AN_ATTEMPT = ("status", "check", "scope", "guards", "scopeHashes", "guardHashes", "twins", "renames")
_IF_PRESENT = ("sawTests", "failed", "cause")
_OF_A_STEP = ("attemptId", "acceptanceId", "grade", "reaffirmedBy", "asRecorded")


def rows_of(record: Json) -> _Rows:
    match record["kind"]:
        case Kind.ATTEMPT:
            yield Section.ATTEMPT, record["id"], marshal.dumps(_brief_attempt(record))
            yield Section.SUBJECT, f"{Kind.ATTEMPT} {record['runId']}/{record['taskId']}", _order(record)
        case Kind.ACCEPTANCE:
            yield Section.SUBJECT, f"{Kind.ACCEPTANCE} {record['attemptId']}", None
        case Kind.RECEIPT:
            yield from _receipt_rows(record)
        case Kind.RECHECK:
            for step in unpacked(record):
                yield from _step_rows(step["receiptId"], step, step["sequence"], record["ts"])
        case _:
            yield from _step_rows(record["receiptId"], record, record["sequence"], record["ts"])


def commit_subject(commit: str) -> str:
    """The key under which the receipts of a past fix are found."""
    return f"commit {commit}"


def rows_of_damaged(record_id: str, salvaged: Salvaged) -> _Rows:
    if salvaged.task:
        yield Section.SUBJECT, f"{Kind.DAMAGED} {salvaged.task}", None
    for receipt_id in set(salvaged.refutes):
        yield Section.STEP, receipt_id, (0, "", Kind.DAMAGED.value, "", "", b"")
    if salvaged.entry_id:
        links = salvaged.supersedes, salvaged.contradicts
        yield Section.RECEIPT, record_id, ("", "", *links, (), (), salvaged.entry_id, "")
        yield Section.ENTRY, salvaged.entry_id, record_id
        yield Section.LINK, "", links


def _receipt_rows(record: Json) -> _Rows:
    # The entries' index takes no lone surrogate.
    file, heading, entry_id, body = (
        well_formed(record["memory"][key]) for key in ("file", "heading", "entryId", "bodySha256")
    )
    supersedes, contradicts, scope, guards = (
        tuple(record.get(key, ())) for key in ("supersedes", "contradicts", "scope", "guards")
    )
    yield Section.RECEIPT, record["id"], (file, heading, supersedes, contradicts, scope, guards, entry_id, body)
    yield Section.SUBJECT, f"{Kind.RECEIPT} {record['attemptId']}", None
    yield from _step_rows(record["id"], record, 0, record["ts"])
    yield from _place_rows(record["id"], [*scope, *guards])
    if isinstance(commit := record.get("commit"), str):
        yield Section.SUBJECT, commit_subject(well_formed(commit)), None
    if supersedes or contradicts:
        yield Section.LINK, "", (supersedes, contradicts)
    if attempt := record.get("attempt"):
        yield Section.SUBJECT, f"{Kind.ATTEMPT} {attempt['runId']}/{attempt['taskId']}", _order(attempt)
        yield Section.SUBJECT, f"{Kind.ACCEPTANCE} {record['attemptId']}", None


def _step_rows(receipt_id: str, step: Json, sequence: int, ts: str) -> _Rows:
    receipt_id, entry_id, body = intern(receipt_id), "", ""  # marshal stores an interned string once.
    details = {key: step[key] for key in _OF_A_STEP if step.get(key)}
    if step["kind"] in (Kind.RECEIPT, Kind.RENEWAL):
        entry_id, body = (intern(well_formed(step["memory"][key])) for key in ("entryId", "bodySha256"))
        details["textSha256"] = step["memory"]["textSha256"]
        yield from ((Section.ENTRY, key, receipt_id) for key in (entry_id, body) if key)
    if attempt := step.get("attempt"):
        details["attempt"] = _brief_attempt(attempt)
        if attempt["renames"] or step.get("reaffirmedBy"):
            yield from _place_rows(receipt_id, attempt["scope"] + attempt["guards"])
    else:
        yield Section.USE, step["attemptId"], None
    if step["kind"] != Kind.RECEIPT:
        sequence = max(sequence, 1)  # Whatever a record claims, it comes after the proof.
    yield Section.STEP, receipt_id, (sequence, ts, intern(step["kind"]), entry_id, body, marshal.dumps(details))


def _place_rows(receipt_id: str, targets: list[str]) -> _Rows:
    for path in {target.partition("::")[0] for target in targets}:
        yield Section.PLACE, path, receipt_id


def _order(attempt: Json) -> tuple[int, str]:
    return attempt["sequence"], attempt["ts"]


def _brief_attempt(attempt: Json) -> Json:
    return {key: attempt[key] for key in (*_OF_AN_ATTEMPT, *_IF_PRESENT) if key in attempt}
