"""Read a whole file as one entry."""

import re

from . import signals
from .blocks import BLANK
from .content import Content
from .dates import find_date
from .entries import Cut, date_and_status, short_title, shortened

# Frontmatter keys that say nothing of a document's subject, or that are in its text already.
_BOOKKEEPING = re.compile(
    r"(?:.*[_-])?(?:date|created|updated|modified|at|id|status|version|position|order)|super[sc]ede.*"
    r"|tags|type|paths|globs|applyto|alwaysapply|draft|published|layout|weight"
)


def document_entries(content: Content, front: dict[str, str], front_size: int, name: str) -> list[Cut]:
    """The file as one entry, or as none if it is empty."""
    page, titles, tops = content.page, content.titles, content.root.children
    if not (titles or content.preface or tops or "description" in front):
        return []
    if not titles and not content.preface and "title" not in front:
        titles = [first for first in tops[:1] if not signals.is_part(first.title)]
    start = 0 if front else next(i for i, kind in enumerate(page.kinds) if kind != BLANK)
    stop = page.trimmed(start, len(page.lines))
    description, tags = front.get("description", ""), front.get("tags", "").strip("[]")
    if titles:
        below, marker = page.text(titles[0].start + 1, stop)
        title, text = titles[0].title, f"{page.text(start, titles[0].start)[0]}\n{below}".strip()
    else:
        title = front.get("title") or front.get("name") or shortened(description) or name
        text, marker = page.text(start, stop)
    title = title or short_title(text.partition("\n")[0])
    body = "\n".join(filter(None, ["" if description == title else description, tags and f"Tags: {tags}", text]))
    date, status = date_and_status(page, start, stop, text)
    date = find_date(front.get("date", "")) or date or find_date(title) or file_date(front, name)
    decides = any(signals.is_decision(top.title) for top in tops)
    is_adr = decides or signals.names_an_adr(name) or signals.names_an_adr(content.title)
    kind = front.get("type") or ("decision" if is_adr else None)
    end_line = max(page.numbers[stop - 1], front_size)  # An entry may be all frontmatter.
    text, status = f"{title}\n{body}".strip(), front.get("status") or status
    keywords = _keywords(front, name, text.lower())
    return [Cut(page.numbers[start], end_line, title, text, body, "", date, status, kind, marker, keywords)]


def file_date(front: dict[str, str], name: str) -> str | None:
    spellings = [front.get(key, "") for key in ("date", "created", "updated", "last_updated", "modified")]
    return next(filter(None, map(find_date, [*spellings, name])), None)


def _keywords(front: dict[str, str], name: str, text: str) -> str:
    """What a document's name and frontmatter say about it, and its text does not."""
    values = [value for key, value in front.items() if not _BOOKKEEPING.fullmatch(key)]
    said = set(re.findall(r"\w+", text))
    named = [word for word in signals.stem(name).split() if not word.isdigit() and word.lower() not in said]
    return "\n".join(filter(None, [" ".join(named), *(value for value in values if value.lower() not in text)]))
