"""Say what each line is: heading, list item, code, comment and so on.

This follows CommonMark on well-formed text. It departs where CommonMark would let one slip hide the
rest of a file: an unclosed fence or comment ends at the next heading.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence

# A heading's kind is its level, so `kind <= H3` reads "a heading of level 1 to 3".
H1, H2, H3, H4, H5, H6 = range(1, 7)
BLANK, TEXT, ITEM, ROW, RULE, UNDERLINE, CODE, COMMENT, MARKER = range(7, 16)
# These two open a span of lines; `scan` resolves them.
FENCE, OPEN_COMMENT = 16, 17

MARKER_START, MARKER_END = "<!-- mem:id ", " -->"
BULLET = re.compile(r"[ \t]*+(?:[-*+•]|\d{1,9}[.)])(?:[ \t]++|$)")
FENCE_LINE = re.compile(r"([ \t]*+(?:[-*+] ++|\d{1,9}[.)] ++)?)(`{3,}+(?!.*`)|~{3,}+)(.*)")
UNDERLINE_LINE = re.compile(r" {0,3}(?:=++|-++)\s*+$")
SECTION_OPENER = re.compile(r"###(?:[\s\ufeff]|$)")
# Joined files leave a byte order mark before a heading, and some keyboards a wide or no-break space in it.
_HEADING = re.compile(r"\ufeff? {0,3}(#{1,6}+)(?:[ \t\xa0\u3000]|$)")
_RULE = re.compile(r" {0,3}(?:(?:-[ \t]*+){3,}+|(?:\*[ \t]*+){3,}+|(?:_[ \t]*+){3,}+)$")
_SYNTAX_STARTS = frozenset(" \t#-*+•_`~<|0123456789\ufeff")


def scan(lines: list[str], start: int = 0) -> list[int]:
    """Return the kind of every line. The lines before `start` are frontmatter and count as blank."""
    kinds = [BLANK] * start + [classify(line) for line in lines[start:]]
    if FENCE in kinds or OPEN_COMMENT in kinds:
        _mask_spans(lines, kinds)
    _find_underlined_headings(lines, kinds)
    return kinds


def classify(line: str) -> int:
    """Return the kind of a line seen alone."""
    if not line or line.isspace():
        return BLANK
    if line[0] not in _SYNTAX_STARTS:
        return TEXT
    # The two commonest kinds of line first, for speed.
    if line.startswith(("- **", "* **")) and line[4:5].isalnum():
        return ITEM
    if line.startswith("### "):
        return H3
    stripped = line.strip()
    first = stripped[0]
    if first in "#\ufeff":
        heading = _HEADING.match(line)
        return len(heading[1]) if heading else TEXT
    if first == "|":
        return ROW
    if stripped.startswith("<!--"):
        if "-->" not in stripped:
            return OPEN_COMMENT
        if stripped.find("-->") != len(stripped) - 3:
            return TEXT
        return MARKER if stripped.startswith(MARKER_START) and marker_payload(line) else COMMENT
    if ("```" in line or "~~~" in line) and FENCE_LINE.match(line):
        return FENCE
    if stripped[-1] == first and _RULE.match(line):
        return RULE
    return ITEM if BULLET.match(line) else TEXT


def marker_payload(line: str) -> str:
    line = line.strip()
    return line[len(MARKER_START) : -len(MARKER_END)].strip() if line.endswith(MARKER_END) else ""


def without_bullet(line: str) -> str:
    bullet = BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def heading_text(line: str) -> str:
    """Return a heading as written, without its opening run of `#`."""
    if line.startswith("### "):
        return line[4:].strip()
    opening = _HEADING.match(line)
    return (line[opening.end() :] if opening else line).strip()


def span_ends(lines: list[str], kinds: list[int], indexes: Sequence[int]) -> dict[int, int]:
    """Map each line that could open a fence or a comment to the line that would close it.

    Only `indexes` are looked at. Going backwards keeps this linear however many are never closed.
    """
    ends: dict[int, int] = {}
    # Per fence character, the bare fences below that no nearer and longer one hides, nearest last.
    # A fence in column one is not closed by a deeply indented one, so those have a stack of their own.
    closers: dict[tuple[str, bool], list[tuple[int, int]]] = {}
    comment_end, is_arrow = None, False
    for index in reversed(indexes):
        line, kind = lines[index], kinds[index]
        if kind == FENCE and (fence := FENCE_LINE.match(line)):
            lead, run, info = fence.groups()
            for length, closer in reversed(closers.get((run[0], not lead), ())):
                if length >= len(run):
                    ends[index] = closer
                    break
            if not info.strip() and not lead.strip():
                for shallow in (False, True) if len(lead.expandtabs(4)) < 4 else (False,):
                    stack = closers.setdefault((run[0], shallow), [])
                    while stack and stack[-1][0] <= len(run):
                        stack.pop()
                    stack.append((len(run), index))
        if kind == OPEN_COMMENT and comment_end is not None:
            ends[index] = comment_end
        if "<!--" in line:
            comment_end = None  # A later `-->` belongs to this comment, not to an earlier one.
        elif "-->" in line:
            comment_end, is_arrow = index, not line.rstrip().endswith("-->")
        elif kind <= H6 and is_arrow:
            comment_end = None  # An arrow in a later section.
    return ends


def is_self_contained(lines: list[str]) -> bool:
    """Could none of these lines open or close a fence or a comment in the text around them?"""
    kinds = [classify(line) for line in lines]
    sealed = _mask_sealed_sections(lines, kinds)
    outside = (index for index in range(len(lines)) if index not in sealed)
    return not any(kinds[i] == FENCE or "<!--" in lines[i] or "-->" in lines[i] for i in outside)


def _mask_spans(lines: list[str], kinds: list[int]) -> None:
    """Turn fences and comments into CODE and COMMENT lines."""
    sealed = _mask_sealed_sections(lines, kinds)
    outside = [index for index in range(len(lines)) if index not in sealed]
    ends = span_ends(lines, kinds, outside)
    headings = [index for index, kind in enumerate(kinds) if H2 <= kind <= H6 and lines[index][0] == "#"]
    headings.append(len(lines))
    for index in _fences_left_open(lines, [i for i in outside if kinds[i] == FENCE], ends, headings):
        del ends[index]
    for index in outside:
        kind = kinds[index]
        if kind not in (FENCE, OPEN_COMMENT):
            continue
        if index in ends:
            _mask(lines, kinds, index, ends[index] + 1)
        elif kind == OPEN_COMMENT:
            kinds[index] = TEXT
        else:
            stop = headings[bisect_right(headings, index)]
            if lines[index][0] not in "`~":  # In a list, the next item ends it too.
                items = (i for i in range(index + 1, stop) if kinds[i] == ITEM and lines[i][0] not in " \t")
                stop = next(items, stop)
            _mask(lines, kinds, index, stop)


def _mask(lines: list[str], kinds: list[int], start: int, stop: int) -> None:
    masked = CODE if kinds[start] == FENCE else COMMENT
    kinds[start:stop] = [BLANK if kind == BLANK else masked for kind in kinds[start:stop]]
    if BULLET.match(lines[start]):
        kinds[start] = ITEM


def _mask_sealed_sections(lines: list[str], kinds: list[int]) -> set[int]:
    """Read alone each section that is well formed from its `###` to its marker, and return their lines.

    Nothing in such a section can then close a fence or a comment that was left open above it.
    """
    sealed: set[int] = set()
    start = None
    for index, kind in enumerate(kinds):
        if kind == H3 and lines[index][0] == "#":
            start = index
        elif kind == MARKER and start is not None and lines[index][0] == "<":
            section_lines, section = lines[start:index], kinds[start:index]
            if _mask_well_formed(section_lines, section):
                kinds[start:index] = section
                sealed.update(range(start, index + 1))
            start = None
    return sealed


def _mask_well_formed(lines: list[str], kinds: list[int]) -> bool:
    ends = span_ends(lines, kinds, range(len(lines))) if FENCE in kinds or OPEN_COMMENT in kinds else {}
    for index in range(1, len(lines)):
        if index in ends and kinds[index] in (FENCE, OPEN_COMMENT):
            _mask(lines, kinds, index, ends[index] + 1)
        elif kinds[index] <= H3 or kinds[index] in (FENCE, OPEN_COMMENT):
            return False
    return True


def _fences_left_open(lines: list[str], fences: list[int], ends: dict[int, int], headings: list[int]) -> list[int]:
    """Find the fences whose seeming closer belongs to a later entry's code.

    Such a fence runs over a heading, and the fences below pair up only when it is left out.
    """
    left_open = []
    pairs_up = [False] * len(fences) + [True]
    for position in reversed(range(len(fences))):
        index = fences[position]
        if index not in ends:
            continue
        after = bisect_right(fences, ends[index])
        heading = headings[bisect_right(headings, index)]
        opener = lines[index].strip()
        is_example = heading == index + 1 or opener.endswith(("markdown", "md"))
        crosses_heading = heading < ends[index] and not is_example
        last_inside = lines[fences[after - 2]][:200].strip() if after - 2 > position else ""
        holds_opener = crosses_heading and last_inside.startswith(lines[ends[index]][:200].strip())
        pairs_up[position] = pairs_up[after] and not holds_opener
        if crosses_heading and not pairs_up[position] and pairs_up[bisect_right(fences, heading)]:
            left_open.append(index)
            pairs_up[position] = True
    return left_open


def _find_underlined_headings(lines: list[str], kinds: list[int]) -> None:
    """Take a lone line over `===` or `---` as a heading, unless the dashes look like a separator."""
    uses_hashes = False
    for index, kind in enumerate(kinds):
        if kind in (H2, H3):
            uses_hashes = True
        elif index and kinds[index - 1] == TEXT and lines[index].startswith(("==", "--")):
            alone = index == 1 or kinds[index - 2] in (BLANK, RULE, UNDERLINE, CODE, COMMENT)
            if not alone or kind not in (TEXT, RULE) or not UNDERLINE_LINE.match(lines[index]):
                continue
            above, underline = lines[index - 1].rstrip(), lines[index].rstrip()
            reads_as_text = above.endswith((".", "。")) or above.startswith(("**", " ", "[")) or len(above) > 120
            if underline[0] == "=":
                kinds[index - 1 : index + 1] = H1, UNDERLINE
            elif not reads_as_text and not (uses_hashes and len(underline) == 3):
                kinds[index - 1 : index + 1] = H2, UNDERLINE
