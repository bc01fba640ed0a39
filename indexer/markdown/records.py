"""Tell a file that is one record (an ADR, a proposal, a note) from a file that collects entries."""

from collections import Counter

from . import signals
from .blocks import CODE, H3
from .outline import Page, Section

_ESSAY_LENGTH = 3000
_ESSAY_SECTION_LENGTH = 700


def is_one_record(page: Page, root: Section, title: str, front: dict[str, str], name: str) -> bool:
    sections = _descendants(root)
    tops = root.children
    top_parts = Counter(signals.bare(top.title) for top in tops if signals.is_part(top.title))
    numbered = signals.names_a_record(name) or signals.names_a_record(title or front.get("title", ""))
    if _is_log(tops) or (not numbered and (_is_log(sections) or _parts_recur(top_parts))):
        return False
    if numbered or ("description" in front and "name" in front):
        return True
    if len(top_parts) >= 2 and 3 * len(top_parts) >= len(tops):
        return True
    parts = Counter(signals.bare(section.title) for section in sections if signals.is_part(section.title))
    if _parts_recur(parts):
        return False
    if tops and "status" in front and "title" in front and parts:
        return True
    return _is_essay(page, len(sections), has_parts=bool(top_parts))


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


def _descendants(section: Section) -> list[Section]:
    found = [child for child in section.children if child.level <= H3]
    for child in found:  # Grows as it is read.
        found.extend(below for below in child.children if below.level <= H3)
    return found


def _is_log(sections: list[Section]) -> bool:
    sample = sections[:200]
    return 2 * sum(signals.is_stamped(section.title) for section in sample) >= max(len(sample), 1)


def _parts_recur(parts: Counter[str]) -> bool:
    return 2 * len(parts) <= parts.total() + 1 and parts.total() > len(parts)


def _is_essay(page: Page, section_count: int, *, has_parts: bool) -> bool:
    """Is this long running prose, in sections too long to be notes?"""
    length = sum(map(len, page.lines))
    if length < _ESSAY_LENGTH / (1 + has_parts):
        return False
    prose = sum(
        len(line)
        for line, kind in zip(page.lines, page.kinds, strict=True)
        if line[:1].isalpha() or kind == CODE
    )
    return 2 * prose > length and length * (1 + has_parts) > _ESSAY_SECTION_LENGTH * (section_count + 1)
