"""Tell a file that is one record (an ADR, a proposal, a note) from a file that collects entries."""

from collections import Counter

from . import signals
from .blocks import CODE, H1, H3
from .outline import Page, Section

_SAMPLE = 200  # This many headings are enough to tell a file's shape.
_ESSAY_LENGTH = 3000
_ESSAY_SECTION_LENGTH = 700


def is_one_record(page: Page, root: Section, title: str, front: dict[str, str], name: str) -> bool:
    sections = _descendants(root)
    tops = [top for child in root.children for top in _with_parts_below(child)]
    top_parts = Counter(signals.bare(top.title) for top in tops[:_SAMPLE] if signals.is_part(top.title))
    numbered = signals.names_a_record(name) or signals.names_a_record(title or front.get("title", ""))
    if _is_log(root.children) or (not numbered and (_is_log(sections) or _parts_recur(top_parts))):
        return False
    if numbered or is_note(front):
        return True
    if len(top_parts) >= 2 and 3 * len(top_parts) >= len(tops):
        return True
    parts = Counter(signals.bare(section.title) for section in sections[:_SAMPLE] if signals.is_part(section.title))
    if _parts_recur(parts):
        return False
    if tops and "status" in front and "title" in front and parts:
        return True
    return _is_essay(page, len(sections), has_parts=bool(top_parts))


def is_note(front: dict[str, str]) -> bool:
    return "name" in front and "description" in front


def is_decision_log(root: Section, title: str, name: str) -> bool:
    """Is this a log that opens with `Decision`? It may hold one entry so far, but it is no ADR."""
    is_log = "log" in signals.words(title.lower()) or name.lower().endswith("log.md")
    opens_with_decision = any(signals.is_decision(first.title) for first in root.children[:1])
    return is_log and opens_with_decision and not signals.names_a_record(name)


def is_adr(root: Section, title: str, name: str) -> bool:
    return (
        signals.names_an_adr(name)
        or signals.names_an_adr(title)
        or any(signals.is_decision(section.title) for section in root.children)
    )


def has_parts(section: Section) -> bool:
    """Are the subsections the parts of one entry, such as Context and Decision?"""
    parts = [signals.bare(child.title) for child in section.children if signals.is_part(child.title)]
    distinct = len(set(parts))
    return distinct == len(parts) and 2 * distinct >= len(section.children) and not _is_log(section.children)


def _with_parts_below(section: Section) -> list[Section]:
    """A document may use H1 for some of its parts, which makes the later H2s their children."""
    return [section, *section.children] if section.level == H1 else [section]


def _descendants(section: Section) -> list[Section]:
    found = [child for child in section.children if child.level <= H3]
    for child in found:  # Grows as it is read.
        found.extend(below for below in child.children if below.level <= H3)
    return found


def _is_log(sections: list[Section]) -> bool:
    sample = sections[:_SAMPLE]
    return 2 * sum(signals.is_stamped(section.title) for section in sample) >= max(len(sample), 1)


def _parts_recur(parts: Counter[str]) -> bool:
    return 2 * len(parts) <= parts.total() + 1 and parts.total() > len(parts)


def _is_essay(page: Page, section_count: int, *, has_parts: bool) -> bool:
    """Is this long running prose, in sections too long to be notes?"""
    length = sum(map(len, page.lines))
    if length < _ESSAY_LENGTH / (1 + has_parts):
        return False
    prose = sum(
        len(line) for line, kind in zip(page.lines, page.kinds, strict=True) if line[:1].isalpha() or kind == CODE
    )
    return 2 * prose > length and length * (1 + has_parts) > _ESSAY_SECTION_LENGTH * (section_count + 1)
