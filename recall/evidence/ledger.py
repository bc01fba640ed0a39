"""Eligibility: the one set of rules for every source of receipts, applied afresh in this checkout."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.code.targets import clean_target, overlap, split_target
from recall.entries.supersession import successors
from recall.entries.view import View
from recall.evidence.local import LOCAL, LocalReceipts
from recall.evidence.verdicts import NEXUS, Reason, Receipt, ReceiptSource, Status, Verdict, unavailable
from recall.stores.bmad.files import OUTCOMES


class Standing(NamedTuple):
    """An entry's evidence. With neither field set, it is unverified."""

    eligible: tuple[str, ...] = ()
    withheld: Verdict | None = None

    @property
    def status(self) -> Status | Reason:
        if self.withheld and self.withheld.reason:
            return self.withheld.reason
        return Status.ACCEPTED_CURRENT if self.eligible else Status.UNVERIFIED


class Ledger:
    def __init__(self, view: View, context_scope: Sequence[str] = ()) -> None:
        self._corpus = view.corpus
        self._context_scope = [clean_target(target, "context scope") for target in context_scope]
        self.local = LocalReceipts(view.project)
        self.sources: dict[str, ReceiptSource] = {LOCAL: self.local}
        if os.path.lexists(view.project.root / OUTCOMES):
            from recall.evidence.nexus_receipts import NexusReceipts

            self.sources[NEXUS] = NexusReceipts(view.project)
        self.receipts = {r.id: r for source in self.sources.values() for r in source.receipts}
        self.warnings = [warning for source in self.sources.values() for warning in source.warnings]
        self._superseded_by = {old: r.id for r in self.receipts.values() for old in r.supersedes}
        self._entries_by_file: dict[str, list[Entry]] = {}
        self._replaced_by: dict[tuple[str, int], list[str] | None] = {}
        self._by_entry: dict[object, list[Receipt]] = defaultdict(list)
        for receipt in self.receipts.values():
            for key in receipt.entry_ids + receipt.body_hashes:
                self._by_entry[key].append(receipt)
            for line in receipt.lines:
                self._by_entry[receipt.file, line].append(receipt)

    def receipt(self, reference: str) -> Receipt:
        """The receipt with this id, or this unique prefix of one."""
        prefix = reference.strip().lower()
        found = [receipt for receipt in self.receipts.values() if prefix and receipt.id.startswith(prefix)]
        if len(found) != 1:
            cause = f"{reference!r} fits {len(found)} receipts." if found else f"Unknown receipt {reference!r}."
            raise MemError(cause, "See their ids with: mem outcomes")
        return found[0]

    def links(self, supersedes: Sequence[str], contradicts: Sequence[str]) -> dict[str, list[str]]:
        """These two fields of a new receipt, from what the user typed."""
        superseded = {self.receipt(reference).id for reference in supersedes}
        contradicted = {self.receipt(reference).id for reference in contradicts}
        if both := superseded & contradicted:
            raise MemError(f"The receipt {min(both)[:8]} cannot be both superseded and contradicted.", "Choose one.")
        return {"supersedes": sorted(superseded), "contradicts": sorted(contradicted)}

    def standings(self, entries: Sequence[Entry]) -> list[Standing]:
        self.look_up_successors(entries)
        return [self._standing(entry, self._replaced_by[entry.file, entry.line]) for entry in entries]

    def look_up_successors(self, entries: Sequence[Entry]) -> None:
        """One look-up for many entries costs little more than one for a single entry."""
        if new := [entry for entry in entries if (entry.file, entry.line) not in self._replaced_by]:
            replaced = successors(self._corpus, new)
            self._replaced_by |= {(entry.file, entry.line): replaced.get(entry.id) for entry in new}

    def verdict(self, receipt: Receipt) -> Verdict:
        entry = self.entry_of(receipt)
        self.look_up_successors([entry] if entry else [])
        replaced = self._replaced_by[entry.file, entry.line] if entry else None
        return self._verdict(receipt, entry) if replaced is None else _replaced_verdict(replaced)

    def receipts_about(self, files: Sequence[str]) -> list[Receipt]:
        places = {"/".join(file.split("/")[:depth]) for file in files for depth in range(1, file.count("/") + 2)}
        return [r for r in self.receipts.values() if any(split_target(target)[0] in places for target in r.scope)]

    def receipts_of(self, entry: Entry) -> list[Receipt]:
        found = self._by_entry.get(entry.id, []) + self._by_entry.get((entry.file, entry.line), [])
        if entry.body_hash:  # A renamed heading gives a hand-written entry a new id.
            same_body = [r for r in self._by_entry.get(entry.body_hash, []) if r not in found]
            found += [receipt for receipt in same_body if not self._corpus.find("id", receipt.entry_ids)]
        return list(dict.fromkeys(found))

    def entry_of(self, receipt: Receipt) -> Entry | None:
        if receipt.lines:
            found = [entry for entry in self._entries_in(receipt.file) if entry.line in receipt.lines]
        else:
            found = self._corpus.find("id", receipt.entry_ids)
            found = found or self._corpus.find("body_hash", [body for body in receipt.body_hashes if body])
        return min(found, key=lambda e: (e.file != receipt.file, e.title != receipt.heading), default=None)

    def _entries_in(self, file: str) -> list[Entry]:
        if file not in self._entries_by_file:
            self._entries_by_file[file] = self._corpus.find("file", [file])
        return self._entries_by_file[file]

    def _standing(self, entry: Entry, replaced_by: list[str] | None) -> Standing:
        if replaced_by is not None:
            return Standing(withheld=_replaced_verdict(replaced_by))
        judged = {receipt.id: self._verdict(receipt, entry) for receipt in self.receipts_of(entry)}
        eligible = tuple(receipt_id for receipt_id, verdict in judged.items() if verdict.reason is None)
        if eligible or not judged:
            return Standing(eligible)
        return Standing(withheld=next(v for reason in Reason for v in judged.values() if v.reason is reason))

    def _verdict(self, receipt: Receipt, entry: Entry | None) -> Verdict:
        if successor := self._superseded_by.get(receipt.id):
            return Verdict(Reason.SUPERSEDED, remedy=f"See the receipt {successor[:8]} in: mem outcomes")
        for sibling in self.receipts_of(entry) if entry else [receipt]:
            if rival := self._rivals.get(sibling.id):
                remedy = f"Keep the true side: mem prove ENTRY --supersedes {sibling.id[:8]} (or {rival[:8]})"
                return Verdict(Reason.CONTRADICTORY, remedy=remedy)
        if self._context_scope and receipt.scope and not overlap(receipt.scope, self._context_scope):
            return Verdict(Reason.OUTSIDE_SCOPE, remedy="Widen --context-scope, or leave it out.")
        try:
            return self.sources[receipt.origin].judge(receipt, entry)
        except MemError as error:
            return unavailable(error.cause, remedy=error.remedy or "Restore it from git, or prove it again.")

    @cached_property
    def _rivals(self) -> dict[str, str]:
        rivals: dict[str, str] = {}
        for receipt in self.receipts.values():
            for other in receipt.contradicts:
                if not self._is_retired(receipt.id) and not self._is_retired(other):
                    rivals |= {receipt.id: other, other: receipt.id}
        return rivals

    def _is_retired(self, receipt_id: str) -> bool:
        if receipt_id in self._superseded_by:
            return True
        entry = self.entry_of(self.receipts[receipt_id]) if receipt_id in self.receipts else None
        return entry is not None and bool(successors(self._corpus, [entry]))


def standing_without_receipts(view: View, entry: Entry) -> Standing:
    replaced_by = successors(view.corpus, [entry]).get(entry.id)
    return Standing() if replaced_by is None else Standing(withheld=_replaced_verdict(replaced_by))


def _replaced_verdict(replaced_by: list[str]) -> Verdict:
    remedy = f"mem show {replaced_by[-1]}" if replaced_by else "Its status says what replaced it."
    return Verdict(Reason.SUPERSEDED, remedy=remedy)
