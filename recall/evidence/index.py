"""The index of the records, in the cache.

Records are only ever added and removed, and either shows in their folder's signature. So a question lists the folder
only when that has changed, and looks at no record's file but those that its answer rests on.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from indexer.base.errors import BusyError, MemError
from indexer.base.storage import MIB, Signature, is_settled, signature, signatures_in
from recall.evidence.kinds import Section
from recall.evidence.summary import summary_of
from recall.evidence.table import DamagedTableError, Row, Table, part_of
from recall.project.root import EVIDENCE, Project

_VERSION = 6
# What a caller in a hurry reads at most.
_LITTLE_FILES = 400
_LITTLE_BYTES = 2 * MIB
_Answer = TypeVar("_Answer")


class RecordsNotIndexedError(BusyError):
    """There is more to read than a caller in a hurry can wait for."""


class RecordIndex:
    """Each file is looked at once, so an instance describes one moment."""

    def __init__(self, project: Project, *, hurried: bool = False) -> None:
        self.folder, self._cache, self._hurried = project.path(EVIDENCE), project.cache / "records", hurried
        self._table = Table.open(self._cache, _VERSION)
        self._confirmed: set[str] = set()
        self._is_all_confirmed = False
        self._mending(self._catch_up)

    @property
    def problems(self) -> dict[str, str]:
        """What is wrong with each record that is known to be damaged."""
        problems: dict[str, str] = self._table.notes.get("problems", {})
        return problems

    def rows(self, section: Section, key: str) -> list[Row]:
        """As they were when their records were last read."""
        try:
            return self._table.rows(section, key)
        except DamagedTableError:
            self._rebuild()
            return self._table.rows(section, key)

    def confirmed_rows(self, section: Section, key: str) -> list[Row]:
        rows = self.rows(section, key)
        return rows if self.confirm([record_id for record_id, _ in rows]) else self.rows(section, key)

    def section(self, section: Section) -> dict[str, list[Row]]:
        return self._mending(lambda: dict(self._table.section(section)))

    def is_sound(self, record_id: str) -> bool:
        """Whether a record that the index has named is still there, and undamaged."""
        is_there = self.confirm([record_id]) or bool(self.rows(Section.FILE, record_id))
        return is_there and record_id not in self.problems

    def confirm(self, record_ids: Iterable[str]) -> bool:
        """Whether these files are as they were. If one was changed in place, so may others be: all are looked at."""
        if self._is_all_confirmed:
            return True
        for record_id in record_ids:
            if record_id not in self._confirmed:
                if self._has_changed(record_id):
                    self.confirm_all()
                    return False
                self._confirmed.add(record_id)
        return True

    def confirm_all(self) -> None:
        if not self._is_all_confirmed:
            self._mending(self._compare_all)
            self._is_all_confirmed = True

    def _mending(self, work: Callable[[], _Answer]) -> _Answer:
        try:
            return work()
        except DamagedTableError:
            self._rebuild()
            return work()

    def _rebuild(self) -> None:
        self._table = Table()
        self._catch_up()

    def _catch_up(self) -> None:
        notes, folder = self._table.notes, _signature(self.folder, follow=True)
        # A damaged file may have been mended in place, and one that was read as it was written may have grown.
        changed = {name for name in (*self.problems, *notes.get("unsettled", ())) if self._has_changed(name)}
        if notes and folder == notes["folder"] and not changed:
            return
        settled = folder if folder and is_settled(folder) else None
        try:
            present = self._listed()
        except (FileNotFoundError, NotADirectoryError):
            self._table = Table()
            return
        known = {record_id for record_id, _ in self._table.section(Section.FILE)}
        self._update((known - present) | changed, (present - known) | (changed & present), settled)

    def _compare_all(self) -> None:
        now = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            now = {name.removesuffix(".json"): signed for name, signed in signatures_in(self.folder, ".json").items()}
        known = {record_id: _signed_as(rows) for record_id, rows in self._table.section(Section.FILE)}
        if changed := {name for name in known.keys() | now.keys() if known.get(name, ()) != now.get(name)}:
            self._update(changed & known.keys(), changed & now.keys(), self._table.notes.get("folder"))

    def _update(self, gone: set[str], new: set[str], folder: Signature | None) -> None:
        if self._hurried and not self._is_little(new):
            raise RecordsNotIndexedError("The project's evidence is being indexed.")
        table = self._table
        parts = {part for name in gone for _, (_, parts) in table.rows(Section.FILE, name) for part in parts}
        affected = table.remove(gone, parts)
        table.notes = {
            "folder": folder,
            "problems": {name: problem for name, problem in self.problems.items() if name not in gone},
            "unsettled": [name for name in table.notes.get("unsettled", ()) if name not in gone],
        }
        for record_id in sorted(new):
            affected |= self._add(record_id)
        affected |= self._add_replacements(gone | new)
        for receipt_id in (key for section, key in affected if section == Section.STEP):
            table.put(Section.SUMMARY, receipt_id, summary_of(table.rows(Section.STEP, receipt_id)))
        self._confirmed |= new
        table.save(self._cache, _VERSION)

    def _add(self, record_id: str) -> set[tuple[str, str]]:
        """Returns the sections and keys that gained a row."""
        from recall.evidence.files import read_record, record_text
        from recall.evidence.rows import rows_of, rows_of_damaged
        from recall.evidence.salvage import salvage

        signed = self._signature(record_id)
        is_old = signed is not None and is_settled(signed)
        try:
            rows = list(rows_of(read_record(self.folder, record_id)))
        except MemError as error:
            if not os.path.lexists(self.folder / f"{record_id}.json"):  # Pruned or forgotten since it was listed.
                return set()
            self.problems[record_id], text = error.cause, ""
            with suppress(MemError):
                text = record_text(self.folder, record_id)
            rows = list(rows_of_damaged(record_id, salvage(text)))
        if not is_old:
            signed = None
            self._table.notes["unsettled"].append(record_id)
        parts = {self._table.add(section, key, (record_id, value)) for section, key, value in rows}
        parts.add(part_of(Section.FILE, record_id))
        self._table.add(Section.FILE, record_id, (record_id, (signed, tuple(parts))))
        return {(section, key) for section, key, _ in rows}

    def _add_replacements(self, sought: set[str]) -> set[tuple[str, str]]:
        """Forgetting writes a new record and then deletes the old one, so a listing from before then finds neither."""
        affected, tried = set(), set(sought)
        while not all(self._table.rows(Section.FILE, record_id) for record_id in sought):
            try:
                sought = self._listed() - tried - {record_id for record_id, _ in self._table.section(Section.FILE)}
            except OSError:
                break
            tried |= sought
            for record_id in sorted(sought):
                affected |= self._add(record_id)
        return affected

    def _listed(self) -> set[str]:
        return {name.removesuffix(".json") for name in os.listdir(self.folder) if name.endswith(".json")}

    def _is_little(self, record_ids: set[str]) -> bool:
        sizes = (signed[0] for signed in map(self._signature, record_ids) if signed)
        return len(record_ids) <= _LITTLE_FILES and sum(sizes) <= _LITTLE_BYTES

    def _has_changed(self, record_id: str) -> bool:
        known = _signed_as(self.rows(Section.FILE, record_id))
        return known is None or known != self._signature(record_id)

    def _signature(self, record_id: str) -> Signature | None:
        return _signature(f"{self.folder}/{record_id}.json", follow=False)


def _signed_as(file_rows: list[Row]) -> Signature | None:
    """A record's signature when it was read. None if it was not, or if it might still have been growing."""
    return next((signed for _, (signed, _) in file_rows), None)


def _signature(path: str | Path, *, follow: bool) -> Signature | None:
    try:
        return signature(os.stat(path, follow_symlinks=follow))
    except OSError:
        return None
