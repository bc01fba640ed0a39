"""Where were we? The state of the work, within a budget."""

import posixpath
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from indexer.base.errors import MemError
from indexer.base.storage import MIB, derived, read_text
from indexer.base.text import clip, one_line
from indexer.entries import Entry
from indexer.scoring import Query
from indexer.secrets import mask
from recall.brain.entries import GLOBAL, global_view
from recall.brain.identity import read_preferences
from recall.brain.notes import Notes
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.layout import last_written
from recall.entries.lines import flattened, without_labels
from recall.entries.view import View
from recall.evidence.advice import caution_of, is_cautioned
from recall.evidence.ledger import Ledger, Standing, standing_without_receipts
from recall.project.budget import DEFAULT_BUDGET, Briefing, Part, fit
from recall.project.git import Question
from recall.project.root import MEMORY
from recall.project.wording import counted
from recall.project.worktree import ChangedFiles
from recall.upkeep.open_handoffs import Handoff, open_handoffs
from recall.upkeep.staleness import count_stale

_NO_SUBJECT = frozenset({"src", "lib", "app", "test", "tests", "docs", "index", "main", "__init__"})
_LABELLED = ("relevant", "withheld", "entries", "global")
_COMMITS = 5
_FILES_SEARCHED = 40
_RELEVANT = 20
_LATEST_A_FILE = 2
_LATEST_GLOBAL = 3
_SHORTEST_LINE = 40
_NO_ADVICE = ("event", "session", "context", "upkeep")


def brief(view: View, budget: int, notes: Notes, *, with_preferences: bool = True) -> tuple[Briefing, list[str]]:
    """The briefing, and warnings."""
    project = view.project
    log = Question(project.root, "log", f"-n{_COMMITS}", "--format=%h %as %s", "--", ".")
    changes = ChangedFiles(project)
    ledger = Ledger(view)  # While git works.
    warnings = view.warnings + ledger.warnings
    changed = changes.paths()
    commits = (log.text() or "").splitlines()
    relevant = _judged(ledger, _bearing_on(view, ledger, changed))
    # The usual brief stays short. All that a larger budget adds goes to more entries.
    more = max(budget - DEFAULT_BUDGET, 0) // _SHORTEST_LINE
    listed = dict.fromkeys([*_latest(view), *_newest(view, more)])
    latest = _judged(ledger, [entry for entry in listed if entry not in dict(relevant)])
    shown = [pair for pair in sorted(relevant, key=lambda pair: not pair[1].eligible) if not pair[1].withheld]
    withheld = [pair for pair in relevant + latest if is_cautioned(pair[1])]
    latest = [pair for pair in latest if not pair[1].withheld]
    unlisted = 0 if more >= view.corpus.size else view.corpus.size - len(shown) - len(withheld) - len(latest)
    handoffs = open_handoffs(view)
    stale = count_stale(view, ledger, commits[0] if commits else "", changed)
    preferences, identity_warnings = read_preferences(project) if with_preferences else ([], [])
    parts = [
        Part("preferences", "Preferences", preferences),
        Part("context", "Context", _context(view)),
        Part("handoffs", "Open handoffs", [_handoff_line(handoff) for handoff in handoffs]),
        Part("questions", "Open questions", _by_topic({h.topic: h.questions for h in handoffs})),
        Part("steps", "Next steps", _by_topic({h.topic: h.next_steps for h in handoffs})),
        Part("evidence", "Evidence", [_stale_line(stale)] if stale else [], rank=0),
        Part("commits", "Recent commits", [mask(commit) for commit in commits], rank=2),
        Part(
            "relevant",
            f"On the {counted(len(changed), 'changed file')}",
            [_entry_line(e, s) for e, s in shown],
            rank=0,
        ),
        Part("withheld", "Changed since their proof", [_warning_line(e, s) for e, s in withheld], rank=0),
        Part("entries", "Latest entries", [_entry_line(e, s) for e, s in latest], unlisted, rank=3),
        Part("global", "From your global memory", _global_lines(view, more) if with_preferences else [], rank=3),
        notes.briefing_part(),
    ]
    parts = [part if part.name in _LABELLED else _unlabelled(part) for part in parts]
    return fit(parts, budget), warnings + identity_warnings


def _entry_line(entry: Entry, standing: Standing) -> str:
    """The label comes first, where no text of the entry's own can stand."""
    return f"[{standing.label}] {entry.id} {flattened(entry.title, entry.text)}"


def _warning_line(entry: Entry, standing: Standing) -> str:
    """A long line loses its end, so the text is cut short to leave room for the warning."""
    return f"{clip(_entry_line(entry, standing), 220)} | {caution_of(standing)}"


def _handoff_line(handoff: Handoff) -> str:
    return f"{handoff.topic} ({handoff.date})" + (f": {handoff.summary}" if handoff.summary else "")


def _by_topic(items: dict[str, list[str]]) -> list[str]:
    """Topics take turns, so that a long list pushes no other out."""
    if len(items) == 1:
        return next(iter(items.values()))
    named = [[f"{topic}: {item}" for item in listed] for topic, listed in items.items()]
    return [item for turn in zip_longest(*named) for item in turn if item]


def _stale_line(count: int) -> str:
    return f"{counted(count, 'proved entry is', 'proved entries are')} stale or failing. Run: mem recheck"


def _global_lines(view: View, more: int) -> list[str]:
    brain = global_view(view)
    if brain is None:
        return []
    judged = [(entry, standing_without_receipts(brain, entry)) for entry in _newest(brain, _LATEST_GLOBAL + more)]
    return [
        f"[{standing.label}; {GLOBAL}] {entry.id} {flattened(entry.title, entry.text)}"
        for entry, standing in judged
        if not standing.withheld
    ]


def _newest(view: View, limit: int) -> list[Entry]:
    """Of any file."""
    entries = [entry for file in (view.files if limit else ()) for entry in view.corpus.last_in(file.label, limit)]
    advice = [entry for entry in entries if entry.type not in _NO_ADVICE]
    return sorted(advice, key=lambda entry: (entry.date, entry.line), reverse=True)[:limit]


def _unlabelled(part: Part) -> Part:
    """Its items are stored text from their first character on, so one could pass for an entry's line."""
    return part._replace(items=[without_labels(one_line(item), after="^") for item in part.items])


def _bearing_on(view: View, ledger: Ledger, changed: Sequence[str]) -> list[Entry]:
    """Entries with a receipt about these files, then those that name them or their subject."""
    if not changed:
        return []
    proved = [entry for receipt in ledger.receipts_about(changed)[:_RELEVANT] if (entry := ledger.entry_of(receipt))]
    names = [posixpath.basename(path) for path in changed[:_FILES_SEARCHED]]
    # A file's subject shows in its name and in its folder's.
    parts = [part for path in changed[:_FILES_SEARCHED] for part in posixpath.splitext(path)[0].split("/")[-2:]]
    query = Query(" ".join(sorted({part.removeprefix("test_") for part in parts} - _NO_SUBJECT)), [view.corpus])
    found = [scored.entry for scored in query.search(view.corpus, 2 * _RELEVANT)]
    by_name = Query(" ".join(names), [view.corpus]).search(view.corpus, _RELEVANT)
    naming = [scored.entry for scored in by_name if any(name in scored.entry.text for name in names)]
    entries = dict.fromkeys([*proved, *naming, *found[:_RELEVANT]])
    return [entry for entry in entries if entry.type not in _NO_ADVICE]


def _latest(view: View) -> list[Entry]:
    entries = [e for name in FILE_BY_TYPE.values() for e in last_written(view, f"{MEMORY}/{name}", _LATEST_A_FILE)]
    return sorted(entries, key=lambda entry: (entry.date, entry.line), reverse=True)


def _judged(ledger: Ledger, entries: list[Entry]) -> list[tuple[Entry, Standing]]:
    return list(zip(entries, ledger.standings(entries), strict=True))


def _context(view: View) -> list[str]:
    """Its paragraphs and bullets, each under the name of its section."""
    file = next((file for file in view.files if file.label == f"{MEMORY}/context.md"), None)
    text = re.sub(r"(?s)\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)", "", _read(view, Path(file.path)) if file else "")
    items, section = [], ""
    for block in re.split(r"\n\n|\n(?=[-*+] |#)|(?<=\n)(?=#)", re.sub(r"(?m)^(#.*)$", r"\1\n", text)):
        if (block := block.strip()).startswith("#"):
            section = f"{block.lstrip('# ')}: " if block.startswith("##") else ""
        elif block:
            items.append(section + re.sub(r"^[-*+] ", "", block))
            section = ""
    return items


def _read(view: View, path: Path) -> str:
    """Cached, so that a hook need not load the decoder."""
    try:
        return derived(path, view.project.cache / "context", 1, lambda: mask(read_text(path, MIB)))
    except MemError:  # The view warns of a file that cannot be read.
        return ""
