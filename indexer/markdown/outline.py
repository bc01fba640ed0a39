"""A scanned file as a tree of sections, and a section's own text as a list of blocks."""

import re
from typing import NamedTuple

from .blocks import (
    BLANK,
    BULLET,
    CODE,
    COMMENT,
    H1,
    H6,
    ITEM,
    MARKER,
    ROW,
    RULE,
    TEXT,
    UNDERLINE,
    heading_text,
)
from .dates import leading_date
from .signals import is_part, is_stamped

_DELIMITER_ROW = re.compile(r"[ \t|:]*+-[ \t|:-]*+$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Page(NamedTuple):
    """Lines with their kinds and their numbers in the file, which skip where a section was lifted out."""

    lines: list[str]
    kinds: list[int]
    numbers: list[int]


# Plain classes, because importing `dataclasses` would add 12 ms to start-up.
class Section:
    __slots__ = ("children", "level", "own_stop", "start", "stop", "title")

    def __init__(self, level: int, title: str, start: int, stop: int) -> None:
        self.level = level
        self.title = title
        self.start = start
        self.own_stop = stop  # Where its first subsection starts.
        self.stop = stop
        self.children: list[Section] = []

    def descendants(self) -> list["Section"]:
        return [section for child in self.children for section in (child, *child.descendants())]


class Block:
    """A paragraph (TEXT), a top-level list item with its children (ITEM), a ROW or a fence (CODE)."""

    __slots__ = ("header", "kind", "lead", "start", "stop")

    def __init__(self, kind: int, start: int, stop: int, lead: str, header: list[str] | None = None) -> None:
        self.kind = kind
        self.start = start
        self.stop = stop
        self.lead = lead  # The first line, without its bullet.
        self.header = header  # A row's column names.


def outline(page: Page) -> Section:
    """Return the whole page as a section of level 0 whose heading lies before the first line."""
    size = len(page.lines)
    path = [Section(0, "", -1, size)]
    latest = path[0]
    for index, kind in enumerate(page.kinds):
        if kind <= H6:
            latest.own_stop = index
            while path[-1].level >= kind:
                path.pop().stop = index
            latest = Section(kind, heading_text(page.lines[index]), index, size)
            path[-1].children.append(latest)
            path.append(latest)
    return path[0]


def take_titles(page: Page, root: Section) -> list[Section]:
    """Return the H1s that name the file, and put their subsections in their place under `root`."""
    titles: list[Section] = []
    # Exporters often put a second title above the document's own.
    while len(titles) < 2 and root.children and _is_title(page, root.children):
        titles.append(root.children[0])
        root.children[:1] = titles[-1].children
        if titles[-1].children:
            break
    return titles


def _is_title(page: Page, sections: list[Section]) -> bool:
    """Does the first section name the file, as opposed to being the first of several H1 entries?"""
    first = sections[0]
    if first.level != H1 or len(sections) == 1:
        return first.level == H1
    second = sections[1]
    if is_part(second.title) and not is_part(first.title):
        return True
    if not first.children:
        own = (kind for kind in page.kinds[first.start + 1 : first.stop] if kind not in (BLANK, UNDERLINE))
        return next(own, RULE) == RULE
    same_parts = second.children and first.children[0].title == second.children[0].title
    return not same_parts and not (is_stamped(first.title) and is_stamped(second.title))


def cells(row: str) -> list[str]:
    row = row.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(row)]


def own_blocks(page: Page, section: Section) -> list[Block]:
    """Return the blocks between a section's heading and its first subsection."""
    found: list[Block] = []
    current: Block | None = None
    header: list[str] | None = None
    item_indent = 0
    for index in range(section.start + 1, section.own_stop):
        line, kind = page.lines[index], page.kinds[index]
        if kind in (BLANK, COMMENT, MARKER):
            continue
        if kind in (RULE, UNDERLINE):
            current = None
            continue
        adjacent = current is not None and current.stop == index
        indent = len(line) - len(line.lstrip())
        if kind == TEXT and (_is_log_row(line) or (header and adjacent and "|" in line)):
            kind = ROW
        elif kind == TEXT and line[0] in "[0123456789" and leading_date(line[:30]):
            kind = ITEM  # A stamped line is a log's item even with no bullet.
        if current and current.kind == ITEM and (indent > item_indent + (kind == ITEM) or kind == CODE):
            current.stop = index + 1
        elif current and adjacent and kind != CODE and _is_delimiter(line):
            if header is None and current.stop - current.start == 1:
                header = cells(found.pop().lead)
            current = Block(ROW, index, index + 1, "")
        elif current and ((kind == TEXT and adjacent and current.kind in (TEXT, ITEM)) or kind == current.kind == CODE):
            current.stop = index + 1
        else:
            is_header = index + 1 < section.own_stop and _is_delimiter(page.lines[index + 1])
            if kind != ROW or is_header:
                header = None
            bullet = BULLET.match(line) if kind == ITEM else None
            lead = line[bullet.end() if bullet else 0 :].strip()
            current, item_indent = Block(kind, index, index + 1, lead, header), indent
            found.append(current)
    return found


def _is_delimiter(line: str) -> bool:
    return "|" in line and bool(_DELIMITER_ROW.match(line))


def _is_log_row(line: str) -> bool:
    return " | " in line and not line[0].isalpha() and leading_date(line.partition("|")[0]) is not None
