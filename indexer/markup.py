"""reStructuredText and AsciiDoc, respelled as Markdown just far enough to show their headings and fields.

Each line keeps its number, so a hit points at the right place in the file.
"""

import re

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_FIELD = re.compile(r":([\w][\w -]{0,40}):\s+(?=\S)")
_RST_LABEL = re.compile(r"\.\. _[^:]+:")
_ADOC_HEADING = re.compile(r"(={1,6}|#{1,6})\s+(?=\S)")
_ADOC_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```")
_ADOC_SETTING = re.compile(r"//.*|\[\[[^\]]*\]\]|\[#[^\]]*\]|:!?[\w-]+!?:")
_FENCE = "~~~~"


def rst_as_markdown(text: str) -> str:
    lines = [line.rstrip() for line in text.split("\n")]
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
    return "\n".join(lines)


def adoc_as_markdown(text: str) -> str:
    lines = [line.rstrip() for line in text.split("\n")]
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
        else:
            lines[at] = "" if _ADOC_SETTING.fullmatch(line) else _as_text(line.replace(":revdate:", ":date:", 1))
    return "\n".join(lines)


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
