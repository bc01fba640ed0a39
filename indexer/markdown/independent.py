"""Which `###` sections can be left out of a text without changing how the rest of it is cut."""

import re

from . import signals
from .blocks import BLANK, H3, ITEM, MARKER, is_self_contained, scan
from .cutting import lift
from .outline import Section

# Most sections are only prose and bullets, and this says so without a scan. No line may hold a sign
# of a fence or a comment, and none below the first may start as a heading or its underline can.
_PLAIN_LINE = r"(?:[^\n`~<>]++|`(?!``)|~(?!~~)|<(?!!--)|(?<!--)>)*+\n"
_PLAIN_SECTION = re.compile(
    rf"{_PLAIN_LINE}(?:(?![ \ufeff]*+#|==|--){_PLAIN_LINE})*+(?P<marker><!-- mem:id [0-9a-f]{{12}} -->\n++)?"
)


def independent_kind(section: str) -> str:
    """Return "marked" or "unmarked" for one section whose fences and comments reach no other, and else "".

    The rest of a file is cut as if its marked sections were absent. For unmarked ones, that takes `is_flat_log`.
    """
    if not section.startswith("### "):
        return ""
    if plain := _PLAIN_SECTION.fullmatch(section):
        return "marked" if plain["marker"] else "unmarked"
    lines = section.split("\n")
    kinds = [kind for kind in scan(lines) if kind != BLANK]
    if min(kinds[1:], default=BLANK) <= H3 or not is_self_contained(lines):
        return ""
    if MARKER not in kinds:
        return "unmarked"
    return "marked" if kinds[-1] == MARKER else ""


def is_flat_log(text: str, *, h3_entries: bool) -> bool:
    """Is each unmarked section an entry, whatever other such sections there are?

    Only then does no rule count labels or headings across the file, or weigh its length.
    """
    content = lift(text).rest
    tops = content.root.children
    may_be_items = any(block.kind == ITEM or block.lead.startswith(("**", "__")) for block in content.preface)
    if may_be_items or any(top.level != H3 for top in tops):
        return False
    # One title with an id among others without would change what counts as the file's introduction.
    return h3_entries or (all(map(_is_plainly_an_entry, tops)) and len({signals.has_id(t.title) for t in tops}) < 2)


def _is_plainly_an_entry(section: Section) -> bool:
    title = section.title
    roles = (signals.is_part, signals.names_a_guide, signals.names_contents, signals.names_a_legend)
    if section.children or signals.is_placeholder(title) or any(has_role(title) for has_role in roles):
        return False
    return signals.is_stamped(title) and signals.names_an_entry(title)
