"""Cut a log: each heading is an entry, a group of entries, or part of the frame around them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, takewhile

from . import entries, preface, signals
from .blocks import CODE, H3, TEXT
from .content import Content
from .entries import Cut, Place
from .fields import DATE_LABELS, FILE_LABELS
from .outline import Block, Section


class Log:
    """Walks the outline. It recurses on heading levels alone, of which there are six."""

    def __init__(self, content: Content, *, h3_entries: bool) -> None:
        self.content, self.page, self.h3_entries = content, content.page, h3_entries
        # Where entries have ids or a section of their own, what stands around them only explains the file.
        frames = (signals.has_id(top.title) or signals.bare(top.title) == "entries" for top in content.root.children)
        self.is_framed = signals.names_a_log(content.title) and any(frames)

    @cached_property
    def heading_counts(self) -> Counter[str]:
        return Counter(signals.bare(section.title) for section in self.content.sections)

    def cut(self, place: Place) -> Iterator[Cut]:
        expects_intro = self.is_framed or (self.h3_entries and bool(self.content.titles))
        for section in (self.content.root, *self.content.titles):
            blocks = self.content.paragraph_items(section.blocks) or section.blocks
            if self.h3_entries or not (self.is_framed and preface.is_foreword(self.page, blocks)):
                yield from self._loose(blocks, place, expects_intro=expects_intro)
        yield from self._siblings(self.content.root.children, place)

    def _siblings(self, sections: list[Section], place: Place) -> Iterator[Cut]:
        # An entry that someone appended a `###` to is still one, as its childless siblings show.
        votes = (1 if s.children else -bool(s.blocks) for s in sections if s.level < H3)
        are_groups = self.h3_entries and any(section.children for section in sections) and sum(votes) > 0
        index = 0
        while index < len(sections):
            run = self._run_at(sections, index) if signals.is_part(sections[index].title) else []
            yield from self._run(run, place) if run else self._section(sections[index], place, are_groups)
            index += len(run) or 1

    def _run_at(self, sections: list[Section], start: int) -> list[Section]:
        """The sections from `start` on that are the parts of one entry with no heading of its own."""
        run: dict[str, Section] = {}
        for section in (sections[index] for index in range(start, len(sections))):
            part = signals.bare(section.title)
            fits = part not in run and not section.children and not self._is_fixed(section) and signals.is_part(part)
            if not fits or not (run or signals.is_decision(part) or self.heading_counts[part] > 1):
                break
            run[part] = section
        return list(run.values()) if len(run) > 1 or any(map(signals.is_decision, run)) else []

    def _run(self, run: list[Section], place: Place) -> Iterator[Cut]:
        blocks = [block for section in run for block in section.blocks]
        if len(blocks) > 1 and blocks[-1].stop <= run[0].stop and self.content.is_list(blocks):
            own = []
        else:  # Stamped lines in the last part were appended to the file, not to this entry.
            own = list(takewhile(lambda b: b.start < max(run[0].stop, run[-1].start) or not b.is_stamped, blocks))
        rest = blocks[len(own) :]
        if own:
            lead = next((block.lead for block in own if block.label not in DATE_LABELS), "")
            yield entries.run_entry(run[0], rest[0].start if rest else run[-1].stop, lead, place)
        yield from self._loose(rest, place)

    def _section(self, section: Section, place: Place, is_group: bool) -> Iterator[Cut]:
        title, children = section.title, section.children
        if signals.is_placeholder(title):
            yield from self._siblings([c for c in children if c.level <= H3 and not signals.is_part(c.title)], place)
        elif self._is_fixed(section):
            yield entries.section_entry(section, place)
        elif preface.is_guide(section, is_framed=self.is_framed):
            yield from self._siblings(children, place)
        elif children:
            yield from self._parent(section, place, is_group)
        elif self._is_entry_by_title(section):
            yield entries.section_entry(section, place)
        elif (items := self.content.paragraph_items(section.blocks, title)) or self.content.is_category(section):
            yield from self._loose(items or section.blocks, place.under(title))
        elif section.blocks:
            yield entries.section_entry(section, place)

    def _parent(self, section: Section, place: Place, is_group: bool) -> Iterator[Cut]:
        """A heading is an entry with its parts, or by its own text. Its other subsections are cut in turn."""
        blocks, inside = section.blocks, place.under(section.title)
        is_record = signals.names_an_entry(section.title) or self.content.has_fields(blocks)
        is_prose = all(block.kind == TEXT for block in blocks)
        if parts := self._parts(section, is_record):
            if blocks or any(part.has_text() for part in parts):
                yield entries.section_entry(section, place, parts[-1].stop)
        elif self.content.is_category(section):
            yield from self._loose(blocks, inside, expects_intro=self.h3_entries)
        elif blocks and (is_record or not is_prose or not preface.is_intro(self.page, blocks, is_expected=is_group)):
            yield entries.section_entry(section, place, section.own_stop)
        yield from self._siblings(section.children[len(parts) :], inside)

    def _parts(self, section: Section, is_record: bool) -> list[Section]:
        """The first subsections that belong to this section, and are not entries grouped under it."""
        children = section.children
        named = {signals.bare(child.title) for child in children if signals.is_part(child.title)}
        unstamped = list(takewhile(lambda child: not signals.is_stamped(child.title), children))
        if any(map(self._is_fixed, section.descendants())):  # A `###` is then an entry, short of plain evidence.
            are_parts = len(named) == len(children) > 1
            fit_a_record = len(children) > 1 and (signals.is_part(children[0].title) or 2 * len(named) >= len(children))
        else:
            are_parts = 2 * len(named) >= len(children)
            fit_a_record = not any(self.content.has_fields(child.blocks) for child in children)
        if are_parts or (is_record and fit_a_record and unstamped == children):
            return children
        if not (signals.names_an_entry(section.title) or signals.is_numbered(section.title)):
            return []
        has_id = signals.has_id(section.title)
        titles = (child.title for child in unstamped)
        own = (self.heading_counts[signals.bare(t)] > 1 or (has_id and not signals.is_claim(t)) for t in titles)
        return children[: max((count for count, is_own in enumerate(own, 1) if is_own), default=0)]

    def _loose(self, blocks: list[Block], place: Place, *, expects_intro: bool = False) -> Iterator[Cut]:
        """Make an entry of each item and row, and of prose that does more than introduce them."""
        if preface.is_instructions(blocks):
            return
        listed_in = place
        for position, (is_listed, group) in enumerate(groupby(blocks, _is_listed)):
            if is_listed:
                yield from (entries.block_entry(self.page, block, listed_in) for block in group)
                continue
            prose, listed_in = list(group), place
            if not preface.is_intro(self.page, prose, is_expected=expects_intro, below_entries=position > 0):
                yield entries.block_entry(self.page, _joined(prose), place)
            elif lead_in := preface.lead_in(self.page, prose[-1]):  # Its words then find the items.
                listed_in = place.under(lead_in)._replace(date=place.date)

    def _is_entry_by_title(self, section: Section) -> bool:
        """Is this one entry, even if it holds a list?"""
        title = section.title
        if signals.names_an_entry(title):
            return True
        if signals.is_numbered(title) and not all(block.is_listed for block in section.blocks):
            return True
        is_only_heading = not self.content.title and self.content.sections == [section]
        names_the_file = is_only_heading and signals.names_a_log(title) and self.content.is_category(section)
        return signals.is_statement(title) and not names_the_file

    def _is_fixed(self, section: Section) -> bool:
        return self.h3_entries and section.level == H3


def pieces_of(blocks: list[Block]) -> Iterator[Block]:
    """Each item, each row, and each stretch of prose between them."""
    for is_listed, group in groupby(blocks, _is_listed):
        run = list(group)
        yield from run if is_listed else [_joined(run)]


def _joined(prose: list[Block]) -> Block:
    first = next((block for block in prose if block.kind != CODE), prose[0])
    return Block(TEXT, first.start, prose[-1].stop, first.lead)


def _is_listed(block: Block) -> bool:
    """Is this a row, or an item other than a line such as `- Last updated: Monday`?"""
    return block.is_listed and (block.stop - block.start > 1 or block.label not in FILE_LABELS)
