"""A scanned file as a tree of sections, and a section's own text as a list of blocks."""

import re
from functools import cached_property
from typing import NamedTuple

from . import blocks, signals
from .blocks import BLANK, CODE, COMMENT, H1, H6, ITEM, MARKER, ROW, RULE, TEXT, UNDERLINE
from .dates import leading_date
from .fields import field

_DELIMITER_ROW = re.compile(r"[ \t|:]*+-[ \t|:-]*+$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Page(NamedTuple):
    """Lines with their kinds and their numbers in the file, which skip where a section was lifted out."""

    lines: list[str]
    kinds: list[int]
    numbers: list[int]

    def length(self, blocks: list["Block"]) -> int:
        return sum(len(line) for block in blocks for line in self.lines[block.start : block.stop])

    def trimmed(self, start: int, stop: int) -> int:
        while stop > start + 1 and self.kinds[stop - 1] in (BLANK, RULE):
            stop -= 1
        return stop

    def text(self, start: int, stop: int) -> tuple[str, str | None]:
        """Return the text of some lines without their markers, and the last marker's payload."""
        if start < stop and self.kinds[start] == UNDERLINE:
            start += 1
        lines, kinds, marker = self.lines[start:stop], self.kinds[start:stop], None
        if MARKER in kinds:
            marker = blocks.marker_payload(lines[-1 - kinds[::-1].index(MARKER)])
            lines = [line for line, kind in zip(lines, kinds, strict=True) if kind != MARKER]
        return "\n".join(lines).rstrip().lstrip("\n"), marker


# Plain classes, because importing `dataclasses` would add 12 ms to start-up.
class Section:
    def __init__(self, page: Page, level: int, title: str, start: int, stop: int) -> None:
        self.page, self.level, self.title, self.start, self.stop = page, level, title, start, stop
        self.own_stop = stop  # Where its first subsection starts.
        self.children: list[Section] = []

    @cached_property
    def blocks(self) -> list["Block"]:
        """Its own blocks, without unfilled slots and format examples."""
        return [block for block in _own_blocks(self.page, self) if not _is_unfilled(self.page, block)]

    def has_text(self) -> bool:
        return bool(self.blocks) or any(child.has_text() for child in self.children)

    def descendants(self) -> list["Section"]:
        return [section for child in self.children for section in (child, *child.descendants())]


class Block:
    """A paragraph (TEXT), a top-level list item with its children (ITEM), a ROW or a fence (CODE)."""

    __slots__ = ("header", "is_listed", "is_stamped", "kind", "lead", "start", "stop")

    def __init__(self, kind: int, start: int, stop: int, lead: str, header: list[str] | None = None) -> None:
        self.kind, self.start, self.stop = kind, start, stop
        self.lead = lead  # The first line, without its bullet.
        self.header = header  # A row's column names.
        self.is_listed = kind in (ITEM, ROW)
        self.is_stamped = False  # An item that opens with its time, in place of a bullet.

    @property
    def label(self) -> str:
        """The label of a block that is a field, and "" for any other."""
        labelled = field(self.lead) if self.kind in (ITEM, TEXT) else None
        return labelled[0] if labelled else ""


def outline(page: Page) -> Section:
    """Return the whole page as a section of level 0 whose heading lies before the first line."""
    size = len(page.lines)
    path = [Section(page, 0, "", -1, size)]
    latest = path[0]
    for index, kind in enumerate(page.kinds):
        if kind <= H6:
            latest.own_stop = index
            while path[-1].level >= kind:
                path.pop().stop = index
            latest = Section(page, kind, blocks.heading_text(page.lines[index]), index, size)
            path[-1].children.append(latest)
            path.append(latest)
    return path[0]


def take_titles(root: Section) -> list[Section]:
    """Return the H1s that name the file, and put their subsections in their place under `root`."""
    titles: list[Section] = []
    # Exporters often put a second title above the document's own.
    while len(titles) < 2 and root.children and root.children[0].level == H1 and _is_title(*root.children[:2]):
        titles.append(root.children[0])
        root.children[:1] = titles[-1].children
    return titles


def _is_title(first: Section, second: Section | None = None) -> bool:
    """Does an H1 name the file, as opposed to being the first of several H1 entries?"""
    if not second or (signals.is_part(second.title) and not signals.is_part(first.title)):
        return True
    if not first.children:
        return not first.blocks
    same_parts = second.children and first.children[0].title == second.children[0].title
    return not same_parts and not (signals.is_stamped(first.title) and signals.is_stamped(second.title))


def cells(row: str) -> list[str]:
    row = row.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(row)]


def _own_blocks(page: Page, section: Section) -> list[Block]:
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
        is_stamped = kind == TEXT and not line[0].isalpha() and leading_date(line[:30]) is not None
        if kind == TEXT and ((is_stamped and " | " in line) or (header and adjacent and "|" in line)):
            kind = ROW
        elif is_stamped and line[0] in "[0123456789":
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
            if kind != ROW or (index + 1 < section.own_stop and _is_delimiter(page.lines[index + 1])):
                header = None
            lead = (blocks.without_bullet(line) if kind == ITEM else line).strip()
            current, item_indent = Block(kind, index, index + 1, lead, header), indent
            current.is_stamped = is_stamped and kind == ITEM
            found.append(current)
    return found


def _is_delimiter(line: str) -> bool:
    return "|" in line and bool(_DELIMITER_ROW.match(line))


def _is_unfilled(page: Page, block: Block) -> bool:
    if block.kind == ROW:
        values = [value for value in cells(block.lead) if value]
        return all(map(signals.says_nothing, values)) or any(map(signals.is_placeholder, values[:2]))
    if block.kind == CODE:  # An example of how an entry is written.
        opening = page.lines[block.start + 1 : block.stop][:3]
        return any(line.startswith(("## ", "### ")) or signals.is_placeholder(line) for line in opening)
    return block.stop - block.start == 1 and signals.says_nothing(block.lead)
