"""`recall --path`: which entries are about the code that was asked about, and how closely."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from indexer.entries import Entry
from recall.code.targets import is_inside, split_target
from recall.code.typed import absence
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.project.root import is_under
from recall.search.about import Breadth, Subject, Subjects

BOOSTS = {Breadth.SYMBOL: 0.5, Breadth.FILE: 0.3, Breadth.FOLDER: 0.1, Breadth.GLOB: 0.1}


class Near(NamedTuple):
    entry: Entry
    targets: list[str]
    breadth: Breadth
    is_about: bool  # If not, it is about another symbol in the same file.
    boost: float


class Nearness:
    def __init__(self, view: View, ledger: Ledger, targets: Sequence[str]) -> None:
        checkout, subjects = ledger.local.checkout, Subjects(view, ledger)
        asked = [subjects.places.today(target) or target for target in targets]
        self.absences = [str(fault) for target in asked if (fault := absence(checkout, target))]
        paths = {split_target(target)[0] for target in asked}
        if folders := [path for path in paths if os.path.isdir(view.project.root / path)]:
            paths |= {file for file in checkout.all_files if any(is_under(file, folder) for folder in folders)}
        found = sorted((_near(subject, asked) for subject in subjects.all_of_files(paths)), key=lambda n: n.breadth)
        self.closest_first = {(near.entry.file, near.entry.line): near for near in found}

    def of(self, entry: Entry) -> Near | None:
        return self.closest_first.get((entry.file, entry.line))


def _near(subject: Subject, asked: list[str]) -> Near:
    symbols = [target for target in subject.targets if "::" in target and any(_meets(target, one) for one in asked)]
    if symbols:
        is_named = any(_meets(target, one) for target in symbols for one in asked if "::" in one)
        return Near(subject.entry, symbols, Breadth.SYMBOL, True, BOOSTS[Breadth.SYMBOL if is_named else Breadth.FILE])
    wider = [target for target in subject.targets if "::" not in target]
    breadth = max(subject.breadth, Breadth.FILE)
    return Near(subject.entry, wider or list(subject.targets), breadth, bool(wider), BOOSTS[breadth])


def _meets(target: str, asked: str) -> bool:
    return is_inside(target, asked) or is_inside(asked, target)
