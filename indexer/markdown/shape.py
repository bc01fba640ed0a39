"""The first question about a file: is it one document, or a log of many entries?"""

from collections import Counter

from . import signals
from .blocks import CODE, H1, H3
from .content import Content
from .dates import leading_date
from .outline import Section
from .preface import is_unused_log

_SAMPLE = 200  # This many headings are enough to tell a file's shape.
_ESSAY_LENGTH, _ESSAY_SECTION_LENGTH = 3000, 700
_DESCRIBING_KEYS = frozenset({"title", "description", "tags", "symptoms"})


def guess_shape(content: Content, front: dict[str, str], name: str, *, h3_entries: bool) -> str:
    """Return "document", "log", or "unused" for a log that waits for its first entry."""
    if h3_entries and H3 in content.page.kinds:
        return "log"
    title = content.title or front.get("title", "")
    is_record = {"name", "description"} <= front.keys() or any(map(signals.names_a_record, (name, title)))
    is_log = signals.names_a_log(title) or signals.names_a_log(signals.stem(name))
    blocks = content.preface
    if not content.sections and not blocks:  # The title may say it all.
        is_rule = signals.advises(title) or (signals.is_statement(title) and not signals.announces(title))
        return "document" if is_record or is_rule else "unused"
    if is_log and content.title and not is_record and is_unused_log(content.page, blocks, content.sections):
        return "unused"
    if content.sections:
        is_form = signals.names_a_template(signals.stem(name))
        is_one = _is_one_subject(content, front, name, is_record=is_record or is_form, is_log=is_log)
    else:
        is_subject = _is_editor_rule(front, name) or ("title" in front and signals.is_claim(title))
        is_one = is_record or (is_subject and not is_log)
        is_one = (is_one and not h3_entries) or not (content.is_list(blocks) or content.paragraph_items(blocks))
    return "document" if is_one else "log"


def _is_one_subject(content: Content, front: dict[str, str], name: str, *, is_record: bool, is_log: bool) -> bool:
    """For a file with sections, the first sign that fits decides."""
    children = content.root.children[:_SAMPLE]
    # A document may use H1 for some of its parts, which makes the later H2s their children.
    tops = [top for child in children for top in ([child, *child.children] if child.level == H1 else [child])]
    sections = [section for section in content.sections if section.level <= H3][:_SAMPLE]
    parts = Counter(signals.bare(top.title) for top in tops[:_SAMPLE] if signals.is_part(top.title))
    is_described = not _DESCRIBING_KEYS.isdisjoint(front)
    if not (content.preface or any(child.has_text() for child in children)) or _are_stamped(children):
        return False
    if is_record or (is_described and not is_log and len(parts) == parts.total() >= 2):
        return True
    if _are_stamped(sections) or parts.total() >= max(2 * len(parts) - 1, 2):  # The parts repeat.
        return False
    if _is_editor_rule(front, name):
        return True
    if len(parts) >= 2 and 3 * len(parts) >= len(tops):
        return not (is_log and signals.is_decision(children[0].title))  # A decision log may have one entry so far.
    if _share_a_form(sections):
        return False
    if is_log or not (content.title or "title" in front):
        return (bool(parts) and {"title", "status"} <= front.keys()) or _is_essay(content, sections, bool(parts))
    if is_described or parts or leading_date(name):
        return True
    return not _hold_lessons(content, sections) or _is_essay(content, sections, has_parts=False)


def _is_editor_rule(front: dict[str, str], name: str) -> bool:
    """An editor applies such a rule as a whole."""
    return name.endswith(".mdc") and bool(front)


def _are_stamped(sections: list[Section]) -> bool:
    return 2 * sum(signals.is_stamped(section.title) for section in sections) >= max(len(sections), 1)


def _share_a_form(sections: list[Section]) -> bool:
    """Do most sections have the same field or the same subsection, as the entries of a log do?"""
    fields = [{block.label for block in blocks} for section in sections if (blocks := section.blocks)]
    parts = [{child.title for child in s.children if signals.is_part(child.title)} for s in sections if s.children]
    counts = ((Counter(name for form in forms for name in form if name), len(forms)) for forms in (fields, parts))
    return any(count > max(total // 2, 1) for names, total in counts for count in names.values())


def _hold_lessons(content: Content, sections: list[Section]) -> bool:
    """Are most headings lessons in themselves, or are all of them only categories over lessons?"""
    leaves = [section for section in sections if not section.children]
    categories = (content.is_category(s) and not signals.tells_a_story(s.title) for s in leaves)
    return 2 * sum(signals.is_claim(leaf.title) for leaf in leaves) > len(leaves) or (bool(leaves) and all(categories))


def _is_essay(content: Content, sections: list[Section], has_parts: bool) -> bool:
    """Is this long running prose, in sections too long to be notes?"""
    lines, kinds, _ = content.page
    length = sum(map(len, lines))
    prose = (len(line) for line, kind in zip(lines, kinds, strict=True) if line[:1].isalpha() or kind == CODE)
    needed = max(_ESSAY_LENGTH, _ESSAY_SECTION_LENGTH * (len(sections) + 1)) // (2 if has_parts else 1)
    return length >= needed and 2 * sum(prose) > length
