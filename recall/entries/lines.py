"""An entry on one line, for a briefing or an agent."""

from indexer.base.text import clip, one_line
from indexer.entries import Entry

_LONGEST_TEXT = 2000


def status_word(status: str) -> str:
    return "verified" if status == "accepted-current" else status


def entry_line(entry: Entry, status: str) -> str:
    """The status comes first, where no text of the entry's own can stand."""
    return f"[{status_word(status)}] {entry.id} {flattened(entry.title, entry.text)}"


def flattened(title: str, text: str) -> str:
    text = clip(text, _LONGEST_TEXT).replace("**", "")
    body = text.removeprefix(f"{title}\n")
    return one_line(text if body == text and title.rstrip("…")[:40] in text else f"{title}: {body}")
