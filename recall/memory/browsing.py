"""The list of entries, and all that is known of one, for a caller that stays open."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import dedent
from threading import Lock
from typing import NamedTuple

from indexer.secrets import mask
from recall.code.checkout import Checkout
from recall.code.excerpts import Source
from recall.code.targets import is_test_file, split_target
from recall.entries.retirement import retiring_notes
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.evidence.naming import entry_named
from recall.evidence.timeline import Event, timeline
from recall.evidence.verdicts import ENDED, Reason, split_reason
from recall.evidence.versions import versions
from recall.memory.showing import ShownEntry, show
from recall.proving.difference import Part
from recall.search.browse import EntryPage, Filters, Inventory, Verdicts, browse
from recall.search.details import EntryDetails
from recall.upkeep.overview.stamps import Kept, project_stamp

_MAX_EXCERPTS = 20
_MAX_LINES = 200


class Target(NamedTuple):
    name: str
    code: str = ""  # Of a symbol, as it is now, with credentials masked.
    lines_left_out: int = 0


@dataclass
class Dossier:
    entry: ShownEntry
    version: str
    code: list[Target]
    tests: list[Target]
    timeline: list[Event]
    can_be_brought_back: bool

    @property
    def has_ended(self) -> bool:
        return self.entry.standing in ENDED

    @property
    def receipts_to_run(self) -> list[str]:
        return [r.id for r in self.entry.receipts if not r.reason or split_reason(r.reason)[0] not in ENDED]

    @property
    def can_be_reaffirmed(self) -> bool:
        """A person's word mends a receipt that a change has left in doubt, or that a test since rewritten refutes."""
        reasons = {split_reason(receipt.reason)[0] for receipt in self.entry.receipts if receipt.reason}
        if Reason.REFUTED in reasons and any(found.part is Part.GUARD for found in self.entry.differences or ()):
            return True
        return Reason.STALE_SOURCE in reasons or Reason.STALE_ENTRY in reasons


def body_of(entry: EntryDetails) -> str:
    """Its text without its heading."""
    return "" if entry.text == entry.ref else entry.text.removeprefix(f"{entry.ref}\n").strip("\n")


def body_to_correct(entry: EntryDetails) -> str:
    """A correction says by itself what it supersedes."""
    return re.sub(r"(?m)^- \*\*Supersedes\*\*: .*\n?", "", body_of(entry)).strip("\n")


class Browsing:
    def __init__(self, view: Callable[[], View]) -> None:
        self._view = view
        self._lock = Lock()
        self._inventory: Inventory | None = None
        self._verdicts: Kept[Verdicts] = Kept()

    def page(self, filters: Filters, number: int = 1) -> EntryPage:
        view = self._view()
        with self._lock:
            if self._inventory is None or self._inventory.corpus is not view.corpus:
                self._inventory = Inventory(view.corpus)
            return browse(view, self._inventory, lambda: self._verdicts_on(view), filters, number)

    def _verdicts_on(self, view: View) -> Verdicts:
        ledger = Ledger(view)
        return self._verdicts.get(project_stamp(view, ledger), lambda: Verdicts(view, ledger))

    def dossier(self, reference: str) -> Dossier:
        view = self._view()
        ledger = Ledger(view)
        entry = entry_named(view, ledger, reference)
        version = versions(view, [entry.id])[entry.id]  # First, so that it is never newer than what is shown.
        shown = show(view, entry.id, diff=True)
        tests = _tests(shown)
        checkout = ledger.local.checkout
        return Dossier(
            entry=shown,
            version=version,
            code=_with_excerpts(checkout, [target for target in shown.about if target not in tests]),
            tests=_with_excerpts(checkout, tests),
            timeline=timeline(view.corpus, ledger, entry),
            can_be_brought_back=bool(retiring_notes(view.corpus, entry)),
        )


def _tests(entry: ShownEntry) -> list[str]:
    guards = {guard for receipt in entry.receipts for guard in receipt.guards}
    return [target for target in entry.about if target in guards or is_test_file(split_target(target)[0])]


def _with_excerpts(checkout: Checkout, targets: list[str]) -> list[Target]:
    sources: dict[str, Source] = {}
    found = []
    for target in targets[:_MAX_EXCERPTS]:
        path, symbol = split_target(target)
        if symbol and path not in sources:
            sources[path] = Source(path, checkout.read(path) or b"")
        lines = dedent(mask(sources[path].text_of(symbol))).splitlines() if symbol else []
        found.append(Target(target, "\n".join(lines[:_MAX_LINES]), len(lines[_MAX_LINES:])))
    return found + [Target(target) for target in targets[_MAX_EXCERPTS:]]
