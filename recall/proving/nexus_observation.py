"""Appending a receipt for a Nexus task, exactly as BMAD+ would have written it."""

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.code.targets import overlap
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.evidence.nexus_receipts import NexusReceipts, attempt_key
from recall.evidence.verdicts import NEXUS
from recall.project.root import OUTCOMES, clean_path
from recall.project.times import timestamp
from recall.proving.observation import VERIFICATION, Observation, refuse_wider_scope
from recall.stores.bmad.files import MAX_RECEIPTS, append_line, limit_warnings
from recall.stores.bmad.javascript import json_hash, stringify, utf16_length, utf16_order
from recall.stores.bmad.locks import memory_lock, refuse_while_nexus_writes

_MAX_HEADING = 300
_MAX_LISTED = 30


def observe_nexus_task(view: View, observation: Observation) -> tuple[Json, list[str]]:
    """The receipt, and warnings."""
    project = view.project
    with memory_lock(project):
        refuse_while_nexus_writes(project)
        store = NexusReceipts(project)
        source, memory = _source_and_memory(store, observation)
        scope = sorted({clean_path(path, "scope") for path in observation.scope}, key=utf16_order)
        if len(scope) > _MAX_LISTED or any(":" in path or path == "." for path in scope):
            raise MemError(f"A BMAD+ receipt takes up to {_MAX_LISTED} files or folders as its scope, and no symbols.")
        refuse_wider_scope(scope, source["scope"])
        receipt = {
            "schemaVersion": 1,
            "kind": "accepted-outcome",
            "ts": timestamp(),
            "memory": memory,
            "scope": scope,
            "source": source,
            "interpretation": observation.interpretation,
            "verification": VERIFICATION,
            **_links(Ledger(view), observation, scope),
        }
        refuse_while_nexus_writes(project)
        if _source_and_memory(NexusReceipts(project), observation) != (source, memory):
            raise MemError("The task or the entry changed meanwhile.", "Try again.")
        receipt = {"id": json_hash(receipt), **receipt}
        warnings = store.warnings + append_line(project.path(OUTCOMES), OUTCOMES, stringify(receipt))
    return receipt, warnings + limit_warnings(OUTCOMES, len(store.receipts) + 1, MAX_RECEIPTS, "receipts")


def _source_and_memory(store: NexusReceipts, observation: Observation) -> tuple[Json, Json]:
    source = store.nexus.source(observation.run_id, observation.task_id)
    if earlier := store.by_attempt.get(attempt_key(source)):
        raise MemError(
            f"Duplicate: this attempt already gave the receipt {earlier[:8]}.", "One attempt backs one entry."
        )
    if utf16_length(observation.heading) > _MAX_HEADING:
        raise MemError(f"BMAD+ reads headings of up to {_MAX_HEADING} characters.", "Shorten this one.")
    file = clean_path(observation.file, "memory file")
    section = store.section(file, observation.heading)
    return source, {"file": file, "heading": section.heading, "textSha256": section.text_hash()}


def _links(ledger: Ledger, observation: Observation, scope: list[str]) -> dict[str, list[str]]:
    links = ledger.links(observation.supersedes, observation.contradicts)
    for listed in links.values():
        if len(listed) > _MAX_LISTED:
            raise MemError(f"A BMAD+ receipt can supersede or contradict up to {_MAX_LISTED} others.")
        for other in map(ledger.receipt, listed):
            if other.origin != NEXUS:
                raise MemError(
                    f"BMAD+ could not read a receipt that names {other.id[:8]}, which is not one of its own.",
                    "Use: mem prove ENTRY --supersedes RECEIPT",
                )
            if not overlap(other.scope, scope):
                raise MemError(f"The receipt {other.id[:8]} is about other code.", "Their scopes must overlap.")
    return links
