"""Tell the text that explains a log from its entries: introductions, instructions and legends."""

import re

from . import signals
from .blocks import BLANK, CODE, ITEM, TEXT
from .fields import FILE_LABELS
from .outline import Block, Page, Section

INTRO_LENGTH = 300  # Prose longer than this says something of its own, whatever it seems to introduce.
_SENTENCE_END = r"(?<=[.!?])\s+|(?<=。)|\n(?![a-z])"


def is_intro(page: Page, prose: list[Block], *, is_expected: bool = False, below_entries: bool = False) -> bool:
    """Does this prose only announce what follows? Where an introduction is expected, any that sets no rule does."""
    is_explicit = any(signals.is_about_the_file(block.lead) for block in prose[:1])
    if page.length(prose) > (2 * INTRO_LENGTH if is_explicit else INTRO_LENGTH):
        return False
    rest = [block for block in prose if block.kind != CODE and not (block.label in FILE_LABELS or lead_in(page, block))]
    if (below_entries and rest and not is_explicit) or any(map(signals.advises, _sentences(page, rest))):
        return False
    return is_expected or is_explicit or all(signals.announces(b.lead) or signals.is_caption(b.lead) for b in rest)


def is_foreword(page: Page, blocks: list[Block]) -> bool:
    """Above entries that have ids, a few paragraphs that set no rule describe the log, in whatever words."""
    is_brief_prose = all(block.kind == TEXT for block in blocks) and page.length(blocks) <= 2 * INTRO_LENGTH
    return is_brief_prose and not any(map(signals.advises, _sentences(page, blocks)))


def lead_in(page: Page, block: Block) -> str:
    """Return the text of a paragraph that ends in a colon."""
    text = " ".join(page.lines[block.start : block.stop]).strip()
    return text if block.kind == TEXT and text.rstrip("* ").endswith((":", "：")) else ""


def is_instructions(blocks: list[Block]) -> bool:
    """Does this list only say how to use the file?"""
    about = [block.kind == ITEM and signals.is_about_entries(block.lead) for block in blocks if block.is_listed]
    return 2 * sum(about) >= max(len(about), 4)


def is_guide(section: Section, *, is_framed: bool) -> bool:
    """Does this section explain the file? `## Format` or `## Priorities` may also be a real subject."""
    if signals.names_contents(section.title):
        return True
    if is_framed and signals.names_a_legend(section.title):
        return all(signals.defines_a_term(block.lead) for block in section.blocks if block.is_listed)
    body = [line for line in section.page.lines[section.start + 1 : section.own_stop] if line]
    if not signals.names_a_guide(section.title):
        return is_framed and _shows_an_entry(section.title, body)
    if "template" in section.title.lower() or any(line[:2] == "##" or signals.is_about_entries(line) for line in body):
        return True
    return 2 * sum(map(signals.is_about_notes, body)) >= max(len(body), 1)


def _shows_an_entry(title: str, body: list[str]) -> bool:
    """Does a section that is no entry by its title hold an example of one? A heading in its body is a fenced one."""
    examples = (line[3:] for line in body if line.startswith("## "))
    return any(map(signals.has_id, examples)) and not (signals.is_stamped(title) or signals.is_claim(title))


def is_unused_log(page: Page, preface: list[Block], sections: list[Section]) -> bool:
    """Does a log hold nothing but its description and its legend?"""
    if any(block.is_listed for block in preface) or page.length(preface) > 2 * INTRO_LENGTH:
        return False
    for section in sections:
        says_something = section.blocks or signals.is_statement(section.title) or signals.names_an_entry(section.title)
        if says_something and not is_guide(section, is_framed=bool(preface)):
            return False
    # A rule, a comment, a legend or an empty section below the description shows where entries will go.
    has_room = any(kind != BLANK for kind in page.kinds[preface[-1].stop :]) if preface else False
    prose = [block for block in preface if block.label not in FILE_LABELS]
    return all(signals.announces(sentence, above_room=has_room) for sentence in _sentences(page, prose))


def _sentences(page: Page, blocks: list[Block]) -> list[str]:
    texts = ("\n".join(page.lines[block.start : block.stop]) for block in blocks if block.kind != CODE)
    return [sentence for text in texts for piece in re.split(_SENTENCE_END, text) if (sentence := piece.strip())]
