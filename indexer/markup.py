"""reStructuredText and AsciiDoc, respelled as Markdown just far enough to show their headings and fields.

Each line keeps its number, so a hit points at the right place in the file.
"""

import re
from itertools import pairwise

from indexer.markdown import split_frontmatter

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_FIELD = re.compile(r":(\w[\w -]{0,40}):\s+(?=\S)")
_RST_BARE_FIELD = re.compile(r":\w[\w -]{0,40}:")
_RST_LABEL = re.compile(r"\.\. _[^:]+:")
# All that opens with two dots, and is no target, footnote, substitution or directive.
_RST_COMMENT = re.compile(r"\.\.(?: ++(?![_\[|]|\S+ ?::(?: |$))|$)")
_RST_CODE = re.compile(r"\.\. +(?:code|code-block|sourcecode|parsed-literal)::|(?!\.\. )\S.*::$|::$")
_ADOC_FIELD = re.compile(r"(\w[\w -]{0,40})::\s+(?=\S)|(?:[*-] )?\*(\w[\w -]{0,40})(?::\*|\*:)\s+(?=\S)")
_ADOC_HEADING = re.compile(r"(={1,6}|#{1,6})\s+(?=\S)")
_ADOC_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```")
_ADOC_SETTING = re.compile(r"//.*|\[\[[^\]]*\]\]|\[#[^\]]*\]|:!?[\w-]+!?:")
_FENCE = "~~~~"


def rst_as_markdown(text: str) -> str:
    front, lines = _front_and_lines(text)
    fences = _respell_indented(lines)
    styles: list[tuple[str, bool]] = []  # A heading's level is the order in which its style first appears.
    for at, line in enumerate(lines):
        if at and _underlines(line, lines[at - 1]):
            is_overlined = at > 1 and lines[at - 2] == line
            if lines[at - 1][0].isspace() and not is_overlined:
                continue
            style = (line[0], is_overlined)
            is_title = not styles
            if style not in styles:
                styles.append(style)
            lines[at - 1], lines[at] = _heading(lines[at - 1], styles.index(style) + 1, is_title=is_title), ""
            if is_overlined:
                lines[at - 2] = ""
        elif _RST_LABEL.fullmatch(line):
            lines[at] = ""
        else:
            lines[at] = _as_text(line)
    for at in fences:  # Only now, since a fence looks like an underline.
        lines[at] = _FENCE
    return "\n".join(front + lines)


def adoc_as_markdown(text: str) -> str:
    front, lines = _front_and_lines(text)
    closing = ""  # Of the listing or comment that the line is in.
    is_title = True
    for at, line in enumerate(lines):
        if closing:
            if closing[0] == "/":
                lines[at] = ""
            elif line == closing:
                lines[at] = _FENCE
            closing = "" if line == closing else closing
        elif heading := _ADOC_HEADING.match(line):
            lines[at] = _heading(
                line[heading.end() :].removesuffix(f" {heading[1]}"), len(heading[1]), is_title=is_title
            )
            is_title = False
        elif at and _is_old_style_heading(lines[at - 1], line):
            lines[at - 1], lines[at] = _heading(lines[at - 1], "=-~^".index(line[0]) + 1, is_title=is_title), ""
            is_title = False
        elif _ADOC_VERBATIM.fullmatch(line) or line.startswith("```"):
            closing = "```" if line[0] == "`" else line
            lines[at] = "" if line[0] == "/" else _FENCE
        elif field := _ADOC_FIELD.match(line):
            lines[at] = f"{field[1] or field[2]}: {line[field.end() :]}"
        else:
            lines[at] = "" if _ADOC_SETTING.fullmatch(line) else _as_text(line.replace(":revdate:", ":date:", 1))
    return "\n".join(front + lines)


def _front_and_lines(text: str) -> tuple[list[str], list[str]]:
    """Site generators put frontmatter above these formats too. Its closing rule is no underline."""
    lines = [line.rstrip() for line in text.split("\n")]
    size = split_frontmatter(text)[1] if lines[0] == "---" else 0
    return lines[:size], lines[size:]


def _respell_indented(lines: list[str]) -> list[int]:
    """Empties comments, and lifts a field's value to its name. Returns the blank lines that enclose code.

    Otherwise the word `rejected` in a template's comment, or in an example, would pass for the status.
    """
    fences: list[int] = []
    starts = [at for at, line in enumerate(lines) if line and not line[0].isspace()]
    for start, stop in pairwise([*starts, len(lines)]):
        line, indented = lines[start], [at for at in range(start + 1, stop) if lines[at]]
        if _RST_COMMENT.match(line):
            end = start + 1 if line == ".." and start + 1 not in indented else stop  # An empty one ends at once.
            lines[start:end] = [""] * (end - start)
        elif indented[:1] == [start + 1] and _RST_BARE_FIELD.fullmatch(line):
            lines[start : start + 2] = f"{line} {lines[start + 1].strip()}", ""
        elif indented and _RST_CODE.match(line):
            opening = next((at for at in range(start + 1, indented[-1]) if not lines[at]), None)
            closing = indented[-1] + 1
            if opening and closing == len(lines):
                fences.append(opening)
            elif opening and closing < stop:
                fences += [opening, closing]
    return fences


def _underlines(line: str, above: str) -> bool:
    is_long_enough = len(line) >= min(len(above.strip()), 3)
    return bool(above and is_long_enough and _ADORNMENT.fullmatch(line) and not _ADORNMENT.fullmatch(above))


def _is_old_style_heading(above: str, line: str) -> bool:
    return above[:1].isalnum() and abs(len(line) - len(above)) <= 1 and _underlines(line, above) and line[0] in "=-~^"


def _heading(title: str, level: int, *, is_title: bool) -> str:
    """The first heading is the document's title, and the only one of its level."""
    return f"{'#' * (1 if is_title else min(max(level, 2), 6))} {title.strip()}"


def _as_text(line: str) -> str:
    if field := _FIELD.match(line):
        return f"{field[1]}: {line[field.end() :]}"
    return f"\\{line}" if line.startswith("# ") else line
