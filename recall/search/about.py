"""What entries are about. The index knows what each one names, and today's checkout says where that is."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from indexer.base.errors import BusyError, MemError
from indexer.base.text import well_formed
from indexer.entries import Entry
from indexer.mentions import GLOB, PATH, SYMBOL, Mentions, last_word, mentions
from recall.code.globs import matches
from recall.code.places import Places
from recall.code.targets import OWN, folders_above, split_target
from recall.entries.supersession import UPKEEP
from recall.entries.view import View
from recall.evidence.kinds import Section
from recall.evidence.ledger import Ledger
from recall.evidence.local import LOCAL
from recall.evidence.verdicts import Receipt
from recall.search.about_watch import Watched

_SESSION = "session"  # A handoff lists the files that were in hand, and says nothing of their code.
_GLOB_SIGN = r"[*?\[\]{}]"


class Breadth(IntEnum):
    SYMBOL = 0
    FILE = 1
    FOLDER = 2
    GLOB = 3


class Subject(NamedTuple):
    entry: Entry
    targets: tuple[str, ...]  # Each is `FILE::Symbol`, a file, a folder or a file that a glob fits, as it is today.
    breadth: Breadth  # That of its narrowest target.


class Subjects:
    """An instance describes one moment. In a hurry, a method may raise `BusyError`, which `mem index` ends."""

    def __init__(self, view: View, ledger: Ledger, *, hurried: bool = False) -> None:
        self._corpus, self._ledger = view.corpus, ledger
        self._checkout = ledger.local.checkout
        self.places = Places(self._checkout, hurried=hurried or view.hurried)

    def all_of_files(self, paths: Iterable[str], matters: Callable[[Receipt], bool] | None = None) -> list[Subject]:
        """The entries about these files or a symbol in them, narrowest first, whatever their standing.

        A file may be one that was deleted or has moved.
        `matters` saves time: no entry is looked up on account of a receipt that it rejects.
        """
        files = set(paths)
        folders = {".", *folders_above(files)}
        globs = [key.removeprefix(GLOB) for key in self._corpus.values("mention", GLOB)]
        fitting = {glob: fit for glob in globs if (fit := sorted(f for f in files if matches(glob, f)))}
        candidates = [(entry, mentions(entry)) for entry in self._candidates(files, fitting, matters)]
        self.places.look_up(last_word(symbol) for _, named in candidates for symbol in named.symbols)
        self._ledger.look_up_successors([entry for entry, _ in candidates])
        subjects = []
        for entry, named in candidates:
            breadths: dict[str, Breadth] = {}
            for target in self._targets(entry, named):
                path, symbol = split_target(target)
                if path in files:
                    breadths[target] = Breadth.SYMBOL if symbol else Breadth.FILE
                elif path in folders:
                    breadths[target] = Breadth.FOLDER
            for file in (file for glob in named.globs for file in fitting.get(glob, ())):
                breadths.setdefault(file, Breadth.GLOB)
            if targets := tuple(sorted(breadths, key=breadths.__getitem__)):
                subjects.append(Subject(entry, targets, breadths[targets[0]]))
        subjects.sort(key=lambda subject: (subject.entry.date, subject.entry.line), reverse=True)
        return sorted(subjects, key=lambda subject: (subject.breadth, not self._ledger.receipts_of(subject.entry)))

    def of_entry(self, entry: Entry) -> list[str]:
        """Its targets as they are today, and then its globs."""
        named = mentions(entry)
        self.places.look_up(map(last_word, named.symbols))
        return self._targets(entry, named) + named.globs

    def watched(self) -> Watched:
        """It holds until the entries or the receipts change."""
        keys = self._corpus.values("mention")
        paths = {key.removeprefix(PATH) for key in keys if key.startswith(PATH)}
        words = {key.removeprefix(SYMBOL) for key in keys if key.startswith(SYMBOL)}
        paths |= self._ledger.local.index.section(Section.PLACE).keys()
        for path, symbol in (split_target(t) for r in self._ledger.receipts.values() for t in r.scope + r.guards):
            paths.add(path)
            words |= {last_word(symbol.removesuffix(OWN))} - {""}
        self.places.look_up(words)
        past = self.places.past
        paths |= {split_target(place)[0] for word in words for place in self.places.definitions(word)}
        paths |= {path for word in words for path in past.losers_of(word)}
        names = set(map(posixpath.basename, paths))
        names |= {posixpath.basename(past.follow(old)) for old in past.moves if not names.isdisjoint(old.split("/"))}
        globs = (re.split(_GLOB_SIGN, key.removeprefix(GLOB)) for key in keys if key.startswith(GLOB))
        ends = tuple((parts[0] if "/" in parts[0] else "", parts[-1].lstrip("/")) for parts in globs)
        return frozenset(names), "\0".join(["", *self._checkout.all_files, ""]), frozenset(words), ends

    def _candidates(
        self, files: set[str], globs: Iterable[str], matters: Callable[[Receipt], bool] | None
    ) -> list[Entry]:
        """Those that name one of the files or of their symbols, by a name that it has or once had."""
        past, outlines = self.places.past, self._checkout.outlines
        self._checkout.look_at(files)
        paths = files | {old for file in files for old in past.former_paths(file)}
        parsed = (file for file in files if not outlines.is_too_large_to_name(file))
        words = {last_word(symbol) for file in parsed for symbol in outlines.of(file) if symbol}
        losers = {path for word in words for path in past.losers_of(word)}  # A symbol may have come from there.
        losers |= {old for path in losers for old in past.former_paths(path)}
        words |= {word for path in paths for word in past.words_lost_by(path)}
        keys = {PATH + posixpath.basename(path) for path in {".", *paths, *folders_above(paths)}}
        keys |= {SYMBOL + word for word in words} | {GLOB + glob for glob in globs}
        proved = self._ledger.entries_of(list(filter(matters, self._ledger.receipts_at([".", *paths, *losers]))))
        named = self._corpus.find("mention", [*map(well_formed, keys)])  # A file's name need not be UTF-8.
        named = [entry for entry in named if entry.type != _SESSION]
        found = {(entry.file, entry.line): entry for entry in named + proved}
        return [entry for entry in found.values() if not entry.is_event and entry.type != UPKEEP]

    def _targets(self, entry: Entry, named: Mentions) -> list[str]:
        receipts = [r for r in self._ledger.receipts_of(entry) if not self._ledger.is_superseded(r)]
        proved = (self.places.today(target) for receipt in receipts for target in self._recorded(receipt, entry))
        return self.places.targets(named, list(filter(None, proved)))

    def _recorded(self, receipt: Receipt, entry: Entry) -> Sequence[str]:
        """The scope and the guards, with the moves that the receipt's own hashes show."""
        if receipt.origin != LOCAL:
            return receipt.scope + receipt.guards
        try:
            basis = self._ledger.local.history(receipt).basis(entry)
            return [basis.drift.moved.get(t, t) for t in basis.attempt["scope"] + basis.attempt["guards"]]
        except BusyError:
            raise
        except MemError:  # Its verdict says that it is damaged.
            return receipt.scope + receipt.guards
