"""Receipts of attempts that `mem` ran itself."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.evidence.index import RecordIndex
from recall.evidence.kinds import Kind, Section
from recall.evidence.summary import ENTRY
from recall.evidence.verdicts import Links, Reason, Receipt, Verdict, unavailable
from recall.project.root import Project

if TYPE_CHECKING:
    from recall.code.checkout import Checkout
    from recall.evidence.history import History
    from recall.evidence.records import Records
    from recall.evidence.wording import Wordings

LOCAL = "local"


class LocalReceipts:
    def __init__(self, project: Project, *, hurried: bool = False) -> None:
        self._project = project
        self.index = RecordIndex(project, hurried=hurried)
        self._known: dict[str, Receipt | None] = {}
        self._hurried = hurried
        self._histories: dict[str, History] = {}

    @property
    def warnings(self) -> list[str]:
        """Judging a receipt can add to them."""
        problems = sorted(self.index.problems.values())
        return [f"{problem} It gives no boost. Restore it from git, or delete it." for problem in problems]

    @cached_property
    def receipts(self) -> list[Receipt]:
        return self._with_ids(self.ids())

    @cached_property
    def records(self) -> "Records":
        from recall.evidence.records import Records

        return Records(self._project)

    @cached_property
    def checkout(self) -> "Checkout":
        from recall.code.checkout import Checkout

        return Checkout(self._project)

    @cached_property
    def _wordings(self) -> "Wordings":
        from recall.evidence.wording import Wordings

        return Wordings(self._project, hurried=self._hurried)

    def ids(self) -> list[str]:
        return list(self.index.section(Section.RECEIPT))

    def get(self, receipt_id: str) -> Receipt | None:
        if receipt_id not in self._known:
            self._known[receipt_id] = self._receipt(receipt_id)
        return self._known[receipt_id]

    def links(self) -> list[Links]:
        return [Links(receipt_id, *links) for receipt_id, links in sorted(self.index.rows(Section.LINK, ""))]

    def naming(self, key: str) -> list[Receipt]:
        """Those for the entry with this id or body hash."""
        return self._with_ids({receipt_id for _, receipt_id in self.index.rows(Section.ENTRY, key)})

    def at(self, places: Iterable[str]) -> list[Receipt]:
        return self._with_ids({found for place in places for _, found in self.index.rows(Section.PLACE, place)})

    def record(self, receipt: Receipt) -> Json:
        return self.records.read(receipt.id, Kind.RECEIPT)

    def history(self, receipt: Receipt) -> "History":
        from recall.evidence.history import History

        if receipt.id not in self._histories:
            self._histories[receipt.id] = History(self.index, self.checkout, receipt.id, self._wordings)
        return self._histories[receipt.id]

    def checks(self) -> list[Json]:
        """The stored check of every proof and renewal that is sound."""
        self.index.confirm_all()
        checks = []
        for receipt in self.receipts:
            with suppress(MemError):  # `mem outcomes` names damaged records.
                checks += [step.attempt["check"] for step in self.history(receipt).steps if step.text_hash]
        return checks

    def judge(self, receipt: Receipt, entry: Entry | None) -> Verdict:
        history = self.history(receipt)
        if entry is None:
            remedy = f"Restore the entry, or drop its receipts with: mem forget {receipt.entry_ids[0]}"
            return unavailable(f"Its entry is no longer in {receipt.file}.", remedy=remedy)
        basis = history.basis(entry)
        changed = tuple(basis.drift.changed)
        recheck, reaffirm = f"mem recheck {receipt.id[:8]}", f"mem recheck --reaffirm {receipt.id[:8]}"
        if refutation := history.refutation:
            failed = tuple(refutation.attempt.get("failed") or refutation.attempt["guards"])
            return Verdict(Reason.REFUTED, changed, recheck, grade=basis.grade, failed=failed)
        if not history.vouches_for(basis, entry):
            return Verdict(Reason.STALE_ENTRY, (entry.file,), reaffirm, grade=basis.grade)
        if changed:
            can_renew = bool(basis.attempt["guards"])
            return Verdict(Reason.STALE_SOURCE, changed, recheck if can_renew else reaffirm, grade=basis.grade)
        return Verdict(grade=basis.grade, boost=basis.grade.boost)

    def _with_ids(self, receipt_ids: Iterable[str]) -> list[Receipt]:
        return [receipt for receipt_id in sorted(receipt_ids) if (receipt := self.get(receipt_id))]

    def _receipt(self, receipt_id: str) -> Receipt | None:
        if not (rows := self.index.confirmed_rows(Section.RECEIPT, receipt_id)):
            return None
        file, heading, supersedes, contradicts, scope, guards, *first = rows[0][1]
        # The entry may have been reworded, and reaffirmed, since the receipt.
        later = sorted({step[ENTRY] for _, step in self.index.rows(Section.SUMMARY, receipt_id) if any(step[ENTRY])})
        ids, bodies = zip(*dict.fromkeys([tuple(first), *later]), strict=True)
        return Receipt(receipt_id, LOCAL, file, heading, supersedes, contradicts, scope, ids, bodies, guards=guards)
