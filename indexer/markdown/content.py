"""Judge a section's own blocks: are they a list of entries, or the fields of one?"""

from collections import Counter
from functools import cached_property
from itertools import pairwise

from . import signals
from .blocks import ITEM, ROW, TEXT
from .fields import FILE_LABELS, field
from .outline import Block, Page, Section, outline, take_titles
from .preface import INTRO_LENGTH, is_intro


class Content:
    def __init__(self, page: Page) -> None:
        self.page, self.root = page, outline(page)
        self.titles = take_titles(self.root)
        self.sections = self.root.descendants()
        self.title = self.titles[0].title if self.titles else ""
        self.preface = [block for section in (self.root, *self.titles) for block in section.blocks]

    def is_list(self, blocks: list[Block]) -> bool:
        """Is this mainly items or rows, which are not the fields of one entry?"""
        listed = [block for block in blocks if block.is_listed]
        if not listed or self.has_fields(blocks):
            return False
        prose = [block for block in blocks if block.kind == TEXT]
        if len(listed) > 1 and all(block.start < listed[0].start for block in prose) and is_intro(self.page, prose):
            return True
        return 2 * self.page.length(prose) <= self.page.length(listed)

    def is_category(self, section: Section) -> bool:
        """Does the section hold a list whose items mean something without the heading?"""
        if not self.is_list(section.blocks):
            return False
        listed = [block for block in section.blocks if block.is_listed]
        return signals.is_only_a_date(section.title) or 2 * sum(map(self._stands_alone, listed)) > len(listed)

    def paragraph_items(self, blocks: list[Block], title: str = "") -> list[Block]:
        """If this is a list whose items own the paragraphs below them, return it with those joined to their items."""
        starts = [at for at, block in enumerate(blocks) if self._opens_in_bold(block)]
        if len(starts) < 2:
            starts = [at for at, block in enumerate(blocks) if block.kind == ITEM]
        groups = [blocks[start:stop] for start, stop in pairwise([*starts, len(blocks)])] if len(starts) > 1 else []
        if not groups or 2 * sum(any(block.kind == TEXT for block in group) for group in groups) <= len(groups):
            return []
        items = blocks[: starts[0]] + [Block(ITEM, group[0].start, group[-1].stop, group[0].lead) for group in groups]
        is_one_thing = self.page.length(blocks[: starts[0]]) > INTRO_LENGTH or signals.names_a_task(title or self.title)
        return [] if is_one_thing or self.has_fields(items) else items

    def has_fields(self, blocks: list[Block]) -> bool:
        """Do labels name the parts of an entry here: each once, and well known or used across the file?"""
        labels = [(block.kind, name) for block in blocks if (name := block.label)]
        shared = [name for _, name in labels if signals.is_part(name) or self._label_counts[name] > 1]
        if 2 * len(set(shared)) <= len(shared):
            return False
        if any(kind == TEXT and name not in FILE_LABELS and signals.is_part(name) for kind, name in labels):
            return True
        return 2 * len(shared) >= sum(block.is_listed for block in blocks)

    def _opens_in_bold(self, block: Block) -> bool:
        """Does a paragraph open with a few words in bold that are no field's label?"""
        if block.kind != TEXT or not block.lead.startswith(("**", "__")):
            return False
        bold, name = block.lead[2:].partition(block.lead[:2])[0], block.label
        return not signals.is_part(bold) and (not name or (" " in name and self._label_counts[name] < 2))

    def _stands_alone(self, block: Block) -> bool:
        if block.kind == ROW or block.is_stamped:
            return True
        if "**" in block.lead[:6]:
            return block.stop - block.start > 1 or signals.stands_alone(block.lead)
        # Numbered steps and the boxes of a checklist depend on each other.
        is_step = self.page.lines[block.start][0].isdigit() or block.lead.startswith(("[ ] ", "[x] "))
        return not is_step and signals.stands_alone(block.lead)

    @cached_property
    def _label_counts(self) -> Counter[str]:
        lines = zip(self.page.lines, self.page.kinds, strict=True)
        return Counter(found[0] for line, kind in lines if kind in (ITEM, TEXT) and (found := field(line)))
