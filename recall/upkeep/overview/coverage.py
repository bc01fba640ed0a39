"""Which parts of the source tree the memory speaks of, and where fixes were made that it knows nothing of."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from indexer.base.errors import MemError
from recall.code.history import FixHistory
from recall.code.symbols.languages import language_of
from recall.code.targets import is_test_file, split_target
from recall.entries.view import View
from recall.evidence.advice import is_cautioned
from recall.evidence.ledger import Ledger, Standing
from recall.evidence.verdicts import Status
from recall.search.about import Subjects
from recall.upkeep.learn.learnt import LearntCommits

ROOT = "."
CLUSTER = 2  # So many fixes in one place are more than chance.
_SOURCE_WEIGHT = 4  # Lessons are mostly about source code, so it gets more room than tests and documents.
_LARGEST = 200_000  # Bytes. A lock file or a picture must not crowd out the code.


class Cover(StrEnum):
    """The most pressing comes first."""

    STALE = "stale"
    PROVED = "proved"
    UNPROVED = "unproved"
    ABSENT = "absent"


@dataclass
class Area:
    """A file or a folder."""

    path: str
    weight: float = 0  # Its share of a picture.
    files: int = 0
    entries: Counter[Cover] = field(default_factory=Counter)  # About it, a part of it, or a folder above it.
    fixes: int = 0  # Past ones that no entry or receipt names.
    parts: "list[Area]" = field(default_factory=list)  # Heaviest first.

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def cover(self) -> Cover:
        return next((cover for cover in Cover if self.entries[cover]), Cover.ABSENT)

    @property
    def has_cluster(self) -> bool:
        return self.fixes >= CLUSTER


class Coverage:
    def __init__(self, view: View, ledger: Ledger, history: FixHistory) -> None:
        self._areas = {ROOT: Area(ROOT)}
        self.warnings = history.warnings
        files = ledger.local.checkout.all_files
        for path in files:
            self._add_file(path, _weight(view.project.root, path))
        self._count_entries(Subjects(view, ledger), ledger, files)
        self._count_fixes(history, LearntCommits(view))
        for area in self._areas.values():
            area.parts.sort(key=lambda part: (-part.weight, part.path))

    def folder(self, path: str) -> Area:
        area = self._areas.get(path.strip("/") or ROOT)
        if area is None or not (area.parts or area.path == ROOT):
            raise MemError(f"The project has no folder {path[:200]!r}.", "Start from the top of the map.")
        return area

    def clusters(self, folder: Area, limit: int) -> list[Area]:
        """The files in `folder` with the most fixes that have no lesson."""
        found = (area for area in self._areas.values() if area.has_cluster and not area.parts)
        inside = [area for area in found if folder.path in _upward(area.path)]
        return sorted(inside, key=lambda area: (-area.fixes, area.path))[:limit]

    def _add_file(self, file: str, weight: float) -> None:
        new_part = None
        for path in _upward(file):
            is_new = path not in self._areas
            area = self._areas.setdefault(path, Area(path))
            area.weight += weight
            area.files += 1
            if new_part:
                area.parts.append(new_part)
            new_part = area if is_new else None

    def _count_entries(self, subjects: Subjects, ledger: Ledger, files: list[str]) -> None:
        found = subjects.all_of_files(files)
        alike: dict[frozenset[str], Counter[Cover]] = defaultdict(Counter)
        for subject, standing in zip(found, ledger.standings([subject.entry for subject in found]), strict=True):
            if cover := _cover(standing):
                alike[frozenset(split_target(target)[0] for target in subject.targets)][cover] += 1
        for places, counts in alike.items():
            reached = {path for place in places for path in (*_upward(place), *self._downward(place))}
            for path in reached & self._areas.keys():
                self._areas[path].entries.update(counts)

    def _count_fixes(self, history: FixHistory, learnt: LearntCommits) -> None:
        for fix in history.fixes:
            if not (fix.is_revert or fix.is_reverted or learnt.names(fix.commit)):
                files = {history.moved(fix, split_target(target)[0]) for target in fix.scope} & self._areas.keys()
                for path in {path for file in files for path in _upward(file)}:
                    self._areas[path].fixes += 1

    def _downward(self, path: str) -> Iterator[str]:
        for part in self._areas[path].parts if path in self._areas else ():
            yield part.path
            yield from self._downward(part.path)


def _upward(path: str) -> Iterator[str]:
    while path and path != ROOT:
        yield path
        path = path.rpartition("/")[0]
    yield ROOT


def _cover(standing: Standing) -> Cover | None:
    """None for an entry that is no advice any more."""
    if is_cautioned(standing) or standing.failing:
        return Cover.STALE
    if standing.eligible:
        return Cover.PROVED
    return Cover.UNPROVED if standing.status is Status.UNVERIFIED else None


def _weight(root: Path, file: str) -> float:
    """The root of its size, so that small files can still be seen."""
    size = 0
    with suppress(OSError):
        size = os.lstat(f"{root}/{file}").st_size
    is_source = language_of(file) and not is_test_file(file)
    return math.sqrt(min(max(size, 100), _LARGEST)) * (_SOURCE_WEIGHT if is_source else 1)
