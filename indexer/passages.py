"""An entry as search sees it: the terms of its title, and of each of its passages."""

from typing import NamedTuple

from indexer.analysis import analyse, word_spans
from indexer.entries import Entry

PASSAGE_CHARACTERS = 900
_BREAKS = ("\n#", "\n\n", "\n", ". ", "。", " ")  # Best first.


class Analysed(NamedTuple):
    entry: Entry
    title: str  # Terms, separated by spaces.
    passages: tuple[str, ...]  # Terms too. Together they cover the text, title included, once.
    length: int

    def terms(self) -> str:
        return " ".join(self.passages)


def analyse_entry(entry: Entry) -> Analysed:
    if entry.retires:  # Its reason is shown with the entry that it retires.
        return Analysed(entry, "", ("",), 0)
    passages = list(map(analyse, split_passages(entry.text)))
    if labels := _labels(entry):
        passages[0] = f"{analyse(labels)} {passages[0]}".strip()
    length = 0
    for passage in filter(None, passages):
        length += passage.count(" ") + 1
    return Analysed(entry, analyse(entry.title), tuple(passages), length)


def analysed_parts(entry: Entry) -> tuple[str, str, str]:
    """All that `analyse_entry` reads."""
    return entry.title, entry.text, _labels(entry)


def _labels(entry: Entry) -> str:
    """What finds an entry without being in its text. In a room's log, the type is a tag that the author wrote."""
    is_tagged_post = entry.file.endswith("/.memlog.md") and entry.type != "room"
    return f"{entry.type} {entry.context}" if is_tagged_post else f"{entry.context} {entry.keywords}".strip()


def split_passages(text: str) -> list[str]:
    """Cut a long text at the most natural break near each passage's end."""
    passages = []
    start = 0
    while len(text) - start > PASSAGE_CHARACTERS * 3 // 2:
        earliest, latest = start + PASSAGE_CHARACTERS // 2, start + PASSAGE_CHARACTERS * 5 // 4
        breaks = (text.rfind(mark, earliest, latest) for mark in _BREAKS)
        end = next((found + 1 for found in breaks if found >= 0), latest)
        passages.append(text[start:end])
        start = end
    passages.append(text[start:])
    return passages


def matching_spans(text: str, terms: frozenset[str]) -> list[tuple[int, int]]:
    """Where the words are that gave any of `terms`."""
    spans: list[tuple[int, int]] = []
    for start, end in word_spans(text):
        if not terms.isdisjoint(analyse(text[start:end]).split()):
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
    return spans


def densest_start(text: str, spans: list[tuple[int, int]], width: int) -> int:
    """Where `width` characters take in the most of `spans`, with a few words before the first of them."""
    lead = width // 8
    starts = [0, *(max(text.rfind(" ", 0, max(start - lead, 0)) + 1, start - 2 * lead) for start, _ in spans)]
    return max(starts, key=lambda first: sum(first <= start and end <= first + width for start, end in spans))
