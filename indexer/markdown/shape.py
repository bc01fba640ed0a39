"""The first question about a file: is it one document, or a log of many entries?"""

from collections import Counter

from . import signals
from .blocks import CODE, H1, H3
from .content import INTRO_LENGTH, Content, label
from .dates import leading_date
from .outline import Section

_SAMPLE = 200  # This many headings are enough to tell a file's shape.
_ESSAY_LENGTH = 3000
_ESSAY_SECTION_LENGTH = 700
_DESCRIBING_KEYS = frozenset({"title", "description", "tags", "symptoms"})


def is_document(content: Content, front: dict[str, str], name: str, *, h3_entries: bool) -> bool:
    """The first sign that fits decides."""
    if h3_entries and H3 in content.page.kinds:
        return False
    title = content.title or front.get("title", "")
    is_note = "name" in front and "description" in front
    is_record = is_note or signals.names_a_record(name) or signals.names_a_record(title)
    is_log = signals.names_a_log(title) or signals.names_a_log(signals.stem(name))
    if not content.root.children:
        is_one = is_record or ("title" in front and signals.is_claim(title) and not is_log)
        return _is_plain_document(content, is_one=is_one, is_note=is_note, is_log=is_log, h3_entries=h3_entries)

    children = content.root.children[:_SAMPLE]
    # A document may use H1 for some of its parts, which makes the later H2s their children.
    tops = [top for child in children for top in ([child, *child.children] if child.level == H1 else [child])]
    sections = [section for section in content.root.descendants() if section.level <= H3][:_SAMPLE]
    parts = _parts(tops[:_SAMPLE])
    is_described = not _DESCRIBING_KEYS.isdisjoint(front)
    if not (content.preface or content.any_in(children)) or _are_stamped(children):
        return False
    if is_record or (is_described and not is_log and len(parts) == parts.total() >= 2):
        return True
    if _are_stamped(sections) or _recur(parts):
        return False
    if name.endswith(".mdc") and front:  # An editor applies such a rule as a whole.
        return True
    if signals.is_decision(children[0].title) and f"{title} {signals.stem(name)} ".lower().count("log "):
        return False  # A decision log that has one entry so far.
    if len(parts) >= 2 and 3 * len(parts) >= len(tops):
        return True
    if _recur(_parts(sections)) or _share_a_field(content, sections):
        return False
    if is_log or not title:
        return (bool(parts) and {"title", "status"} <= front.keys()) or _is_essay(content, sections, bool(parts))
    if is_described or parts or leading_date(name):
        return True
    return not _hold_lessons(content, sections) or _is_essay(content, sections, False)


def is_adr(content: Content, name: str) -> bool:
    has_decision = any(signals.is_decision(section.title) for section in content.root.children)
    return has_decision or signals.names_an_adr(name) or signals.names_an_adr(content.title)


def _is_plain_document(content: Content, *, is_one: bool, is_note: bool, is_log: bool, h3_entries: bool) -> bool:
    """For a file with no sections: is it prose, as opposed to a list or the preface of a log that is still empty?"""
    title, blocks = content.title, content.preface
    if not blocks:
        is_a_rule = signals.advises(title) or (signals.is_statement(title) and not signals.announces(title))
        return is_a_rule or (is_note and not h3_entries)
    if content.is_list(blocks) or content.paragraph_items(blocks, title):
        return is_one and not h3_entries
    is_short = content.length(blocks) <= INTRO_LENGTH and not content.has_fields(blocks)
    may_be_preface = content.is_instructions(blocks) or (is_log and is_short)
    return is_one or not (title and may_be_preface and content.only_describes_the_file(blocks))


def _are_stamped(sections: list[Section]) -> bool:
    return 2 * sum(signals.is_stamped(section.title) for section in sections) >= max(len(sections), 1)


def _parts(sections: list[Section]) -> Counter[str]:
    return Counter(signals.bare(section.title) for section in sections if signals.is_part(section.title))


def _recur(parts: Counter[str]) -> bool:
    return 2 * len(parts) <= parts.total() + 1 and parts.total() > len(parts)


def _hold_lessons(content: Content, sections: list[Section]) -> bool:
    """Are most headings lessons in themselves, or are all of them only categories over lessons?"""
    leaves = [section for section in sections if not section.children]
    if 2 * sum(signals.is_claim(leaf.title) for leaf in leaves) > len(leaves):
        return True
    return bool(leaves) and all(
        content.is_category(content.of(leaf), leaf.title) and not signals.tells_a_story(leaf.title) for leaf in leaves
    )


def _share_a_field(content: Content, sections: list[Section]) -> bool:
    """Are most sections filled in on one form, as the entries of a log are?"""
    filled = [blocks for section in sections if (blocks := content.of(section))]
    labels = Counter(name for blocks in filled for name in set(map(label, blocks)) if name)
    return any(count > 1 and 2 * count > len(filled) for count in labels.values())


def _is_essay(content: Content, sections: list[Section], has_parts: bool) -> bool:
    """Is this long running prose, in sections too long to be notes?"""
    lines, kinds, _ = content.page
    length = sum(map(len, lines))
    if length * (1 + has_parts) < max(_ESSAY_LENGTH, _ESSAY_SECTION_LENGTH * (len(sections) + 1)):
        return False
    return (
        2 * sum(len(line) for line, kind in zip(lines, kinds, strict=True) if line[:1].isalpha() or kind == CODE)
        > length
    )
