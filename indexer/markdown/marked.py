"""Lift out the `###` sections that carry our marker, so that the rest is cut as if they were absent."""

from .blocks import BLANK, H3, MARKER, heading_text
from .entries import Cut, Place, section_entry
from .outline import Page, Section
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
        section, end = kinds[start:stop] or [BLANK], start
        if section[0] == H3 and MARKER in section:
            after_marker = stop - section[::-1].index(MARKER)
            # Someone who adds to the file's list at the bottom is not adding to our entry.
            end = after_marker if in_list and any(_are_listed(page, after_marker, stop)[:1]) else stop
            entries.append(section_entry(Section(page, H3, heading_text(lines[start]), start, end), Place()))
        else:
            in_list = section[0] != H3 and any(_are_listed(page, start, stop))
        kept.extend(range(end, stop))
    return entries, Page([lines[i] for i in kept], [kinds[i] for i in kept], [numbers[i] for i in kept])


def _are_listed(page: Page, start: int, stop: int) -> list[bool]:
    """For each block of these lines: is it an item or a row, and no field of an entry?"""
    return [block.is_listed and not is_part(block.label) for block in Section(page, 0, "", start - 1, stop).blocks]
