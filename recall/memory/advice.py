"""An entry as it is offered to an agent that did not ask for it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from indexer.entries import Entry
from recall.entries.view import View

if TYPE_CHECKING:
    from recall.evidence.ledger import Ledger, Standing

_SECONDS_FOR_GIT = 0.3


class Advice(NamedTuple):
    id: str
    source_file: str
    line: int
    title: str
    text: str  # For a prompt, only the passage that fits it best.
    label: str  # Its grade, with any guard that fails, or else its status.
    removed_code: list[str]  # Each path or symbol that an unverified entry names and that is gone, in words.
    caution: str | None  # What has happened since its proof, and the command that checks it.
    changed: tuple[str, ...]
    guards: list[str]
    is_failing: bool
    boost: float


def advise(view: View, ledger: "Ledger", entries: Sequence[Entry]) -> list[Advice]:
    """In the same order, without those that are no advice, such as superseded ones."""
    from recall.evidence.advice import is_cautioned

    judged = zip(entries, ledger.standings(entries), strict=True)
    offered = [(entry, standing) for entry, standing in judged if not standing.withheld or is_cautioned(standing)]
    removed = _removed_code(
        view, [entry for entry, standing in offered if not (standing.eligible or standing.withheld)]
    )
    return [_advice(ledger, entry, standing, removed.get(entry.id, [])) for entry, standing in offered]


def _advice(ledger: "Ledger", entry: Entry, standing: "Standing", removed_code: list[str]) -> Advice:
    from recall.evidence.advice import caution_of
    from recall.evidence.verdicts import Reason

    receipts = [receipt for receipt in ledger.receipts_of(entry) if not ledger.is_superseded(receipt)]
    return Advice(
        id=entry.id,
        source_file=entry.file,
        line=entry.line,
        title=entry.title,
        text=entry.text,
        label=standing.label,
        removed_code=removed_code,
        caution=caution_of(standing),
        changed=standing.withheld.changed if standing.withheld else (),
        guards=list(dict.fromkeys(guard for receipt in receipts for guard in receipt.guards)),
        is_failing=standing.status is Reason.REFUTED or bool(standing.failing),
        boost=standing.boost,
    )


def _removed_code(view: View, entries: list[Entry]) -> dict[str, list[str]]:
    if not entries:
        return {}
    from recall.code.removed import RemovedPaths
    from recall.search.removed_symbols import RemovedSymbols

    paths, symbols = RemovedPaths(view.project, timeout=_SECONDS_FOR_GIT), RemovedSymbols(view)
    return {entry.id: list(map(str, [*paths.in_text(entry.text), *symbols.named_by(entry)])) for entry in entries}
