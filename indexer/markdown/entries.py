"""Turn a stretch of lines into a `Cut`: its title, text, date, status and type."""

import re
from itertools import zip_longest
from typing import NamedTuple

from . import signals
from .blocks import BLANK, CODE, COMMENT, H6, ITEM, ROW, TEXT, UNDERLINE, heading_text, without_bullet
from .dates import find_date, leading_date
from .fields import DATE_LABELS, STATUS_LABELS, field, fields, plain
from .outline import Block, Page, Section, cells

_TITLE_LENGTH = 120
_TYPE_TAG = re.compile(r"\(([a-z]{3,15})\) ")
_STAMP = re.compile(r"\[[^\]]{6,40}+\](?!\()[ :—–-]*+|\d{4}-\d\d-\d\d(?:[ T][\d:]{5,8}Z?)?[ :—–-]++")
_BOLD_LEAD = re.compile(r"[^\w*]{0,4}\*\*(.{1,200}?)\*\*")
_LINK_LEAD = re.compile(r"\[([^\]]++)\]\(")
_STATUS_TAG = re.compile(
    r"(?i)[\[(](active|accepted|proposed|draft|pending|candidate|validated|confirmed|implemented|completed"
    r"|resolved|rejected|deprecated|obsolete|superseded(?: by [^\])]{1,60})?)[\])]"
    r"|\d{4}-\d\d \[([^\]]{1,30})\]$"
)
_LABELS = DATE_LABELS | STATUS_LABELS
# Most texts hold no label, and a search for these is much cheaper than parsing their lines.
_SHORTEST_LABELS = [label for label in _LABELS if not any(other in label for other in _LABELS - {label})]


class Cut(NamedTuple):
    """One entry of a file."""

    line: int  # From 1.
    end_line: int
    title: str
    text: str  # What is shown, searched and hashed.
    body: str  # The text without the title line.
    context: str  # The enclosing group headings, joined by " > ".
    date: str | None  # YYYY-MM-DD or YYYY-MM.
    status: str | None
    type: str | None
    marker: str | None
    keywords: str = ""  # Searched, but neither shown nor hashed.


class Place(NamedTuple):
    """What an entry inherits from the headings and the frontmatter above it."""

    context: str = ""
    date: str | None = None

    def under(self, title: str) -> "Place":
        title = title[:300]
        return Place(f"{self.context} > {title}" if self.context else title, find_date(title) or self.date)


def section_entry(section: Section, place: Place, stop: int | None = None) -> Cut:
    """A heading and everything under it, or up to `stop`."""
    page, title, start = section.page, section.title, section.start
    stop = page.trimmed(start, stop or section.stop)
    body, marker = page.text(start + 1, stop)
    date, status = date_and_status(page, start + 1, stop, body)
    if not status and ("[" in title or "(" in title) and (tag := _STATUS_TAG.search(title)):
        status = tag[1] or tag[2]
    text, date = f"{title}\n{body}".strip(), find_date(title) or date or place.date
    kind = "decision" if signals.names_an_adr(title) else _type_tag(title)
    first, last = page.numbers[start], page.numbers[stop - 1]
    return Cut(first, last, title, text, body, place.context, date, status, kind, marker)


def run_entry(first: Section, stop: int, lead: str, place: Place) -> Cut:
    """A run of sections such as Decision and Rationale, titled by its first line of text, `lead`."""
    entry, labelled = section_entry(first, place, stop), field(lead)
    return entry._replace(
        title=short_title(labelled[1] if labelled and labelled[1] else lead) or first.title,
        text=entry.body,
        body=entry.body.partition("\n")[2].strip(),
        date=leading_date(lead) or entry.date,
        type="decision" if signals.is_decision(first.title) else None,
    )


def block_entry(page: Page, block: Block, place: Place) -> Cut:
    """A list item with its children, a row, or some paragraphs."""
    first, last = page.numbers[block.start], page.numbers[block.stop - 1]
    if block.kind == ROW:
        return _row_entry(first, cells(block.lead), block.header or [], place)
    body, marker = page.text(block.start + 1, block.stop)
    date, status = date_and_status(page, block.start + 1, block.stop, body)
    text, date = f"{block.lead}\n{body}".strip(), leading_date(block.lead) or date or place.date
    title = short_title(text.partition("\n")[0])
    return Cut(first, last, title, text, body, place.context, date, status, _type_tag(block.lead), marker)


def _row_entry(line: int, values: list[str], header: list[str], place: Place) -> Cut:
    """A table row or a line of cells between pipes."""
    named = zip_longest(header[: len(values)], values, fillvalue="")
    filled = [(plain(name[:_TITLE_LENGTH]), value) for name, value in named if value]
    labelled = {name.lower(): plain(value) for name, value in filled}
    telling = next((i for i, (name, value) in enumerate(filled) if _is_telling(name, value)), 0)
    pairs = [f"{name}: {value}" if name else value for name, value in filled]
    dated = [value for name, value in labelled.items() if name in DATE_LABELS]
    date = (find_date(dated[0]) if dated else leading_date(values[0])) or place.date
    status = next((value for name, value in labelled.items() if name in STATUS_LABELS), None)
    title, body = shortened(filled[telling][1].replace("**", "")), "\n".join(pairs[:telling] + pairs[telling + 1 :])
    return Cut(line, line, title, "\n".join(pairs), body, place.context, date, status, labelled.get("type"), None)


def date_and_status(page: Page, start: int, stop: int, text: str) -> tuple[str | None, str | None]:
    """Read the first date and status given as a field or as a section of their own."""
    date = status = None
    has_form = ":" in text or "：" in text or min(page.kinds[start:stop], default=BLANK) <= H6
    if not has_form or not any(map(text.lower().__contains__, _SHORTEST_LABELS)):
        return date, status
    heading = ""
    for line, kind in zip(page.lines[start:stop], page.kinds[start:stop], strict=True):
        if kind in (BLANK, CODE, COMMENT, UNDERLINE):
            continue
        if kind <= H6:
            line = heading_text(line)
        found = list(fields(line)) if ":" in line or "：" in line else []
        if heading in _LABELS and kind in (TEXT, ITEM):
            found.append((heading, without_bullet(line)))
        heading = signals.bare(line) if kind <= H6 else ""
        for label, value in found:
            if label in DATE_LABELS:
                date = date or find_date(value)
            elif label in STATUS_LABELS:
                status = status or plain(value) or None
    return date, status


def _is_telling(name: str, value: str) -> bool:
    if name.lower() in _LABELS or name.lower() in ("id", "#", "type"):
        return False
    return bool(signals.words(value)) and not (len(value) < 25 and signals.is_stamped(value))


def _type_tag(text: str) -> str | None:
    return tag[1] if (tag := _TYPE_TAG.match(text)) else None


def short_title(line: str) -> str:
    """Title a line by its bold lead or its link, or else by its words after any tag and time stamp."""
    text = line
    if tag := _TYPE_TAG.match(text):
        text = text[tag.end() :]
    if (stamp := _STAMP.match(text)) and find_date(stamp[0]):
        text = text[stamp.end() :]
    lead = _BOLD_LEAD.match(text) or _LINK_LEAD.match(text)
    if lead and not signals.is_only_a_date(lead[1]):
        text = lead[1].rstrip(":： ")
    return shortened(text.strip() or line)


def shortened(text: str) -> str:
    if len(text) <= _TITLE_LENGTH:
        return text
    head = text[: _TITLE_LENGTH - 1]
    return (head.rpartition(" ")[0] if " " in head[_TITLE_LENGTH // 2 :] else head) + "…"
