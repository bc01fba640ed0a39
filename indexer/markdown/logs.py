"""Cut a log: decide, section by section, whether a heading is an entry, a group of entries or left-over template."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, takewhile

from . import entries, signals
from .blocks import CODE, H3, ITEM, ROW, TEXT
from .content import INTRO_LENGTH, Content, label
from .entries import Cut, Place
from .fields import DATE_LABELS
from .outline import Block, Section


def cut_log(content: Content, place: Place, *, h3_entries: bool) -> list[Cut]:
    log = _Log(content, h3_entries)
    # Where entries have ids, or are known to be `###` sections, what stands above them is a preface.
    has_ids = signals.names_a_log(content.title) and any(signals.has_id(top.title) for top in content.root.children)
    has_preface = has_ids or (h3_entries and bool(content.titles))
    for section in (content.root, *content.titles):
        blocks = content.of(section)
        items = content.paragraph_items(blocks, content.title)
        log.cut_loose(items or blocks, place, keep_intro=not has_preface)
    log.cut_siblings(content.root.children, place)
    return log.found


def pieces_of(blocks: list[Block]) -> Iterator[Block]:
    """Each item, each row, and each stretch of prose between them."""
    for is_listed, group in groupby(blocks, _is_listed):
        run = list(group)
        yield from run if is_listed else [_joined(run)]


class _Log:
    """Walks the outline. It recurses on heading levels alone, of which there are six."""

    def __init__(self, content: Content, h3_entries: bool) -> None:
        self.page = content.page
        self.content = content
        self.h3_entries = h3_entries
        self.found: list[Cut] = []

    def cut_siblings(self, sections: list[Section], place: Place) -> None:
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
            self.cut_loose(blocks, place)
            return
        # Stamped lines at the end were appended to the file, not to this entry.
        last = contents[-1] if len(run) > 1 else []
        tail = next((last[i:] for i, block in enumerate(last) if self.content.is_stamped_line(block)), [])
        if own := blocks[: len(blocks) - len(tail)]:
            lead = next((block.lead for block in own if label(block) not in DATE_LABELS), "")
            stop = tail[0].start if tail else run[-1].stop
            self.found.append(entries.run_entry(self.page, run[0].start, stop, lead, place))
        self.cut_loose(tail, place)

    def _cut_section(self, section: Section, place: Place, *, among_entries: bool) -> None:
        title = section.title
        if signals.is_placeholder(title):
            below = [child for child in section.children if child.level <= H3]
            self.cut_siblings([child for child in below if not signals.is_part(child.title)], place)
        elif self._is_fixed_entry(section):
            self._add(section, section.stop, place)
        elif signals.is_guide(title, self.page.lines, section.start, section.own_stop):
            self.cut_siblings(section.children, place)
        elif section.children:
            self._cut_parent(section, place, among_entries=among_entries)
        elif signals.names_an_entry(title) or signals.is_statement(title):
            self._add(section, section.stop, place)
        elif blocks := self.content.of(section):
            items = self.content.paragraph_items(blocks, title)
            if items or self.content.is_category(blocks, title):
                self.cut_loose(items or blocks, place.under(title))
            else:
                self._add(section, section.stop, place)

    def _cut_parent(self, section: Section, place: Place, *, among_entries: bool) -> None:
        blocks, children, inside = self.content.of(section), section.children, place.under(section.title)
        looks_like_entry = signals.names_an_entry(section.title) or self.content.has_fields(blocks)
        owned = len(children) if self._owns_all(section, looks_like_entry) else self._count_parts(section)
        if owned:
            if blocks or self.content.any_in(children[:owned]):
                self._add(section, children[owned - 1].stop, place)
        elif self.content.is_category(blocks, section.title):
            self.cut_loose(blocks, inside, keep_intro=not self.h3_entries)
        elif blocks and (
            looks_like_entry
            or any(block.kind != TEXT for block in blocks)
            or self._is_kept(blocks, keep_intro=among_entries or not self.h3_entries)
        ):
            self._add(section, section.own_stop, place)
        self.cut_siblings(children[owned:], inside)

    def _is_kept(self, prose: list[Block], *, keep_intro: bool) -> bool:
        """Above `###` entries prose is taken for a preface, unless it is long or lays down a rule."""
        if self.content.is_intro(prose):
            return False
        return keep_intro or self.content.length(prose) > INTRO_LENGTH or self.content.advises(prose)

    def _owns_all(self, section: Section, looks_like_entry: bool) -> bool:
        """Are the subsections parts of this section, and not entries grouped under it?"""
        children = section.children
        parts = [signals.bare(child.title) for child in children if signals.is_part(child.title)]
        stamped = sum(signals.is_stamped(child.title) for child in children)
        has_parts = 2 * stamped < len(children) <= 2 * len(parts) and len(set(parts)) == len(parts)
        if any(self._is_fixed_entry(below) for child in children for below in (child, *child.children)):
            if signals.names_an_entry(section.title) and signals.is_part(children[0].title) and not stamped:
                has_parts = True
            return has_parts and len(children) > 1 and (looks_like_entry or len(parts) == len(children))
        if has_parts or stamped or not looks_like_entry:
            return has_parts
        return not any(self.content.has_fields(self.content.of(child)) for child in children)

    def _count_parts(self, section: Section) -> int:
        """How many subsections of a stamped entry are its own, by names that other entries use or that say little."""
        if not signals.names_an_entry(section.title):
            return 0
        has_id = signals.has_id(section.title)
        titles = takewhile(lambda title: not signals.is_stamped(title), (child.title for child in section.children))
        are_parts = [self.content.heading_recurs(t) or (has_id and not signals.is_claim(t)) for t in titles]
        return max((count for count, is_part in enumerate(are_parts, 1) if is_part), default=0)

    def cut_loose(self, blocks: list[Block], place: Place, *, keep_intro: bool = True) -> None:
        """Make an entry of each item and row, and of prose that does more than introduce them."""
        if self.content.is_instructions(blocks):
            return
        listed_in = place
        for position, (is_listed, group) in enumerate(groupby(blocks, _is_listed)):
            if is_listed:
                for block in group:
                    self.found.append(entries.block_entry(self.page, block, listed_in))
                continue
            prose, listed_in = list(group), place
            if position:
                is_kept = not self.content.is_intro(prose, below_entries=True)
            else:
                is_kept = self._is_kept(prose, keep_intro=keep_intro)
            if is_kept:
                self.found.append(entries.block_entry(self.page, _joined(prose), place))
            elif lead_in := self.content.lead_in(prose):  # Its words then find the items.
                listed_in = place.under(lead_in)._replace(date=place.date)

    def _add(self, section: Section, stop: int, place: Place) -> None:
        self.found.append(entries.section_entry(self.page, section.start, stop, section.title, place))

    def _is_fixed_entry(self, section: Section) -> bool:
        return self.h3_entries and section.level == H3


def _joined(prose: list[Block]) -> Block:
    first = next((block for block in prose if block.kind != CODE), prose[0])
    return Block(TEXT, first.start, prose[-1].stop, first.lead)


def _is_listed(block: Block) -> bool:
    """Is this a row, or an item other than a line such as `- Last updated: Monday`?"""
    if block.kind == ITEM:
        return block.stop - block.start > 1 or label(block) not in signals.FILE_LABELS
    return block.kind == ROW
