"""Lift out the `###` sections that carry our marker, so that the rest is cut as if they were absent."""

from .blocks import BLANK, H3, ITEM, MARKER, ROW, TEXT, heading_text
from .dates import leading_date
from .entries import Cut, Place, section_entry
from .fields import field
from .outline import Page
from .signals import is_part


def lift_marked(page: Page) -> tuple[list[Cut], Page]:
    """Return the marked entries, and the page without them.

    An appended entry lands under whatever heading came last, so it inherits no context and no date.
    """
    lines, kinds, numbers = page
    if MARKER not in kinds:
        return [], page
    entries = []
    kept: list[int] = []
    in_list = False  # Whether the unmarked text so far ends among items or rows.
    starts = [index for index, kind in enumerate(kinds) if kind <= H3]
    for start, stop in zip([0, *starts], [*starts, len(lines)], strict=True):
        section = kinds[start:stop]
        if not section:
            continue
        if section[0] == H3 and MARKER in section:
            after_marker = stop - section[::-1].index(MARKER)
            tail = next((i for i in range(after_marker, stop) if kinds[i] != BLANK), None)
            # Someone who adds to the file's list at the bottom is not adding to our entry.
            end = after_marker if in_list and tail is not None and _is_listed(page, tail) else stop
            entries.append(section_entry(page, start, end, heading_text(lines[start]), Place()))
            kept.extend(range(end, stop))
            continue
        kept.extend(range(start, stop))
        in_list = section[0] != H3 and any(_is_listed(page, index) for index in range(start, stop))
    return entries, Page([lines[i] for i in kept], [kinds[i] for i in kept], [numbers[i] for i in kept])


def _is_listed(page: Page, index: int) -> bool:
    line, kind = page.lines[index], page.kinds[index]
    if kind == ITEM:
        labelled = field(line)
        return not (labelled and is_part(labelled[0]))
    return kind == ROW or (kind == TEXT and leading_date(line[:30]) is not None)
