"""Taking an entry's receipts out of the evidence, with all that only they rest on."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.storage import read_bytes, read_text, remove_drafts, write_atomic
from recall.evidence.files import record_name, record_text
from recall.evidence.kinds import STEP_KINDS, Kind
from recall.evidence.rechecks import unpacked
from recall.evidence.records import Records
from recall.project.root import OUTCOMES, Project
from recall.stores.bmad.files import records_in
from recall.stores.bmad.locks import memory_lock
from recall.upkeep.forget.excision import delete, without_lines


def drop_records(project: Project, entry_id: str, receipt_ids: Collection[str]) -> list[str]:
    """Returns warnings. Each record goes before the one that leads to it, so a second run finds what is left."""
    records = Records(project)
    sound, damaged = [], []
    for record_id in records.ids():
        try:
            sound.append(records.read(record_id))
        except MemError:
            damaged.append(record_id)
    steps = [record for record in sound if record["kind"] in STEP_KINDS and record["receiptId"] in receipt_ids]
    remove_drafts(records.folder)
    for record in sound:
        if record["kind"] == Kind.RECHECK:
            _drop_steps(records, record, receipt_ids)
    going = [*(step["id"] for step in steps), *receipt_ids]
    for record_id in (*_attempts(sound, entry_id, set(going)), *going):
        delete(records.folder / f"{record_id}.json")
    return list(_damaged_mentions(records, damaged, [entry_id, *receipt_ids]))


def drop_bmad_receipts(project: Project, receipt_ids: Collection[str]) -> None:
    path = project.path(OUTCOMES)
    with memory_lock(project):
        lines = {n for n, _, record in records_in(read_text(path)) if record and str(record.get("id")) in receipt_ids}
        write_atomic(path, without_lines(read_bytes(path), lines))


def _drop_steps(records: Records, recheck: Json, receipt_ids: Collection[str]) -> None:
    """The steps of other receipts are safe in their new record before the old one goes."""
    kept = [step for step in unpacked(recheck) if step["receiptId"] not in receipt_ids]
    if len(kept) < len(recheck["steps"]):
        if kept:
            records.rewrite_recheck(recheck, kept)
        delete(records.folder / f"{recheck['id']}.json")


def _attempts(sound: Sequence[Json], entry_id: str, going: set[str]) -> list[str]:
    """Acceptances, then their attempts: those of the going records, and those at a proof that came to nothing."""
    users = [record for record in sound if record["kind"] in (Kind.RECEIPT, *STEP_KINDS)]
    attempts = {record["attemptId"] for record in users if record["id"] in going}
    attempts |= {r["id"] for r in sound if r["kind"] == Kind.ATTEMPT and entry_id and entry_id in r["taskId"]}
    attempts -= {record["attemptId"] for record in users if record["id"] not in going}
    acceptances = [r["id"] for r in sound if r["kind"] == Kind.ACCEPTANCE and r["attemptId"] in attempts]
    return acceptances + [r["id"] for r in sound if r["kind"] == Kind.ATTEMPT and r["id"] in attempts]


def _damaged_mentions(records: Records, damaged: Sequence[str], ids: Sequence[str]) -> Iterator[str]:
    """What a damaged record says of other receipts cannot be told apart, so it stays."""
    for record_id in damaged:
        with suppress(MemError):
            text = record_text(records.folder, record_id)
            if any(name and name in text for name in ids):
                yield f"{record_name(record_id)} names it, but is damaged, and was left. Delete it by hand."
