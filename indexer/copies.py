"""Entries that carry one id, as a merge or a rebase can leave them."""

import re

from indexer.entries import Entry


def is_copy(original: Entry, other: Entry) -> bool:
    """False if someone took an entry as a form for a new one, and left its marker in."""
    if original.title == other.title or original.body_hash == other.body_hash:
        return True
    first, second = (set(re.findall(r"[^\W\d]+", entry.text.lower())) for entry in (original, other))
    return 2 * len(first & second) >= min(len(first), len(second))


def difference(original: Entry, other: Entry) -> str | None:
    """A warning, unless both say the same."""
    from indexer.markdown.layout import differ_only_in_layout

    if original.text_hash == other.text_hash or differ_only_in_layout(original.text, other.text):
        return None
    return (
        f"{original.file}:{original.line} and {other.file}:{other.line} are copies of the entry {original.id}, "
        "and their texts differ. Delete the wrong one, or take the mem:id line off one to make it an entry of its own."
    )
