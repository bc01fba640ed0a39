"""What is embedded of an entry."""

from hashlib import blake2b

from indexer.base.text import clip, well_formed
from indexer.entries import Entry
from indexer.passages import split_passages

_MAX_TITLE = 200


def passage_texts(entry: Entry) -> list[str]:
    """The passages of lexical search, in its order. The first starts with the title; the others are given it."""
    first, *others = (passage.strip() for passage in split_passages(well_formed(entry.text)))
    title = well_formed(clip(entry.title, _MAX_TITLE))
    return [first, *(f"{title}\n{passage}" for passage in others)]


def text_key(text: str) -> int:
    """A vector is stored under its text's hash, so a passage that moves is not embedded again."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big") >> 1
