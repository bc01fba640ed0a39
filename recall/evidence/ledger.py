"""Eligibility: the one set of rules for every source of receipts, applied afresh in this checkout."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from indexer.base.errors import BusyError, MemError
from indexer.corpus import Corpus
from indexer.entries import Entry, former_ids
from recall.code.targets import clean_target, overlap, split_target
from recall.entries.lines import label_text
from recall.entries.retirement import retirement_by
from recall.entries.supersession import is_retired, successors
from recall.entries.view import View
from recall.evidence.grades import Grade
from recall.evidence.local import LOCAL, LocalReceipts
from recall.evidence.verdicts import NEXUS, Reason, Receipt, Status, Verdict, unavailable
from recall.project.root import OUTCOMES

if TYPE_CHECKING:
    from recall.evidence.nexus_receipts import NexusReceipts
    from recall.evidence.source import ReceiptSource


class Standing(NamedTuple):
    """An entry's evidence. With neither field set, it is unverified."""

    eligible: tuple[str, ...] = ()
    withheld: Verdict | None = None
    grade: Grade | None = None  # The best of the eligible receipts'.
    boost: float = 0.0
    failing: tuple[Verdict, ...] = ()  # Of its receipts that are refuted, though another is eligible.

    @property
    def status(self) -> Status | Reason:
        if self.withheld and self.withheld.reason:
            return self.withheld.reason
        return Status.ACCEPTED_CURRENT if self.eligible else Status.UNVERIFIED

    @property
    def label(self) -> str:
        return label_text(self.grade or self.status, [verdict.failed for verdict in self.failing])


class Ledger:
    def __init__(self, view: View, context_scope: Sequence[str] = ()) -> None:
        self._corpus = view.corpus
        self._context_scope = [clean_target(target, "context scope") for target in context_scope]
        self.local = LocalReceipts(view.project, hurried=view.hurried)
        self.sources: dict[str, ReceiptSource] = {LOCAL: self.local}
        self._nexus: NexusReceipts | None = None
        if os.path.lexists(view.project.root / OUTCOMES):
            from recall.evidence import nexus_receipts

            self.sources[NEXUS] = self._nexus = nexus_receipts.NexusReceipts(view.project)
        self._links = [links for source in self.sources.values() for links in source.links()]
        self._superseded_by = {old: links.receipt_id for links in self._links for old in links.supersedes}
        self._entries_by_file: dict[str, list[Entry]] = {}
        self._entries_by_id: dict[str, list[Entry]] = {}
        self._replaced_by: dict[tuple[str, int], list[str] | None] = {}

    @cached_property
    def receipts(self) -> dict[str, Receipt]:
        """All of them, by id. A question about a few entries or files has cheaper ways."""
        return {receipt.id: receipt for source in self.sources.values() for receipt in source.receipts}

    @property
    def warnings(self) -> list[str]:
        """Ask last: a record that was damaged in place is noticed when its receipt is judged."""
        return [warning for source in self.sources.values() for warning in source.warnings]

    def receipt(self, reference: str) -> Receipt:
        """The receipt with this id, or this unique prefix of one."""
        found = self._starting_with(reference)
        if len(found) != 1:
            cause = f"{reference!r} fits {len(found)} receipts." if found else f"Unknown receipt {reference!r}."
            raise MemError(cause, "See their ids with: mem outcomes")
        return found[0]

    def named(self, reference: str) -> list[Receipt]:
        """The receipt with this id or prefix, or else the receipts of the entry with it that are not superseded."""
        if not self._starting_with(reference) and reference.strip():
            entries = self._corpus.with_id_prefix(reference.strip().lower())
            if len({entry.id for entry in entries}) == 1:
                if found := [r for r in self.receipts_of(entries[0]) if r.id not in self._superseded_by]:
                    return found
                raise MemError(f"The entry {entries[0].id} has no receipt.", f"Run: mem prove {entries[0].id}")
        return [self.receipt(reference)]

    def links(self, supersedes: Sequence[str], contradicts: Sequence[str]) -> dict[str, list[str]]:
        """These two fields of a new receipt, from what the user typed."""
        superseded = {receipt.id for reference in supersedes for receipt in self.named(reference)}
        contradicted = {receipt.id for reference in contradicts for receipt in self.named(reference)}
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
        if entry is None or replaced is None:
            return self._verdict(receipt, entry)
        return replaced_verdict(self._corpus, entry, replaced)

    def verdicts(self, receipts: Sequence[Receipt]) -> list[Verdict]:
        """Far quicker than `verdict` for each."""
        self.look_up_successors(self.entries_of(receipts))
        if local := [receipt for receipt in receipts if receipt.origin == LOCAL]:
            self.local.checkout.look_at(target for receipt in local for target in receipt.scope + receipt.guards)
        return [self.verdict(receipt) for receipt in receipts]

    def receipts_at(self, files: Sequence[str]) -> list[Receipt]:
        """Those whose scope or guards lie in one of these files, or are a folder above one."""
        places = _with_folders(files)
        return [receipt for source in self.sources.values() for receipt in source.at(places)]

    def receipts_about(self, files: Sequence[str]) -> list[Receipt]:
        """Like `receipts_at`, by their scope alone."""
        places = _with_folders(files)
        return [r for r in self.receipts_at(files) if any(split_target(target)[0] in places for target in r.scope)]

    def receipts_of(self, entry: Entry) -> list[Receipt]:
        found = self.local.naming(entry.id) + (self._nexus.of(entry) if self._nexus else [])
        for key in filter(None, [entry.body_hash, *former_ids(entry)]):  # A hand-written entry's id is its heading's.
            earlier = [r for r in self.local.naming(key) if r not in found]
            found += [receipt for receipt in earlier if not self._entries_with(receipt.entry_ids)]
        return found

    def is_superseded(self, receipt: Receipt) -> bool:
        return receipt.id in self._superseded_by

    def entries_of(self, receipts: Sequence[Receipt]) -> list[Entry]:
        """Far quicker than `entry_of` for each."""
        self._look_up_entries([entry_id for receipt in receipts for entry_id in receipt.entry_ids])
        return [entry for receipt in receipts if (entry := self.entry_of(receipt))]

    def entry_of(self, receipt: Receipt) -> Entry | None:
        if receipt.lines:
            found = [entry for entry in self._entries_in(receipt.file) if entry.line in receipt.lines]
        else:
            found = self._entries_with(receipt.entry_ids)
            found = found or self._corpus.find("body_hash", [body for body in receipt.body_hashes if body])
            found = found or [e for e in self._entries_in(receipt.file) if set(former_ids(e)) & set(receipt.entry_ids)]
        return min(found, key=lambda e: (e.file != receipt.file, e.title != receipt.heading), default=None)

    def _starting_with(self, reference: str) -> list[Receipt]:
        prefix = reference.strip().lower()
        ids = [*self.local.ids(), *(receipt.id for receipt in (self._nexus.receipts if self._nexus else ()))]
        return [receipt for found in ids if prefix and found.startswith(prefix) and (receipt := self._get(found))]

    def _get(self, receipt_id: str) -> Receipt | None:
        return next((receipt for source in self.sources.values() if (receipt := source.get(receipt_id))), None)

    def _entries_with(self, ids: Sequence[str]) -> list[Entry]:
        self._look_up_entries(ids)
        return [entry for entry_id in ids for entry in self._entries_by_id[entry_id]]

    def _look_up_entries(self, ids: Sequence[str]) -> None:
        if new := {entry_id for entry_id in ids if entry_id not in self._entries_by_id}:
            self._entries_by_id |= {entry_id: [] for entry_id in new}
            for entry in self._corpus.find("id", sorted(new)):
                self._entries_by_id[entry.id].append(entry)

    def _entries_in(self, file: str) -> list[Entry]:
        if file not in self._entries_by_file:
            self._entries_by_file[file] = self._corpus.find("file", [file])
        return self._entries_by_file[file]

    def _standing(self, entry: Entry, replaced_by: list[str] | None) -> Standing:
        if replaced_by is not None:
            return Standing(withheld=replaced_verdict(self._corpus, entry, replaced_by))
        judged = {receipt.id: self._verdict(receipt, entry) for receipt in self.receipts_of(entry)}
        eligible = tuple(receipt_id for receipt_id, verdict in judged.items() if verdict.reason is None)
        if not judged:
            return Standing()
        if eligible:
            grades = {judged[receipt_id].grade for receipt_id in eligible}
            return Standing(
                eligible,
                grade=next(grade for grade in Grade if grade in grades),
                boost=max(verdict.boost for verdict in judged.values()),
                failing=tuple(verdict for verdict in judged.values() if verdict.reason is Reason.REFUTED),
            )
        return Standing(withheld=next(v for reason in Reason for v in judged.values() if v.reason is reason))

    def _verdict(self, receipt: Receipt, entry: Entry | None) -> Verdict:
        if successor := self._superseded_by.get(receipt.id):
            return Verdict(Reason.SUPERSEDED, remedy=f"See the receipt {successor[:8]} in: mem outcomes")
        for sibling in self.receipts_of(entry) if entry and self._rivals else [receipt]:
            if rival := self._rivals.get(sibling.id):
                remedy = f"Keep the true side: mem prove ENTRY --supersedes {sibling.id[:8]} (or {rival[:8]})"
                return Verdict(Reason.CONTRADICTORY, remedy=remedy)
        if self._context_scope and receipt.scope and not overlap(receipt.scope, self._context_scope):
            return Verdict(Reason.OUTSIDE_SCOPE, remedy="Widen --context-scope, or leave it out.")
        try:
            verdict = self.sources[receipt.origin].judge(receipt, entry)
        except BusyError:
            raise
        except MemError as error:
            return unavailable(error.cause, remedy=error.remedy or "Restore it from git, or prove it again.")
        if entry and entry.conflict and verdict.reason is Reason.STALE_ENTRY:
            place = f"{entry.file}:{entry.conflict}"
            return unavailable(f"Its entry has a merge conflict at {place}.", remedy="Resolve the conflict.")
        return verdict

    @cached_property
    def _rivals(self) -> dict[str, str]:
        rivals: dict[str, str] = {}
        for receipt_id, _, contradicts in self._links:
            for other in contradicts:
                if not self._is_retired(receipt_id) and not self._is_retired(other):
                    rivals |= {receipt_id: other, other: receipt_id}
        return rivals

    def _is_retired(self, receipt_id: str) -> bool:
        if receipt_id in self._superseded_by:
            return True
        receipt = self._get(receipt_id)
        entry = self.entry_of(receipt) if receipt else None
        return entry is not None and bool(successors(self._corpus, [entry]))


def standing_without_receipts(view: View, entry: Entry) -> Standing:
    replaced_by = successors(view.corpus, [entry]).get(entry.id)
    return Standing() if replaced_by is None else Standing(withheld=replaced_verdict(view.corpus, entry, replaced_by))


def _with_folders(files: Sequence[str]) -> set[str]:
    return {"/".join(file.split("/")[:depth]) for file in files for depth in range(1, file.count("/") + 2)}


def replaced_verdict(corpus: Corpus, entry: Entry, replaced_by: list[str]) -> Verdict:
    if retirement := retirement_by(corpus, entry, replaced_by):
        return Verdict(Reason.RETIRED, remedy=retirement.remedy)
    if is_retired(entry, replaced_by):
        return Verdict(Reason.RETIRED, remedy=f"mem show {entry.id}")
    remedy = f"mem show {replaced_by[-1]}" if replaced_by else "Its status says what replaced it."
    return Verdict(Reason.SUPERSEDED, remedy=remedy)
