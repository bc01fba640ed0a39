"""Keeping a dear result for as long as the files that it rests on are unchanged."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from indexer.base.storage import is_settled, signature_at, signatures_in
from recall.code.removed import repository_stamp
from recall.entries.view import View
from recall.evidence.kinds import Section
from recall.evidence.ledger import Ledger
from recall.project.root import EVIDENCE, OUTCOMES
from recall.project.settings import SETTINGS

Value = TypeVar("Value")
Stamp = object | None  # None if a change might go unseen.


class Kept(Generic[Value]):
    def __init__(self) -> None:
        self._latest: tuple[Stamp, Value] | None = None

    def get(self, stamp: Stamp, make: Callable[[], Value]) -> Value:
        if stamp is None or self._latest is None or self._latest[0] != stamp:
            self._latest = stamp, make()
        return self._latest[1]


def entries_stamp(view: View) -> Stamp:
    if not all(is_settled(file.signature) for file in view.files):
        return None
    return [(file.label, file.signature, file.setting) for file in view.files]


def project_stamp(view: View, ledger: Ledger) -> Stamp:
    """Differs once an entry, a record, a setting, the user's trust, the code or the branch has changed."""
    project, entries = view.project, entries_stamp(view)
    if entries is None or os.path.lexists(project.root / OUTCOMES):  # BMAD+'s receipts rest on yet other files.
        return None
    # A receipt can name a file that git ignores.
    paths = {SETTINGS, *ledger.local.checkout.all_files, *ledger.local.index.section(Section.PLACE)}
    files = [str(project.state_file), *(f"{project.root}/{path}" for path in paths)]
    signatures = {file: signed for file in files if (signed := signature_at(file))}
    with suppress(OSError):
        signatures |= signatures_in(project.root / EVIDENCE)
    if not all(map(is_settled, signatures.values())):
        return None
    return entries, signatures, repository_stamp(project.root)
