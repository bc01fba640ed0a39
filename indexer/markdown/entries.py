"""Turn a stretch of lines into a `Cut`: its title, text, date, status and type."""

import re
from typing import NamedTuple

from . import signals
from .blocks import (
    BLANK,
    BULLET,
    CODE,
    COMMENT,
    H6,
    ITEM,
    MARKER,
    ROW,
    RULE,
    TEXT,
    UNDERLINE,
    heading_text,
    marker_payload,
)
from .dates import find_date, leading_date
from .fields import DATE_LABELS, STATUS_LABELS, field, fields, plain
from .outline import Block, Page, cells

_TITLE_LENGTH = 120
# Frontmatter keys that say nothing of a document's subject, or that are in its text already.
_BOOKKEEPING = re.compile(
    r"(?:.*[_-])?(?:date|created|updated|modified|at|id|status|version|position|order)|super[sc]ede.*"
    r"|tags|type|paths|globs|applyto|alwaysapply|draft|published|layout|weight"
)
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
# Most lines hold neither label, and one search is much cheaper than parsing them.
_ANY_LABEL = re.compile("|".join(sorted(_LABELS)))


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


def section_entry(page: Page, start: int, stop: int, title: str, place: Place) -> Cut:
    """The heading at `start` and everything up to `stop`."""
    stop = _trimmed(page, start, stop)
    body, marker = _text(page, start + 1, stop)
    date, status = _date_and_status(page, start + 1, stop, body)
    if not status and ("[" in title or "(" in title):
        tag = _STATUS_TAG.search(title)
        status = tag[1] or tag[2] if tag else None
    return Cut(
        page.numbers[start],
        page.numbers[stop - 1],
        title,
        f"{title}\n{body}".strip(),
        body,
        place.context,
        find_date(title) or date or place.date,
        status,
        "decision" if signals.names_an_adr(title) else _type_tag(title),
        marker,
    )


def run_entry(page: Page, start: int, stop: int, lead: str, place: Place) -> Cut:
    """A run of sections such as Decision and Rationale, titled by its first line of text, `lead`."""
    heading = heading_text(page.lines[start])
    entry = section_entry(page, start, stop, heading, place)
    labelled = field(lead)
    title = _short_title(labelled[1] if labelled and labelled[1] else lead) or heading
    return entry._replace(
        title=title,
        text=entry.body,
        body=entry.body.partition("\n")[2].strip(),
        date=leading_date(lead) or entry.date,
        type="decision" if signals.is_decision(heading) else None,
    )


def block_entry(page: Page, block: Block, place: Place) -> Cut:
    """A list item with its children, a row, or some paragraphs."""
    if block.kind == ROW:
        return _row_entry(page, block, place)
    rest, marker = _text(page, block.start + 1, block.stop)
    text = f"{block.lead}\n{rest}".strip()
    date, status = _date_and_status(page, block.start + 1, block.stop, rest)
    return Cut(
        page.numbers[block.start],
        page.numbers[block.stop - 1],
        _short_title(text.partition("\n")[0]),
        text,
        rest,
        place.context,
        leading_date(block.lead) or date or place.date,
        status,
        _type_tag(block.lead),
        marker,
    )


def _row_entry(page: Page, block: Block, place: Place) -> Cut:
    """A table row or a line of cells between pipes."""
    values = cells(block.lead)
    names = [plain(name[:_TITLE_LENGTH]) for name in (block.header or [])[: len(values)]]
    names += [""] * (len(values) - len(names))
    filled = [(name, value) for name, value in zip(names, values, strict=True) if value]
    labelled = {name.lower(): plain(value) for name, value in filled}
    telling = next((i for i, (name, value) in enumerate(filled) if _is_telling(name, value)), 0)
    pairs = [f"{name}: {value}" if name else value for name, value in filled]
    dated = [value for name, value in labelled.items() if name in DATE_LABELS]
    number = page.numbers[block.start]
    return Cut(
        number,
        number,
        _shortened(filled[telling][1].replace("**", "")),
        "\n".join(pairs),
        "\n".join(pairs[:telling] + pairs[telling + 1 :]),
        place.context,
        (find_date(dated[0]) if dated else leading_date(values[0])) or place.date,
        next((value for name, value in labelled.items() if name in STATUS_LABELS), None),
        labelled.get("type"),
        None,
    )


def file_entry(page: Page, front: dict[str, str], heading: int | None, name: str, *, is_adr: bool) -> Cut:
    """The whole file. `heading` is the index of the line that titles it, if one does."""
    start = 0 if front else next(i for i, kind in enumerate(page.kinds) if kind != BLANK)
    stop = _trimmed(page, start, len(page.lines))
    if heading is None:
        title = front.get("title") or front.get("name") or _shortened(front.get("description", "")) or name
        content, marker = _text(page, start, stop)
    else:
        title = heading_text(page.lines[heading])
        below, marker = _text(page, heading + 1, stop)
        content = f"{_text(page, start, heading)[0]}\n{below}".strip()
    title = title or _short_title(content.partition("\n")[0])
    description = front.get("description", "")
    tags = front.get("tags", "").strip("[]")
    pieces = ("" if description == title else description, tags and f"Tags: {tags}", content)
    body = "\n".join(piece for piece in pieces if piece)
    date, status = _date_and_status(page, start, stop, content)
    return Cut(
        page.numbers[start],
        page.numbers[stop - 1],
        title,
        f"{title}\n{body}".strip(),
        body,
        "",
        find_date(front.get("date", "")) or date or find_date(title) or file_date(front, name),
        front.get("status") or status,
        front.get("type") or ("decision" if is_adr else None),
        marker,
        _keywords(front, name, f"{title}\n{body}".lower()),
    )


def _keywords(front: dict[str, str], name: str, text: str) -> str:
    """What a document's name and frontmatter say about it, and its text does not."""
    values = [value for key, value in front.items() if not _BOOKKEEPING.fullmatch(key)]
    said = set(re.findall(r"\w+", text))
    named = [word for word in signals.stem(name).split() if not word.isdigit() and word.lower() not in said]
    return "\n".join(filter(None, [" ".join(named), *(value for value in values if value.lower() not in text)]))


def file_date(front: dict[str, str], name: str) -> str | None:
    spellings = [front.get(key, "") for key in ("date", "created", "updated", "last_updated", "modified")]
    return next(filter(None, map(find_date, [*spellings, name])), None)


def _trimmed(page: Page, start: int, stop: int) -> int:
    while stop > start + 1 and page.kinds[stop - 1] in (BLANK, RULE):
        stop -= 1
    return stop


def _text(page: Page, start: int, stop: int) -> tuple[str, str | None]:
    """Return the text of some lines without their markers, and the last marker's payload."""
    if start < stop and page.kinds[start] == UNDERLINE:
        start += 1
    lines, kinds = page.lines[start:stop], page.kinds[start:stop]
    marker = None
    if MARKER in kinds:
        marker = marker_payload(lines[-1 - kinds[::-1].index(MARKER)])
        lines = [line for line, kind in zip(lines, kinds, strict=True) if kind != MARKER]
    return "\n".join(lines).rstrip().lstrip("\n"), marker


def _date_and_status(page: Page, start: int, stop: int, text: str) -> tuple[str | None, str | None]:
    """Read the first date and status given as a field or as a section of their own."""
    date = status = None
    if not _ANY_LABEL.search(text.lower()):
        return date, status
    heading = ""
    for line, kind in zip(page.lines[start:stop], page.kinds[start:stop], strict=True):
        if kind in (BLANK, CODE, COMMENT, UNDERLINE):
            continue
        if kind <= H6:
            line = heading_text(line)
        found = list(fields(line)) if ":" in line or "：" in line else []
        if heading in _LABELS and kind in (TEXT, ITEM):
            bullet = BULLET.match(line)
            found.append((heading, line[bullet.end() if bullet else 0 :]))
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
    tag = text.startswith("(") and _TYPE_TAG.match(text)
    return tag[1] if tag else None


def _short_title(line: str) -> str:
    """Title a line by its bold lead or its link, or else by its words after any tag and time stamp."""
    text = line
    if tag := _TYPE_TAG.match(text):
        text = text[tag.end() :]
    if (stamp := _STAMP.match(text)) and find_date(stamp[0]):
        text = text[stamp.end() :]
    lead = _BOLD_LEAD.match(text) or _LINK_LEAD.match(text)
    if lead and not signals.is_only_a_date(lead[1]):
        text = lead[1].rstrip(":： ")
    return _shortened(text.strip() or line)


def _shortened(text: str) -> str:
    if len(text) <= _TITLE_LENGTH:
        return text
    head = text[: _TITLE_LENGTH - 1]
    return (head.rpartition(" ")[0] if " " in head[_TITLE_LENGTH // 2 :] else head) + "…"
