"""A lesson's first wording, from what a fix's author wrote, without the bookkeeping around it."""

import re
from collections.abc import Iterator

from indexer.base.text import clip, one_line, unify_newlines
from recall.code.history.fixes import PastFix

MAX_TITLE = 160
MAX_BODY = 1500
_READ = 20_000  # Characters of a message.

# A list of issues can be read in one way only. Else each issue in it would double the time of a match that fails.
_LINK = r"(?>https?://\S{1,200}/(?:issues|pulls?|merge_requests)/\d(?:\S*[^\s,;.)\]])?)"
_ISSUE = rf"(?:(?:[\w.-]{{1,60}}/[\w.-]{{1,60}})?#\d+|\bgh-\d+|{_LINK})"
_ISSUES = rf"{_ISSUE}(?:(?:, and|,| and|) {_ISSUE})*+"
_POINTER = r"\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolve[sd]?|refs?|references|see|re|part of|related to)"
_ISSUE_WORD = r"(?:(?:issues?|bugs?|prs?|pull requests?) )?"
_ASIDE = rf"(?:{_POINTER}:? )?{_ISSUE_WORD}{_ISSUES}"
_ROLE = r"(?::(?:issue|pr|gh\w*):`\d+`|\{(?:issue|pr)\}`\d+`|`#\d+ <[^>]*>`_+|\[#\d+\](?:\([^)]*\))?)"
_BRACKETED = re.compile(rf"(?i) ?[(\[](?:{_ASIDE}|{_ROLE})(?:[,;]? (?:{_ASIDE}|{_ROLE}))*[)\]]| ?{_ROLE}")
_OPENING = re.compile(rf"(?i)^(?:{_ASIDE}(?: ?[:,.-])?(?: |$))+")
_CLOSING = re.compile(rf"(?i)(?:(?:[,;.]| -+)? (?:and )?(?:(?:in|for|from|of) )?{_ASIDE})+\.?$")
_LAST_ASIDE = re.compile(rf"(?i)(?:(?<=\.)|[,;]| -+) {_POINTER}:? {_ISSUE_WORD}{_ISSUES}\.?$")
_ANY_ISSUE = re.compile(rf"(?i) (?:(?:in|by|for|from|of) )?{_ISSUE_WORD}{_ISSUES}(?!\w)")
_KIND = re.compile(r"(?i)^(?:\[(?:bug ?)?fix\]|(?:bug ?|hot)?fix(?:\((?P<area>[^)]*)\))?!?:|bug:|wip:|\[wip\]) *")
_MERGE = re.compile(r"(?i)^merged? (?:pull request|pr|(?:remote-tracking )?branch|tag|commit|\S+ into)\b")
_TRAILER = re.compile(
    r"(?i)^(?:[a-z]+(?:-[a-z]+)+: \S|(?:cc|bug|refs?|closes|fixes|resolves|link):? \S+$|https?://\S+$|[-=_]{3,}$"
    r"|\(cherry picked from|#? ?conflicts:|#\t|\W*generated (?:with|by) |see merge request )"
)
_CHORE = re.compile(
    r"(?i)\b(?:tests?|changelog|changes|docs?|documentation|jsdoc|readme|lint\w*|typos?|comments?|review|formatting"
    r"|pre-commit|wip)\b"
)
_BULLET = re.compile(r"^[*+-] +")
_HEADING = re.compile(r"^(?:#+ |\.\. |[-=~^]{3,}$|(?i:unreleased|version \d\S*|v?\d+\.\d\S*)(?: \(.*\))?$)")
_CODE_ROLE = re.compile(r"(?::\w+(?::\w+)?:|\{\w+\})`[~!]?|``")  # Sphinx's ways to mark code.


def title_of(fix: PastFix) -> str:
    """The first that says something: the pull request's title, the subject, a merged subject, or the changelog."""
    alone = [text for text in _split(fix.message) if "\n" not in text and not _TRAILER.match(text)]
    lines = [fix.pull_request, fix.subject, *alone, _changelog(fix)]
    titles = [title for line in lines if (title := clean_title(line))]
    telling = (title for title in titles if len(_words(title).split()) > 2)
    return next(telling, titles[0] if titles else f"The fix in {fix.commit[:10]}")


def clean_title(line: str) -> str:
    title = _BULLET.sub("", one_line(line[:1000]).strip())
    if _MERGE.match(title):
        return ""
    title = _ANY_ISSUE.sub("", _CLOSING.sub("", _OPENING.sub("", _BRACKETED.sub("", title).strip())))
    if kind := _KIND.match(title):
        title = f"{kind['area']}: {title[kind.end() :]}" if kind["area"] else title[kind.end() :]
    title = title.strip(" ,;:").removesuffix(".")
    # A name such as `json_load` or `parseArgs` keeps its case.
    return clip(title[0].upper() + title[1:] if re.match(r"[a-z']+ ", title) else title, MAX_TITLE)


def cause_of(fix: PastFix) -> str:
    """What the message says beyond its title, and the changelog's account. Empty if neither says more."""
    titles = {_words(title_of(fix)), _words(clean_title(fix.subject))}
    said = set(_words(title_of(fix)).split())
    kept: list[str] = []
    for paragraph in [*_paragraphs(fix.message, titles), _changelog(fix)]:
        words = set(_words(paragraph).split())
        if len(words - said) > len(words) / 3:  # The same thing is often said again, in nearly the same words.
            said |= words
            kept.append(paragraph)
    whole = "\n\n".join(kept)
    while kept and (len("\n\n".join(kept)) > MAX_BODY or kept[-1].endswith(":")):
        kept.pop()
    return "\n\n".join(kept) or clip(whole, MAX_BODY)


def _split(message: str) -> list[str]:
    return [text.strip("\n") for text in re.split(r"\n[ \t]*\n", unify_newlines(message[:_READ]))]


def _paragraphs(message: str, titles: set[str]) -> Iterator[str]:
    for paragraph in _split(message):
        lines = [line[:1000].rstrip() for line in paragraph.splitlines()]
        lines = [line for line in lines if not _TRAILER.match(line.strip()) and _words(clean_title(line))]
        while lines and _words(clean_title(lines[0])) in titles:
            del lines[0]
        # A merged or squashed branch lists each of its commits' subjects.
        if len(lines) == 1 or all(map(_BULLET.match, lines)):
            lines = [line for line in lines if len(line.split()) > 12 or not _CHORE.search(line)]
        if lines:
            yield "\n".join(map(_without_issues, lines if len(lines) > 1 else [_BULLET.sub("", lines[0])]))


def _changelog(fix: PastFix) -> str:
    lines = [_BULLET.sub("", line.strip()) for line in fix.changelog[:50] if not _HEADING.match(line.strip())]
    return clip(_CODE_ROLE.sub("`", _without_issues(one_line(" ".join(lines))[:1000])), 600)


def _without_issues(line: str) -> str:
    return _LAST_ASIDE.sub("", _BRACKETED.sub("", line))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))
