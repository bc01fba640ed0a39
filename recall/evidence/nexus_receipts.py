"""BMAD+'s receipts, as a source for the ledger."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from indexer.base.data import Json
from indexer.base.errors import MemError, describe
from indexer.base.storage import derived, read_bytes, read_text
from indexer.base.text import well_formed
from indexer.entries import Entry
from recall.evidence.grades import NEXUS_BOOST, Grade
from recall.evidence.salvage import salvage_ids
from recall.evidence.verdicts import NEXUS, Links, Reason, Receipt, Verdict, unavailable
from recall.project.root import OUTCOMES, Project
from recall.project.shapes import fits
from recall.stores.bmad.files import NOTES, records_in
from recall.stores.bmad.javascript import Section, has_hash, sections
from recall.stores.bmad.nexus import Nexus, OutdatedError

_CACHE_VERSION = 1
_SHAPE = {
    "id": str,
    "memory": {"file": str, "heading": str, "textSha256": str},
    "scope": [str],
    "source": {"runId": str, "taskId": str, "attemptId": str},
    "supersedes": [str],
    "contradicts": [str],
}


class NexusReceipts:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.nexus = Nexus(project)
        self.warnings: list[str] = []
        self.by_attempt: dict[tuple[str, str, str], str] = {}
        self._records: dict[str, Json] = {}
        self._sections: dict[str, dict[str, list[Section]]] = {}
        self.receipts = self._read_store()
        self._by_id = {receipt.id: receipt for receipt in self.receipts}
        self._by_line: dict[tuple[str, int], list[Receipt]] = defaultdict(list)
        for receipt in self.receipts:
            for line in receipt.lines:
                self._by_line[receipt.file, line].append(receipt)

    def get(self, receipt_id: str) -> Receipt | None:
        return self._by_id.get(receipt_id)

    def links(self) -> list[Links]:
        return [Links(r.id, r.supersedes, r.contradicts) for r in self.receipts if r.supersedes or r.contradicts]

    def of(self, entry: Entry) -> list[Receipt]:
        return self._by_line.get((entry.file, entry.line), [])

    def at(self, places: Iterable[str]) -> list[Receipt]:
        wanted = set(places)
        return [receipt for receipt in self.receipts if wanted.intersection(receipt.scope)]

    def record(self, receipt: Receipt) -> Json:
        if receipt.id not in self._records:
            raise MemError(f"Its line in {OUTCOMES} is damaged.")
        return self._records[receipt.id]

    def judge(self, receipt: Receipt, entry: Entry | None) -> Verdict:
        record = self.record(receipt)
        remedy = f"mem prove {entry.id if entry else 'ENTRY'} --supersedes {receipt.id[:8]} -- COMMAND"
        try:
            section = self.section(receipt.file, receipt.heading)
            if section.text_hash() != record["memory"]["textSha256"]:
                return Verdict(Reason.STALE_ENTRY, (receipt.file,), remedy, grade=Grade.CHECKED)
            source = self.nexus.source(record["source"]["runId"], record["source"]["taskId"])
        except OutdatedError as error:
            return unavailable(error.cause, tuple(error.changed), remedy)
        if source != record["source"]:
            return Verdict(Reason.STALE_SOURCE, (), remedy, grade=Grade.CHECKED)
        return Verdict(grade=Grade.CHECKED, boost=NEXUS_BOOST)

    def section(self, file: str, heading: str) -> Section:
        if file not in NOTES:
            raise MemError(f"BMAD+'s receipts cannot name {file}.", f"Use one of: {', '.join(NOTES)}")
        found = self._sections_of(file).get(heading, [])
        if len(found) != 1:
            raise MemError(
                f"The heading {heading!r} must stand exactly once in {file}, but stands {len(found)} times.",
                "Restore the heading, or back the entry anew with: mem prove",
            )
        return found[0]

    def _sections_of(self, file: str) -> dict[str, list[Section]]:
        if file not in self._sections:
            try:
                text = read_bytes(self._project.path(file)).decode()
            except UnicodeDecodeError as error:
                raise MemError(f"{file} is not UTF-8, which BMAD+'s receipts need.", "Save it as UTF-8.") from error
            except OSError as error:
                raise MemError(f"{file} cannot be read: {describe(error)}", "Restore it.") from error
            self._sections[file] = defaultdict(list)
            for section in sections(text):
                self._sections[file][section.heading].append(section)
        return self._sections[file]

    def _read_store(self) -> list[Receipt]:
        try:
            path, cache = self._project.path(OUTCOMES), self._project.cache / "nexus-receipts"
            lines = derived(path, cache, _CACHE_VERSION, lambda: _checked_lines(read_text(path)))
        except MemError as error:
            self.warnings.append(f"{error} BMAD+'s receipts were left out.")
            return []
        receipts: dict[str, Receipt] = {}
        for number, record, is_sound in lines:
            if is_sound:
                self._records[record["id"]] = record
                self.by_attempt[attempt_key(record["source"])] = record["id"]
            else:
                self.warnings.append(
                    f"{OUTCOMES}:{number} is damaged or repeated, and gives no boost. Restore it from git."
                )
            if is_sound or (record["id"] not in receipts and record["memory"]["heading"]):
                receipts[record["id"]] = self._receipt(record)
        return list(receipts.values())

    def _receipt(self, record: Json) -> Receipt:
        memory = record["memory"]
        file, heading = memory["file"], memory["heading"]
        found: list[Section] = []
        with suppress(MemError):  # `judge` reports it.
            by_heading = self._sections_of(file) if file in NOTES else {}
            # Failing that, the section that differs only in its heading.
            found = by_heading.get(heading) or [
                section
                for alike in by_heading.values()
                for section in alike
                if section.text_hash(heading) == memory["textSha256"]
            ]
        lists = tuple(record["supersedes"]), tuple(record["contradicts"]), tuple(record.get("scope", ()))
        lines = tuple(section.line for section in found)
        return Receipt(record["id"], NEXUS, well_formed(file), well_formed(heading), *lists, lines=lines)


def _checked_lines(text: str) -> list[tuple[int, Json, bool]]:
    """Each line's number, its receipt or what can be made out of it, and whether it is sound."""
    lines = []
    attempts = set()
    for number, line, record in records_in(text):
        if record and _is_sound(record) and attempt_key(record["source"]) not in attempts:
            attempts.add(attempt_key(record["source"]))
            lines.append((number, record, True))
            continue
        salvaged: Json = {key: salvage_ids(line, key) for key in ("supersedes", "contradicts")}
        memory = {key: _salvage_text(line, key) for key in ("file", "heading", "textSha256")}
        if any(salvaged.values()):
            memory["heading"] = memory["heading"] or "(unreadable)"
        lines.append(
            (number, salvaged | {"id": _salvage_text(line, "id") or f"line-{number}", "memory": memory}, False)
        )
    return lines


def _is_sound(record: Json) -> bool:
    return (
        fits(record, _SHAPE)
        and (record.get("schemaVersion"), record.get("kind")) == (1, "accepted-outcome")
        and has_hash({key: value for key, value in record.items() if key != "id"}, record["id"])
    )


def attempt_key(source: Json) -> tuple[str, str, str]:
    return source["runId"], source["taskId"], source["attemptId"]


def _salvage_text(line: str, key: str) -> str:
    found = re.search(rf'"{key}":\s*("(?:[^"\\]|\\.)*+")', line)
    try:
        return str(json.loads(found[1])) if found else ""
    except ValueError:
        return ""
