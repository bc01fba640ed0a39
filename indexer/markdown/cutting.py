"""Decide, section by section, whether a heading is an entry, a group of entries or left-over template."""

from collections import Counter
from itertools import groupby

from . import entries, records, signals
from .blocks import CODE, H3, ITEM, ROW, TEXT, scan
from .content import INTRO_LENGTH, Content, label
from .dates import find_date
from .entries import Cut, Place
from .fields import DATE_LABELS
from .frontmatter import split_frontmatter
from .marked import lift_marked
from .outline import Block, Page, Section, outline, take_titles


def cut(text: str, *, name: str = "", h3_entries: bool = False, shape: str | None = None) -> list[Cut]:
    """Cut decoded Markdown with LF line ends into entries, in file order.

    `name` is the file's name. With `h3_entries`, each `###` heading is known to open an entry.
    `shape` is "document" or "log" where the file's source says which it is.
    """
    front, front_size = split_frontmatter(text)
    front = {key.lower(): value for key, value in front.items() if value and not value.startswith("{{")}
    lines = [""] * front_size + text.split("\n")[front_size:]
    marked, page = lift_marked(Page(lines, scan(lines, front_size), list(range(1, len(lines) + 1))))
    found = _Cutter(page, h3_entries).cut_file(front, name, shape)
    # An entry that is all frontmatter ends where the frontmatter does.
    if found and found[0].end_line < front_size:
        found[0] = found[0]._replace(end_line=front_size)
    return sorted(found + marked, key=lambda entry: entry.line)


class _Cutter:
    """Walks the outline. It recurses on heading levels alone, of which there are six."""

    def __init__(self, page: Page, h3_entries: bool) -> None:
        self.page = page
        self.content = Content(page)
        self.h3_entries = h3_entries
        self.found: list[Cut] = []

    def cut_file(self, front: dict[str, str], name: str, shape: str | None) -> list[Cut]:
        root = outline(self.page)
        titles = take_titles(self.page, root)
        title = titles[0].title if titles else ""
        blocks = [block for section in (root, *titles) for block in self.content.of(section)]
        is_document = shape == "document" and bool(titles or blocks or root.children)
        if not (is_document if shape else self._is_one_entry(root, blocks, title, front, name)):
            place = Place("", entries.file_date(front, name) or find_date(title))
            for section in (root, *titles):
                self._cut_loose(self.content.of(section), place, keep_intro=not (self.h3_entries and titles))
            self._cut_siblings(root.children, place)
            return self.found
        if not titles and not blocks and "title" not in front:
            titles = [first for first in root.children[:1] if not signals.is_part(first.title)]
        heading = titles[0].start if titles else None
        return [entries.file_entry(self.page, front, heading, name, is_adr=records.is_adr(root, title, name))]

    def _is_one_entry(self, root: Section, blocks: list[Block], title: str, front: dict[str, str], name: str) -> bool:
        if self.h3_entries and H3 in self.page.kinds:
            return False
        if not blocks and not self.content.any_in(root.children):
            is_a_rule = signals.advises(title) or (signals.is_statement(title) and not signals.announces(title))
            return not root.children and (is_a_rule or (records.is_note(front) and not self.h3_entries))
        if records.is_decision_log(root, title, name):
            return False
        is_list = self.content.is_list(blocks)
        if records.is_one_record(self.page, root, title, front, name):
            return bool(root.children) or not (self.h3_entries and is_list)
        if root.children or is_list:
            return False
        is_short = self.content.length(blocks) <= INTRO_LENGTH and not self.content.has_fields(blocks)
        may_be_header = self.content.is_instructions(blocks) or (self.h3_entries and is_short)
        return not (title and may_be_header and self.content.only_describes_the_file(blocks))

    def _cut_siblings(self, sections: list[Section], place: Place) -> None:
        # An entry that someone appended a subsection to is still one, as its childless siblings show.
        balance: Counter[int] = Counter()
        if any(section.children for section in sections):
            for section in sections:
                balance[section.level] += -1 if section.children else bool(self.content.of(section))
        index = 0
        while index < len(sections):
            section = sections[index]
            if size := self._run_size(sections, index):
                self._cut_run(sections[index : index + size], place)
            else:
                self._cut_section(section, place, among_entries=balance.get(section.level, 0) >= 0)
            index += size or 1

    def _run_size(self, sections: list[Section], index: int) -> int:
        """Count the sections from `index` on that are the parts of one entry with no heading of its own."""
        first = sections[index]
        if self._is_fixed_entry(first) or not signals.is_part(first.title):
            return 0
        is_decision = signals.is_decision(first.title)
        if not is_decision and not self.content.heading_recurs(first.title):
            return 0
        seen: set[str] = set()
        for position in range(index, len(sections)):
            section = sections[position]
            part = signals.bare(section.title)
            if part in seen or section.children or not signals.is_part(part) or self._is_fixed_entry(section):
                break
            seen.add(part)
        return len(seen) if is_decision or len(seen) > 1 else 0

    def _cut_run(self, run: list[Section], place: Place) -> None:
        contents = [self.content.of(section) for section in run]
        blocks = [block for content in contents for block in content]
        if len(blocks) == len(contents[0]) > 1 and self.content.is_list(blocks):
            self._cut_loose(blocks, place)
            return
        # Stamped lines at the end were appended to the file, not to this entry.
        last = contents[-1] if len(run) > 1 else []
        tail = next((last[i:] for i, block in enumerate(last) if self.content.is_stamped_line(block)), [])
        if own := blocks[: len(blocks) - len(tail)]:
            lead = next((block.lead for block in own if label(block) not in DATE_LABELS), "")
            stop = tail[0].start if tail else run[-1].stop
            self.found.append(entries.run_entry(self.page, run[0].start, stop, lead, place))
        self._cut_loose(tail, place)

    def _cut_section(self, section: Section, place: Place, *, among_entries: bool) -> None:
        title = section.title
        if signals.is_placeholder(title):
            below = [child for child in section.children if child.level <= H3]
            self._cut_siblings([child for child in below if not signals.is_part(child.title)], place)
        elif self._is_fixed_entry(section):
            self._add(section, section.stop, place)
        elif signals.is_guide(title, self.page.lines, section.start, section.own_stop):
            self._cut_siblings(section.children, place)
        elif section.children:
            self._cut_parent(section, place, among_entries=among_entries)
        elif signals.names_an_entry(title) or signals.is_statement(title):
            self._add(section, section.stop, place)
        elif blocks := self.content.of(section):
            if self.content.is_category(blocks, title):
                self._cut_loose(blocks, place.under(title))
            else:
                self._add(section, section.stop, place)

    def _cut_parent(self, section: Section, place: Place, *, among_entries: bool) -> None:
        blocks = self.content.of(section)
        looks_like_entry = signals.names_an_entry(section.title) or self.content.has_fields(blocks)
        if self._owns_children(section, looks_like_entry=looks_like_entry):
            if blocks or self.content.any_in(section.children):
                self._add(section, section.stop, place)
            return
        inside = place.under(section.title)
        if self.content.is_category(blocks, section.title):
            self._cut_loose(blocks, inside, keep_intro=not self.h3_entries)
        elif blocks and (looks_like_entry or self._is_more_than_intro(blocks, among_entries=among_entries)):
            self._add(section, section.own_stop, place)
        self._cut_siblings(section.children, inside)

    def _is_more_than_intro(self, blocks: list[Block], *, among_entries: bool) -> bool:
        if any(block.kind != TEXT for block in blocks):
            return True
        return self._is_kept(blocks, keep_intro=among_entries or not self.h3_entries)

    def _is_kept(self, prose: list[Block], *, keep_intro: bool) -> bool:
        """Above `###` entries prose is taken for a preface, unless it is long or lays down a rule."""
        if self.content.is_intro(prose):
            return False
        return keep_intro or self.content.length(prose) > INTRO_LENGTH or self.content.advises(prose)

    def _owns_children(self, section: Section, *, looks_like_entry: bool) -> bool:
        """Are the subsections parts of this section, and not entries grouped under it?"""
        children = section.children
        if any(self._is_fixed_entry(below) for child in children for below in (child, *child.children)):
            all_parts = all(signals.is_part(child.title) for child in children)
            opens_with_part = signals.is_part(children[0].title) and not any(
                signals.is_stamped(child.title) for child in children
            )
            has_parts = records.has_parts(section) or (opens_with_part and signals.names_an_entry(section.title))
            return (all_parts or looks_like_entry) and len(children) > 1 and has_parts
        if records.has_parts(section):
            return True
        return looks_like_entry and not any(
            signals.is_stamped(child.title) or self.content.has_fields(self.content.of(child)) for child in children
        )

    def _cut_loose(self, blocks: list[Block], place: Place, *, keep_intro: bool = True) -> None:
        """Make an entry of each item and row, and of prose that does more than introduce them."""
        if self.content.is_instructions(blocks):
            return
        listed_in = place
        for position, (is_listed, group) in enumerate(groupby(blocks, _is_listed)):
            if is_listed:
                for block in group:
                    build = entries.row_entry if block.kind == ROW else entries.block_entry
                    self.found.append(build(self.page, block, listed_in))
                continue
            prose, listed_in = list(group), place
            if position:
                is_kept = not self.content.is_intro(prose, below_entries=True)
            else:
                is_kept = self._is_kept(prose, keep_intro=keep_intro)
            if is_kept:
                first = next((block for block in prose if block.kind != CODE), prose[0])
                joined = Block(TEXT, first.start, prose[-1].stop, first.lead)
                self.found.append(entries.block_entry(self.page, joined, place))
            elif lead_in := self.content.lead_in(prose):  # Its words then find the items.
                listed_in = place.under(lead_in)._replace(date=place.date)

    def _add(self, section: Section, stop: int, place: Place) -> None:
        self.found.append(entries.section_entry(self.page, section.start, stop, section.title, place))

    def _is_fixed_entry(self, section: Section) -> bool:
        return self.h3_entries and section.level == H3


def _is_listed(block: Block) -> bool:
    """Is this a row, or an item other than a line such as `- Last updated: Monday`?"""
    if block.kind == ITEM:
        return block.stop - block.start > 1 or label(block) not in signals.FILE_LABELS
    return block.kind == ROW
