"""One line on what a project is."""

import re

from indexer.secrets import mask
from indexer.text import clip, one_line, well_formed

MAX_DESCRIPTION = 200
_README_START = 12_000
_PLACEHOLDERS = (
    "add your description here",
    "a new flutter project",
    "todo",
    "${",
    "$(",
    "file:",
    "attr:",
    "## ",
    "[![",
)
_HIDDEN = re.compile(
    r"\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)|^(```|~~~).*?(?:^\1|\Z)|<(h[1-6]|style|script|table)\b.*?(?:</\2>|\Z)",
    re.S | re.M,
)
_HEADING = re.compile(r"^(?:[#=]{1,6} .*|.*\n[=~^*-]{3,}+ *$|[=~^*-]{3,}+ *$)", re.M)
_TARGET = r"(?:\((?:[^()\n]|\([^()\n]{0,200}+\)){0,1000}+\)|\[[^\[\]\n]{0,200}+\])"
_IMAGE = re.compile(rf"!\[[^\[\]]{{0,200}}+\]{_TARGET}?|<[^<>]{{0,1000}}+>|\|[\w-]{{1,50}}+\|")
_LINK = re.compile(rf"\[([^\[\]]{{0,200}}+)\]{_TARGET}")
_NOT_PROSE = re.compile(r"\.\. |:\w|\||[-*+] |\d++\. |\[[^\]]*+\]:|\[!|https?://|\$ |image:")


def tidy_description(text: str) -> str:
    """Masked before it is cut, so that no part of a credential stays."""
    text = one_line(well_formed(text[:_README_START]))
    return "" if text.lower().startswith(_PLACEHOLDERS) else clip(mask(text), MAX_DESCRIPTION)


def describe_from_readme(text: str) -> str:
    """The first paragraph of prose, past the title, badges and notices."""
    text = _HEADING.sub("\n", re.sub(r"(?m)^> ?", "", _HIDDEN.sub("\n", text[:_README_START])))
    for paragraph in re.split(r"\n[ \t]*+\n", text):
        paragraph = _IMAGE.sub("", paragraph).strip()
        if _NOT_PROSE.match(paragraph) or len(re.findall(r"\w", _LINK.sub("", paragraph)[:500])) < 5:
            continue
        paragraph = re.sub(r"\*\*|(?<!\w)[*_]|[*_](?!\w)|`", "", _LINK.sub(r"\1", mask(paragraph)))
        if "&" in paragraph:
            from html import unescape

            paragraph = unescape(re.sub(r"&#\d{9,}", "", paragraph))
        return tidy_description(paragraph)
    return ""
