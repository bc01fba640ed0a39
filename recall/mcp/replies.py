"""What a tool says: bounded, honest about what was cut, and with stored text kept inert."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from indexer.analysis import analyse
from indexer.base.text import clip, inert, one_line, well_formed
from indexer.passages import densest_start, matching_spans
from indexer.secrets import mask
from recall.entries.lines import flattened
from recall.evidence.advice import UNDONE
from recall.evidence.verdicts import Reason
from recall.memory.values import Brief, Outcome
from recall.project.wording import counted, list_some
from recall.search.results import Withheld

MAX_REPLY = 16_000
MAX_BODY = 12_000  # The rest is for a heading and the warnings.
_LONGEST_LINE = 1200
_EXCERPT = 600
_WARNINGS = 5
_LONGEST_WARNING = 400


class Answer(NamedTuple):
    lines: Sequence[str]
    warnings: Sequence[str] = ()


def render(lines: Sequence[str], warnings: Iterable[str] = ()) -> str:
    """Warnings come first, so that nothing of ours follows a stored text and could be taken for part of it."""
    distinct = list(dict.fromkeys(warnings))
    notices = [f"warning: {line(warning, _LONGEST_WARNING)}" for warning in distinct[:_WARNINGS]]
    if len(distinct) > _WARNINGS:
        notices.append(f"warning: {counted(len(distinct) - _WARNINGS, 'more warning')} left out.")
    text = inert(well_formed("\n".join([*notices, *lines])))
    if len(text) <= MAX_REPLY:
        return text
    return f"{text[: MAX_REPLY - 100]}…\nCut here, at the limit of {MAX_REPLY:,} characters."


def line(text: str, limit: int = _LONGEST_LINE) -> str:
    """On one line, so that no part of it can pass for another item or for a label of ours."""
    return clip(inert(mask(one_line(well_formed(text)))), limit)


def quoted(text: str) -> str:
    return "\n".join(f"> {part}" for part in text.splitlines())


def fitting(items: Iterable[str], room: int = MAX_BODY) -> list[str]:
    """The first items, as many as fit."""
    taken = []
    for item in items:
        room -= len(item) + 1
        if room < 0:
            break
        taken.append(item)
    return taken


def listed(items: Sequence[str], offset: int) -> list[str]:
    shown = fitting(items[offset:])
    end = offset + len(shown)
    return [*shown, f"Left out: {len(items) - end:,} more. Continue with offset={end}."] if end < len(items) else shown


def page(text: str, offset: int, shown: Callable[[str], str] = str) -> list[str]:
    """As much of a long text as fits, after a line that says where to go on."""
    size = MAX_BODY
    while len(body := inert(shown(text[offset : offset + size]))) > MAX_BODY:
        size = size * 3 // 4
    end = min(offset + size, len(text))
    if not offset and end == len(text):
        return [body]
    more = f" Continue with offset={end}." if end < len(text) else ""
    return [f"Characters {min(offset, end):,} to {end:,} of {len(text):,}.{more}", body]


def briefed(brief: Brief, budget: int) -> Answer:
    """`budget` is what the agent asked for."""
    lowered = [f"The budget was lowered to the limit of {MAX_BODY:,} characters."] if budget > MAX_BODY else []
    return Answer([brief.text or "Nothing has been recorded yet."], brief.warnings + lowered)


def explained(verdict: Withheld | Outcome) -> str:
    """The end of a line about something that is withheld: why, and what mends it."""
    parts = [f"its guard fails: {UNDONE}"] if verdict.status is Reason.REFUTED else []
    if verdict.detail:
        parts.append(verdict.detail)
    elif verdict.changed:
        parts.append(f"changed: {list_some(verdict.changed)}")
    if verdict.remedy:
        parts.append(f"next: {verdict.remedy}")
    return "".join(f" | {part}" for part in parts)


def excerpt(title: str, text: str, query: str, tool: str = "show") -> str:
    """The whole of a short entry, or else the stretch with most of the query's words."""
    whole = flattened(title, text)
    if len(whole) <= _EXCERPT:
        return whole
    body = one_line(text.removeprefix(f"{title}\n"))
    at = densest_start(body, matching_spans(body, frozenset(analyse(query).split())), _EXCERPT)
    return f"{clip(title, 280)}: {'…' if at else ''}{clip(body[at:], _EXCERPT)} (cut; `{tool}` gives all)"
