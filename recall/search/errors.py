"""Finding the entries that hold an error message. Sharing its words is not enough.

The tool hook asks `tells_enough` before it opens the memory, so the library is imported only for a search.
"""

import re
from collections.abc import Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from indexer.corpus import Corpus
    from indexer.entries import Entry

_CANDIDATES = 10
_FEWEST_WORDS = 3  # Fewer, as in `assert False` or `Permission denied`, could be any error.
_QUOTED = r"`([^`\n]+)`|\"([^\"\n]+)\"|“([^”\n]+)”"


def tells_enough(line: str) -> bool:
    """If not, no entry can be said to hold it."""
    return bool(_messages(line))


def holding_error(corpus: "Corpus", lines: Sequence[str]) -> "list[Entry]":
    """Entries whose text has the message of one of these lines, or that quote most of it."""
    from indexer.scoring import Query

    found: dict[Entry, None] = {}
    for line in lines:
        if messages := _messages(line):
            candidates = (scored.entry for scored in Query(line, [corpus]).search(corpus, _CANDIDATES))
            found |= {entry: None for entry in candidates if not entry.is_event and _holds(entry.text, messages)}
    return list(found)


def _messages(line: str) -> list[str]:
    """The line, and what follows each of the places and kinds before its message, as in `db.py:4: KeyError: ...`."""
    parts = re.sub(r"^E\s+|^FAILED \S+ - ", "", line).split(": ")
    tails = (_words(" ".join(parts[start:])) for start in range(len(parts)))
    return [tail for tail in tails if _is_telling(tail)]


def _holds(text: str, messages: list[str]) -> bool:
    words = _words(text)
    quotes = [quote for match in re.findall(_QUOTED, text) if _is_telling(quote := _words("".join(match)))]
    is_quoted = any(quote in message and 2 * len(quote) >= len(message) for quote in quotes for message in messages)
    return is_quoted or any(message in words for message in messages)


def _words(text: str) -> str:
    """With a space at each end, so that only whole words match. Addresses and long numbers differ from run to run."""
    words = re.findall(r"\w+", re.sub(r"0x[0-9a-f]+|\d{4,}", "0", text.lower()))
    return f" {' '.join(words)} "


def _is_telling(words: str) -> bool:
    return sum(not word.isdigit() for word in words.split()) >= _FEWEST_WORDS
