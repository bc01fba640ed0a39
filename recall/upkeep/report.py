"""The health report as one HTML page, with no script and nothing to fetch."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from indexer.base.text import clip
from recall.entries.lines import status_word
from recall.project.times import today
from recall.project.wording import counted
from recall.upkeep.health import FindingKind, Health, Judged
from scanner.cards import Card

_MAX_ROWS = 500
_TONES = {"verified": "good", "active": "good", "unverified": "plain", "archived": "plain", "superseded": "plain"}
_STYLE = """
:root { color-scheme: light dark; --good: #23865f; --bad: #c4482f; --plain: #7a8594; --line: #8883; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; } h2 { margin-top: 2.2rem; border-bottom: 1px solid var(--line); }
table { border-collapse: collapse; width: 100%; margin: .4rem 0 1rem; table-layout: fixed; }
td, th { text-align: left; vertical-align: top; padding: .3rem .6rem .3rem 0; overflow-wrap: anywhere; }
tr { border-top: 1px solid var(--line); } th, small { color: var(--plain); font-weight: 500; }
summary { cursor: pointer; font-weight: 600; padding: .2rem 0; }
.bars { display: grid; grid-template-columns: minmax(6rem, 15rem) 1fr 4rem; gap: .3rem .8rem; margin: 1rem 0; }
.bars i { display: block; height: 1.3em; min-width: 2px; border-radius: 3px; background: var(--bad); }
.bars .good { background: var(--good); } .bars .plain { background: var(--plain); }
"""


def render_report(name: str, health: Health, judged: Judged, cards: Sequence[Card]) -> str:
    counts = health.counts
    summary = f"{counted(counts['entries'], 'entry', 'entries')} · {counted(counts['receipts'], 'receipt')} · {today()}"
    findings = _grouped((f.kind, (f.message, f.remedy)) for f in health.findings)
    entries = _grouped(
        (status_word(standing.status), (clip(entry.title, 200), entry.id, f"{entry.file}:{entry.line}"))
        for entry, standing in judged
    )
    sections = [
        f"<h1>Memory of {escape(name)}</h1><small>{summary}</small>",
        "<h2>Needs attention</h2>",
        *(
            _details(kind, ("What", "What to do"), rows, kind == FindingKind.DAMAGE or len(rows) < 6)
            for kind, rows in findings.items()
        ),
        "" if findings else "<p>Nothing.</p>",
        "<h2>Entries by evidence status</h2>",
        _bars({status: len(rows) for status, rows in entries.items()}),
        *(_details(status, ("Entry", "Id", "Where"), rows) for status, rows in entries.items()),
        "<h2>Portfolio</h2>",
        *(_portfolio(cards) if cards else ["<p>No projects yet. Find them with <code>mem scan</code>.</p>"]),
    ]
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>Memory of {escape(name)}</title>\n<style>{_STYLE}</style>\n" + "\n".join(sections) + "\n</html>\n"
    )


def _portfolio(cards: Sequence[Card]) -> list[str]:
    stacks = Counter(
        name for card in cards for name in {*card.languages, *card.frameworks} or {card.stack or "Unknown"}
    )
    by_status = _grouped(
        ("gone" if card.gone else card.status, (card.name, ", ".join([*card.languages, *card.frameworks]), card.path))
        for card in cards
    )
    return [
        "<h3>By stack</h3>",
        _bars(dict(stacks.most_common(20)), "plain"),
        "<h3>By status</h3>",
        _bars({status: len(rows) for status, rows in by_status.items()}),
        *(_details(status, ("Project", "Stack", "Where"), rows) for status, rows in by_status.items()),
    ]


def _grouped(pairs: Iterable[tuple[str, Sequence[str]]]) -> dict[str, list[Sequence[str]]]:
    groups = defaultdict(list)
    for key, row in pairs:
        groups[key].append(row)
    return groups


def _bars(counts: Mapping[str, int], tone: str = "") -> str:
    largest = max(counts.values(), default=1)
    cells = (
        f'<span>{escape(label)}</span><span><i class="{tone or _TONES.get(label, "")}" '
        f'style="width:{100 * count / largest:.1f}%"></i></span><span>{count:,}</span>'
        for label, count in sorted(counts.items(), key=lambda item: -item[1])
    )
    return f'<div class="bars">{"".join(cells)}</div>'


def _details(label: str, columns: Sequence[str], rows: Sequence[Sequence[str]], is_open: bool = False) -> str:
    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>\n" for row in rows[:_MAX_ROWS])
    more = f"<small>and {len(rows) - _MAX_ROWS:,} more</small>" if len(rows) > _MAX_ROWS else ""
    summary = f"<summary>{escape(label)} ({len(rows):,})</summary>"
    return f"<details{' open' * is_open}>{summary}<table><tr>{head}</tr>\n{body}</table>{more}</details>"
