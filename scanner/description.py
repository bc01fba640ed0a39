"""One line on what a project is."""

import re

from indexer.base.text import clip, one_line, well_formed
from indexer.secrets import mask

MAX_DESCRIPTION = 200
_README_START = 12_000
_PLACEHOLDERS = ("add your description", "a new flutter project", "todo:", "${", "$(", "file:", "attr:", "## ", "[![")
_HIDDEN = re.compile(
    r"(?=[-<`~>])"  # One test at each character, in place of five.
    r"(?:\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)|^(```|~~~).*?(?:^\1|\Z)|<(style|script|table)\b.*?(?:</\2>|\Z)"
    r"|^> ?\[![^\n]*+(?:\n>[^\n]*+)*+)",
    re.S | re.M,
)
_HEADING = re.compile(r"^[#=]{1,6} (.*)|^(.++)\n[=~^*-]{3,}+ *$|<h[1-6][^<>]{0,200}>((?s:.{0,500}?))</h[1-6]>", re.M)
_INTRODUCTION = re.compile(r"\W*+(?:about|overview|introduction|description|summary|what|why)\b", re.I)
_TARGET = r"(?:\((?:[^()\n]|\([^()\n]{0,200}+\)){0,1000}+\)|\[[^\[\]\n]{0,200}+\])"
_IMAGE = re.compile(rf"!\[[^\[\]]{{0,200}}+\]{_TARGET}?|<[^<>]{{0,1000}}+>|\|[\w-]{{1,50}}+\|")
_LINK = re.compile(rf"(?<!\w)\[(?!masked\])([^\[\]]{{0,200}}+)\]{_TARGET}?")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_QUOTE_MARK = re.compile(r"(?m)^> ?#*+")
_EMPHASIS = re.compile(r"\*\*|(?<!\w)[*_]|[*_](?!\w)|`")
_NOT_PROSE = re.compile(
    r"\.\. |:\w|\||[-*+] |\d++\. |\[[^\]]*+\]:|https?://|\$ |image:"
    r"|[\W_]*+(?:Note|Warning|Important|See|Try[\W_]++it)(?![a-z])"
)


def tidy_description(text: str) -> str:
    """Masked before it is cut, so that no part of a credential stays."""
    text = one_line(well_formed(text[:_README_START]))
    return "" if text.lower().startswith(_PLACEHOLDERS) else clip(mask(text), MAX_DESCRIPTION)


def describe_from_readme(text: str) -> str:
    """The first prose under the title or in an introduction, past badges and notices. Else the title."""
    text = _HIDDEN.sub("\n", text[:_README_START])
    title, start, wanted = None, 0, True
    for heading in _HEADING.finditer(text):
        if wanted and (prose := _first_prose(text[start : heading.start()])):
            return prose
        words = heading[1] or heading[2] or heading[3] or ""
        wanted = title is None or bool(_INTRODUCTION.match(words))
        title, start = words if title is None else title, heading.end()
    return _first_prose(text[start:] if wanted else "") or _plain(_IMAGE.sub("", title or ""))


def _first_prose(text: str) -> str:
    if not text:
        return ""
    for paragraph in _BLANK_LINE.split(_QUOTE_MARK.sub("", text)):
        paragraph = _IMAGE.sub("", paragraph).strip()
        if paragraph and not _NOT_PROSE.match(paragraph) and sum(map(str.isalpha, _LINK.sub("", paragraph)[:99])) >= 5:
            return _plain(paragraph)
    return ""


def _plain(text: str) -> str:
    if "_" in text or "*" in text:  # Taking these out could leave a credential that is no longer known as one.
        text = mask(text)
    text = _EMPHASIS.sub("", _LINK.sub(r"\1", text))
    if "&" in text:
        from html import unescape

        text = unescape(re.sub(r"&#\d{9,}", "", text))
    return tidy_description(text)
