"""The format of a room's `.memlog.md`, which BMAD Method's `memlog.py` reads and writes too."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from indexer.base.text import clip, one_line
from indexer.entries import Entry, digest, short_id
from indexer.secrets import find_secret, mask

ROOM = "room"  # The type of an entry that has none of its own.
_TAG = re.compile(r"\((?:by ([^()]{1,100})|([^()\s][^()]{0,99}?)(?: by ([^()]{1,100}))?)\)")
_ONE_WORD_TAG = re.compile(r"\((?:by ([^()]{1,100})|([\w-]{1,40})(?: by ([^()]{1,100}))?)\)")
_DATED = re.compile(r"(\d{4}-\d\d-\d\d) [—–-]+ ")
_SUPERSEDES = re.compile(r" \[supersedes ([0-9a-f]{12})\]")
_SUPERSEDES_LENGTH = 26
_KEY_LINE = re.compile(r"[\w -]{1,60}:( |$)")
_STAMP = re.compile(r"(?m)^updated: \d{4}-\d\d-\d\dT\d\d:\d\d\S*[ \t]*$")
_FIELD = re.compile(r"[a-z_][\w-]{0,60}:( |$)")


class Post(NamedTuple):
    text: str
    type: str = ""
    by: str = ""
    supersedes: str = ""
    date: str = ""

    def line(self) -> str:
        tag = " ".join(filter(None, [self.type, self.by and f"by {self.by}"]))
        # A backslash keeps text that looks like our own syntax from being read as such.
        text = re.sub(r"\[(supersedes \w+\])$", r"\\[\1", self.text)
        text = "\\" + text if not tag and (text.startswith("(") or _DATED.match(text)) else text
        line = f"- ({tag}) {text}" if tag else f"- {text}"
        return f"{line} [supersedes {self.supersedes}]" if self.supersedes else line


def parse_post(line: str, tags: re.Pattern[str] = _TAG) -> Post:
    text, supersedes, date = line.strip(), "", ""
    text = text[2:].lstrip() if text.startswith(("- ", "* ")) else text
    if link := _SUPERSEDES.fullmatch(text[-_SUPERSEDES_LENGTH:]):
        text, supersedes = text[:-_SUPERSEDES_LENGTH], link[1]
    if (tag := tags.match(text)) and text[tag.end() : tag.end() + 1] == " ":
        text = text[tag.end() + 1 :]
    elif dated := _DATED.match(text):
        date, text = dated[1], text[dated.end() :]
        start = max(text.rfind("("), 1)
        # At the end of a line, several words in brackets are an aside, unless they name an author.
        if tag := (tags if " by " in text[start:] else _ONE_WORD_TAG).fullmatch(text, start):
            text = text[: tag.start()].rstrip()
    else:
        tag = None
        text = text[1:] if text.startswith("\\(") or (text[:1] == "\\" and _DATED.match(text, 1)) else text
    if "\\[supersedes " in text:
        text = re.sub(r"\\(\[supersedes \w+\])$", r"\1", text)
    only_author, kind, author = tag.groups("") if tag else ("", "", "")
    return Post(text, kind, only_author or author, supersedes, date)


def split_log(text: str) -> tuple[list[str], str, int]:
    """The frontmatter's lines, the body, and the number of lines above the body."""
    start = len(text) - len(text.lstrip("\n "))
    first, _, rest = text[start:].partition("\n")
    is_opened = first.strip() == "---"
    closing = re.compile(r"(?m)^---[ \t]*$\n?").search(text, len(text) - len(rest) if is_opened else start)
    if closing is None:
        return [], text, 0
    front = text[start : closing.start()].split("\n")[1 if is_opened else 0 : -1]
    if not is_opened and not all(map(_KEY_LINE.match, front)):
        return [], text, 0
    return front, text[closing.end() :], text.count("\n", 0, closing.end())


def front_value(front: list[str], key: str) -> str:
    return next((line.partition(":")[2].strip() for line in reversed(front) if line.startswith(f"{key}:")), "")


def join_log(front: list[str], body: str, **values: str) -> str:
    """The file, with `updated` stamped and last, where `memlog.py` keeps it."""
    values["updated"] = time.strftime("%Y-%m-%dT%H:%M")
    lines = [line for line in front if line.partition(":")[0] not in values]
    lines += [f"{key}: {value}" for key, value in values.items()]
    return "---\n" + "\n".join(lines) + "\n---\n\n" + body.lstrip("\n")


def posts_in(room_id: str, text: str) -> Iterator[tuple[int, str, Post]]:
    """Each entry's line number, id and content. An id rests on nothing that a later entry can change."""
    return ((number, entry_id, parse_post(line)) for number, entry_id, line in _lines_in(room_id, text))


def _lines_in(room_id: str, text: str) -> Iterator[tuple[int, str, str]]:
    _, body, above = split_log(text)
    seen: Counter[str] = Counter()
    lines = body.split("\n")
    if _STAMP.search(body):
        lines = _without_merged_frontmatter(lines)
    for number, line in enumerate(lines, above + 1):
        if (line := one_line(line)).strip("-* ") and not line.startswith(("# ", "## ", "### ", "<!--")):
            seen[line] += 1
            yield number, short_id(room_id, line, str(seen[line])), line


def _without_merged_frontmatter(lines: list[str]) -> list[str]:
    """Where two branches each began the log, a union merge leaves the second frontmatter among the posts."""
    kept = []
    for are_fields, group in groupby(lines, key=lambda line: bool(_FIELD.match(line))):
        run = list(group)
        kept += [""] * len(run) if are_fields and any(map(_STAMP.match, run)) else run
    return kept


def room_of(label: str) -> str:
    return label.split("/")[-2]


def log_entries(label: str, text: str) -> list[Entry]:
    shown = mask if find_secret(text) else str
    room_id = room_of(label)
    details: dict[str, str] = {}
    entries = []
    for number, entry_id, line in _lines_in(room_id, text):
        post = parse_post(line)
        # Receipts rest on the hash, and release 1.0 took any tag but a single word for part of the text.
        hashed = post if post.type.isalpha() and len(post.type) <= 40 else parse_post(line, _ONE_WORD_TAG)
        by, said = shown(post.by), shown(post.text)
        if by not in details:
            details[by] = json.dumps({"room": room_id, "by": by or None})
        entry = Entry(
            entry_id,
            label,
            number,
            number,
            clip(said, 120),
            said,
            shown(post.type).lower() or ROOM,
            digest(hashed.text),
        )
        links = (post.supersedes,) if post.supersedes else ()
        entries.append(entry._replace(context=by, date=post.date, supersedes=links, details=details[by]))
    return entries
