"""Judge a section's own blocks: are they a list of entries, the fields of one, or template?"""

from collections import Counter
from functools import cached_property
from itertools import pairwise

from . import signals
from .blocks import BULLET, CODE, H6, ITEM, ROW, TEXT
from .fields import field
from .outline import Block, Page, Section, cells, outline, own_blocks, take_titles

# Prose longer than this says something of its own, whatever it seems to introduce.
INTRO_LENGTH = 300
_INSTRUCTIONS_LENGTH = 600


def label(block: Block) -> str:
    """Return the label of a block that is a field, and "" for any other."""
    labelled = field(block.lead) if block.kind in (ITEM, TEXT) else None
    return labelled[0] if labelled else ""


class Content:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.root = outline(page)
        self.titles = take_titles(page, self.root)
        self.title = self.titles[0].title if self.titles else ""
        self.preface = [block for section in (self.root, *self.titles) for block in self.of(section)]

    def of(self, section: Section) -> list[Block]:
        """Return the section's own blocks, without unfilled slots and format examples."""
        return [block for block in own_blocks(self.page, section) if not self._is_unfilled(block)]

    def any_in(self, sections: list[Section]) -> bool:
        return any(self.of(section) or self.any_in(section.children) for section in sections)

    def length(self, blocks: list[Block]) -> int:
        return sum(len(line) for block in blocks for line in self.page.lines[block.start : block.stop])

    def is_instructions(self, blocks: list[Block]) -> bool:
        """Do these blocks only say how to use the file?"""
        if any(block.kind == ROW for block in blocks):
            return False
        if items := [block for block in blocks if block.kind == ITEM]:
            about = sum(signals.is_about_entries(item.lead) for item in items)
            return about > 1 and 2 * about >= len(items)
        prose = [block for block in blocks if block.kind == TEXT]
        if not prose or self.length(prose) > _INSTRUCTIONS_LENGTH:
            return False
        return signals.is_about_the_file(prose[0].lead) and signals.announces(prose[0].lead) and not self.advises(prose)

    def advises(self, blocks: list[Block]) -> bool:
        return any(map(signals.advises, self._sentences(blocks)))

    def only_describes_the_file(self, blocks: list[Block]) -> bool:
        """Stricter than `is_intro`, for prose that is all a file holds."""
        prose = [block for block in blocks if label(block) not in signals.FILE_LABELS]
        return all(map(signals.announces, self._sentences(prose)))

    def lead_in(self, prose: list[Block]) -> str:
        """Return the paragraph that ends in a colon just above a list, if there is one."""
        lines = self.page.lines[prose[-1].start : prose[-1].stop]
        return " ".join(lines).strip() if prose[-1].kind == TEXT and signals.leads_in(lines[-1]) else ""

    def is_intro(self, prose: list[Block], *, below_entries: bool = False) -> bool:
        """Does this prose only announce what follows? Below entries, it has to end in a colon to do so."""
        if self.is_instructions(prose):
            return True
        if self.length(prose) > INTRO_LENGTH:
            return False
        last_lines = ((block, self.page.lines[block.stop - 1]) for block in prose if block.kind != CODE)
        return all(
            signals.leads_in(last)
            or label(block) in signals.FILE_LABELS
            or (not below_entries and self._only_announces(block))
            for block, last in last_lines
        )

    def is_list(self, blocks: list[Block]) -> bool:
        """Is this mainly items or rows, which are not the fields of one entry?"""
        listed = [block for block in blocks if block.kind in (ITEM, ROW)]
        if not listed or self.has_fields(blocks):
            return False
        prose = [block for block in blocks if block.kind == TEXT]
        prose_is_above = all(block.start < listed[0].start for block in prose)
        if prose_is_above and len(listed) > 1 and self.is_intro(prose):
            return True
        return 2 * self.length(prose) <= self.length(listed)

    def is_category(self, blocks: list[Block], title: str) -> bool:
        """Is this a list whose items mean something without the heading?"""
        if not self.is_list(blocks):
            return False
        listed = [block for block in blocks if block.kind in (ITEM, ROW)]
        return signals.is_only_a_date(title) or 2 * sum(map(self._stands_alone, listed)) > len(listed)

    def paragraph_items(self, blocks: list[Block], title: str) -> list[Block]:
        """If this is a list whose items own the paragraphs below them, return it with those joined to their items."""
        starts = [at for at, block in enumerate(blocks) if self._opens_in_bold(block)]
        if len(starts) < 2:
            starts = [at for at, block in enumerate(blocks) if block.kind == ITEM]
        if len(starts) < 2 or all(block.kind != TEXT for block in blocks[starts[0] :]):
            return []
        groups = [blocks[start:stop] for start, stop in pairwise([*starts, len(blocks)])]
        explained = sum(any(block.kind == TEXT for block in group) for group in groups)
        above = blocks[: starts[0]]
        if 2 * explained <= len(groups) or self.length(above) > INTRO_LENGTH or signals.names_one_subject(title):
            return []
        items = above + [Block(ITEM, group[0].start, group[-1].stop, group[0].lead) for group in groups]
        return [] if self.has_fields(items) else items

    def has_fields(self, blocks: list[Block]) -> bool:
        """Do labels name the parts of an entry here: each once, and well known or used across the file?"""
        labels = [(block.kind, name) for block in blocks if (name := label(block))]
        shared = [name for _, name in labels if signals.is_part(name) or self._label_counts[name] > 1]
        if 2 * len(set(shared)) <= len(shared):
            return False
        if any(kind == TEXT and name not in signals.FILE_LABELS and signals.is_part(name) for kind, name in labels):
            return True
        return 2 * len(shared) >= sum(block.kind in (ITEM, ROW) for block in blocks)

    def is_stamped_line(self, block: Block) -> bool:
        """Is this a log line that opens with its time and has no bullet?"""
        return block.kind == ITEM and not BULLET.match(self.page.lines[block.start])

    def heading_recurs(self, title: str) -> bool:
        return self._heading_counts[signals.bare(title)] > 1

    def _opens_in_bold(self, block: Block) -> bool:
        """Does a paragraph open with a few words in bold that are no field's label?"""
        if block.kind != TEXT or not block.lead.startswith(("**", "__")):
            return False
        bold, name = block.lead[2:].partition(block.lead[:2])[0], label(block)
        if name and (" " not in name or name in signals.FILE_LABELS or self._label_counts[name] > 1):
            return False
        return not signals.is_part(bold)

    def _only_announces(self, block: Block) -> bool:
        return (signals.announces(block.lead) or signals.is_caption(block.lead)) and not self.advises([block])

    def _sentences(self, blocks: list[Block]) -> list[str]:
        texts = ("\n".join(self.page.lines[block.start : block.stop]) for block in blocks if block.kind != CODE)
        return [sentence for text in texts for sentence in signals.sentences(text)]

    def _stands_alone(self, block: Block) -> bool:
        if block.kind == ROW or self.is_stamped_line(block):
            return True
        has_bold_lead = "**" in block.lead[:6]
        if self.page.lines[block.start][0].isdigit() and not has_bold_lead:
            return False  # Numbered steps depend on each other.
        return (has_bold_lead and block.stop - block.start > 1) or signals.stands_alone(block.lead)

    def _is_unfilled(self, block: Block) -> bool:
        if block.kind == ROW:
            values = [value for value in cells(block.lead) if value]
            return all(map(signals.says_nothing, values)) or any(map(signals.is_placeholder, values[:2]))
        if block.kind == CODE:
            return any(map(signals.is_example_line, self.page.lines[block.start + 1 : block.stop][:3]))
        return block.stop - block.start == 1 and signals.says_nothing(block.lead)

    @cached_property
    def _label_counts(self) -> Counter[str]:
        lines = zip(self.page.lines, self.page.kinds, strict=True)
        return Counter(found[0] for line, kind in lines if kind in (ITEM, TEXT) and (found := field(line)))

    @cached_property
    def _heading_counts(self) -> Counter[str]:
        lines = zip(self.page.lines, self.page.kinds, strict=True)
        return Counter(signals.bare(line) for line, kind in lines if kind <= H6)
