"""Decide, section by section, whether a heading is an entry, a group of entries or left-over template."""

from collections import Counter
from functools import cached_property

from . import entries, records, signals
from .blocks import CODE, H3, ITEM, ROW, TEXT, scan
from .entries import Cut, Place
from .fields import DATE_LABELS, field
from .frontmatter import split_frontmatter
from .marked import lift_marked
from .outline import Block, Page, Section, cells, file_title, outline, own_blocks

# Prose above a list or a group of entries introduces them, unless it is longer than this.
_INTRO_LENGTH = 300


def cut(text: str, *, name: str = "", h3_entries: bool = False) -> list[Cut]:
    """Cut decoded Markdown with LF line ends into entries, in file order.

    `name` is the file's name. With `h3_entries`, each `###` heading is known to open an entry.
    """
    front, front_size = split_frontmatter(text)
    front = {key.lower(): value for key, value in front.items() if value and not value.startswith("{{")}
    lines = [""] * front_size + text.split("\n")[front_size:]
    marked, page = lift_marked(Page(lines, scan(lines, front_size), list(range(1, len(lines) + 1))))
    found = _Cutter(page, h3_entries).cut_file(front, name)
    # An entry that is all frontmatter ends where the frontmatter does.
    if found and found[0].end_line < front_size:
        found[0] = found[0]._replace(end_line=front_size)
    return sorted(found + marked, key=lambda entry: entry.line)


class _Cutter:
    """Walks the outline. It recurses on heading levels alone, of which there are six."""

    def __init__(self, page: Page, h3_entries: bool) -> None:
        self.page = page
        self.h3_entries = h3_entries
        self.found: list[Cut] = []

    def cut_file(self, front: dict[str, str], name: str) -> list[Cut]:
        root = outline(self.page)
        blocks = self._content(root)
        heading = file_title(root)
        title = heading.title if heading else ""
        if heading:
            blocks += self._content(heading)
            root.children[:1] = heading.children
        place = Place("", entries.file_date(front, name) or Place().under(title).date)
        if not self._is_one_entry(root, blocks, title, front, name):
            self._cut_loose(blocks, place, keep_prose=not self.h3_entries or not heading)
            self._cut_siblings(root.children, place)
            return self.found
        if not heading and root.children and not blocks and not front.get("title"):
            first = root.children[0]
            heading = None if signals.is_part(first.title) else first
        is_adr = records.is_adr(root, title, name)
        return [entries.file_entry(self.page, front, heading.start if heading else None, name, is_adr=is_adr)]

    def _is_one_entry(
        self, root: Section, blocks: list[Block], title: str, front: dict[str, str], name: str
    ) -> bool:
        if self.h3_entries and H3 in self.page.kinds:
            return False
        if not blocks and not self._any_content(root.children):
            return not root.children and "description" in front and "name" in front and not self.h3_entries
        if self._is_run_log(root.children, title, name):
            return False
        if records.is_one_record(self.page, root, title, front, name):
            return bool(root.children) or not self.h3_entries or not self._is_list(blocks)
        if root.children or self._is_list(blocks) or self._only_instructions(blocks):
            return False
        is_intro = len(blocks) == 1 and self._length(blocks) <= _INTRO_LENGTH
        return not (self.h3_entries and title and is_intro)

    def _is_run_log(self, sections: list[Section], title: str, name: str) -> bool:
        """Does the file open with Decision? A record of its own gives the context first."""
        is_log = "log" in f"{title} {name}".lower() and not signals.names_a_record(name)
        return is_log and bool(sections) and signals.is_decision(sections[0].title)

    def _cut_siblings(self, sections: list[Section], place: Place) -> None:
        leaves = sum(not section.children for section in sections)
        index = 0
        while index < len(sections):
            size = self._run_size(sections, index)
            if size:
                self._cut_run(sections[index : index + size], place)
            else:
                self._cut_section(sections[index], place, among_entries=2 * leaves >= len(sections))
            index += size or 1

    def _run_size(self, sections: list[Section], index: int) -> int:
        """Count the sections from `index` on that are the parts of one entry with no heading of its own."""
        first = sections[index]
        if self._is_fixed_entry(first) or not signals.is_part(first.title):
            return 0
        seen: set[str] = set()
        for position in range(index, len(sections)):
            section = sections[position]
            part = signals.bare(section.title)
            if part in seen or section.children or not signals.is_part(part) or self._is_fixed_entry(section):
                break
            seen.add(part)
        return (
            len(seen)
            if signals.is_decision(first.title)
            or (self._part_counts[signals.bare(first.title)] > 1 and len(seen) > 1)
            else 0
        )

    def _cut_run(self, run: list[Section], place: Place) -> None:
        contents = [self._content(section) for section in run]
        blocks = [block for content in contents for block in content]
        if len(blocks) == len(contents[0]) > 1 and self._is_list(blocks):
            self._cut_loose(blocks, place)
        elif blocks:
            lead = next((block.lead for block in blocks if self._label(block) not in DATE_LABELS), "")
            self.found.append(entries.run_entry(self.page, run[0].start, run[-1].stop, lead, place))

    def _cut_section(self, section: Section, place: Place, *, among_entries: bool) -> None:
        title = section.title
        if signals.is_placeholder(title):
            self._cut_siblings([child for child in section.children if child.level <= H3], place)
            return
        if self._is_fixed_entry(section):
            self._add(section, section.stop, place)
            return
        if signals.is_guide(title, self.page.lines, section.start, section.own_stop):
            self._cut_siblings(section.children, place)
            return
        names_entry = signals.is_stamped(title) and not signals.is_only_a_date(title)
        if not section.children and names_entry:
            self._add(section, section.stop, place)
            return
        blocks = self._content(section)
        has_fields = self._has_fields(blocks)
        if not section.children:
            if has_fields or signals.is_statement(title) or (blocks and not self._is_category(blocks, title)):
                self._add(section, section.stop, place)
            else:
                self._cut_loose(blocks, place.under(title))
        elif self._owns_children(section, is_entry=names_entry or has_fields):
            if blocks or self._any_content(section.children):
                self._add(section, section.stop, place)
        else:
            is_prose = bool(blocks) and not self._is_category(blocks, title)
            is_long = not self.h3_entries and self._length(blocks) > _INTRO_LENGTH
            is_list = any(block.kind != TEXT for block in blocks)
            if has_fields or (
                is_prose and (names_entry or is_long or is_list or (among_entries and not self.h3_entries))
            ):
                self._add(section, section.own_stop, place)
            else:
                self._cut_loose(blocks, place.under(title), keep_prose=not self.h3_entries)
            self._cut_siblings(section.children, place.under(title))

    def _owns_children(self, section: Section, *, is_entry: bool) -> bool:
        """Are the subsections parts of this section, and not entries grouped under it?"""
        children = section.children
        if self.h3_entries and any(
            self._is_fixed_entry(below) for child in children for below in (child, *child.children)
        ):
            return (
                len(children) > 1
                and all(signals.is_part(child.title) for child in children)
                and records.has_parts(section)
            )
        if records.has_parts(section):
            return True
        return is_entry and not any(
            signals.is_stamped(child.title) or self._has_fields(self._content(child)) for child in children
        )

    def _cut_loose(self, blocks: list[Block], place: Place, *, keep_prose: bool = True) -> None:
        """Make an entry of each item and row, and of prose that does more than introduce them."""
        if self._only_instructions(blocks):
            return
        prose: list[Block] = []
        listed = False
        for block in (*blocks, None):
            is_field = block is not None and block.kind == ITEM and self._is_file_field(block)
            if block and (block.kind in (TEXT, CODE) or is_field):
                prose.append(block)
                continue
            if prose and prose[0].kind == TEXT:
                follows_list = listed and not prose[-1].lead.rstrip("*").endswith((":", "："))
                is_long = keep_prose and self._length(prose) > _INTRO_LENGTH
                if (follows_list or is_long) and not signals.is_about_the_file(prose[0].lead):
                    joined = Block(TEXT, prose[0].start, prose[-1].stop, prose[0].lead)
                    self.found.append(entries.block_entry(self.page, joined, place))
            prose = []
            if block:
                listed = True
                build = entries.row_entry if block.kind == ROW else entries.block_entry
                self.found.append(build(self.page, block, place))

    def _add(self, section: Section, stop: int, place: Place) -> None:
        self.found.append(entries.section_entry(self.page, section.start, stop, section.title, place))

    def _is_fixed_entry(self, section: Section) -> bool:
        return self.h3_entries and section.level == H3

    def _content(self, section: Section) -> list[Block]:
        """Return the section's own blocks, without unfilled slots."""
        return [block for block in own_blocks(self.page, section) if not _is_unfilled(block)]

    def _any_content(self, sections: list[Section]) -> bool:
        return any(self._content(section) or self._any_content(section.children) for section in sections)

    def _length(self, blocks: list[Block]) -> int:
        return sum(len(line) for block in blocks for line in self.page.lines[block.start : block.stop])

    def _only_instructions(self, blocks: list[Block]) -> bool:
        about = [signals.is_about_the_file(block.lead) for block in blocks if block.kind == ITEM]
        if about:
            return 2 * sum(about) > len(about)
        is_short = self._length([block for block in blocks if block.kind != CODE]) <= 2 * _INTRO_LENGTH
        return (
            is_short
            and all(block.kind != ROW for block in blocks)
            and any(signals.is_about_the_file(block.lead) for block in blocks[:1])
        )

    def _is_list(self, blocks: list[Block]) -> bool:
        """Is this mainly items or rows, which are not the fields of one entry?"""
        listed = [block for block in blocks if block.kind in (ITEM, ROW)]
        if not listed or self._has_fields(blocks):
            return False
        prose = [block for block in blocks if block.kind == TEXT]
        is_intro = all(block.start < listed[0].start for block in prose) and len(listed) > 1
        length = self._length(prose)
        return (is_intro and length <= _INTRO_LENGTH) or 2 * length <= self._length(listed)

    def _is_category(self, blocks: list[Block], title: str) -> bool:
        """Is this a list whose items mean something without the heading?"""
        if not self._is_list(blocks):
            return False
        listed = [block for block in blocks if block.kind in (ITEM, ROW)]
        if signals.is_only_a_date(title):
            return True
        # Numbered steps depend on each other, unless each has a bold lead.
        alone = sum(
            block.kind == ROW
            or (block.lead.startswith("**") and block.stop - block.start > 1)
            or (signals.stands_alone(block.lead) and not self._is_step(block))
            for block in listed
        )
        return 2 * alone > len(listed)

    def _is_step(self, block: Block) -> bool:
        return (
            self.page.lines[block.start][0] in "123456789"
            and block.lead != self.page.lines[block.start].strip()
            and "**" not in block.lead[:6]
        )

    def _has_fields(self, blocks: list[Block]) -> bool:
        """Do the labels here name the parts of an entry: each once, and well known or used all over the file?"""
        labels = [label for block in blocks if (label := self._label(block))]
        shared = [label for label in labels if signals.is_part(label) or self._label_counts[label] > 1]
        listed = sum(block.kind in (ITEM, ROW) for block in blocks)
        if not shared or 2 * len(set(shared)) <= len(shared):
            return False
        in_prose = any(block.kind == TEXT and signals.is_part(self._label(block)) for block in blocks)
        return in_prose or 2 * len(shared) >= listed

    def _is_file_field(self, block: Block) -> bool:
        return (
            self._label(block) in ("date", "status", "last updated", "updated")
            and block.stop - block.start == 1
        )

    @staticmethod
    def _label(block: Block) -> str:
        labelled = field(block.lead) if block.kind in (ITEM, TEXT) else None
        return labelled[0] if labelled else ""

    @cached_property
    def _label_counts(self) -> Counter[str]:
        lines = zip(self.page.lines, self.page.kinds, strict=True)
        return Counter(found[0] for line, kind in lines if kind in (ITEM, TEXT) and (found := field(line)))

    @cached_property
    def _part_counts(self) -> Counter[str]:
        lines = zip(self.page.lines, self.page.kinds, strict=True)
        return Counter(signals.bare(line) for line, kind in lines if kind <= H3 + 3)


def _is_unfilled(block: Block) -> bool:
    if block.kind == ROW:
        values = [value for value in cells(block.lead) if value]
        return all(map(signals.says_nothing, values)) or any(map(signals.is_placeholder, values[:2]))
    return block.kind != CODE and block.stop - block.start == 1 and signals.says_nothing(block.lead)
