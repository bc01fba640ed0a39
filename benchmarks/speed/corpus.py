"""Seeded memories of any size, with word frequencies that fall off as a language's do."""

import random
from itertools import accumulate, product
from pathlib import Path

_SYLLABLES = [consonant + vowel for consonant in "bcdfgklmnprstv" for vowel in "aeiou"]
_VOCABULARY = 50_000
_COMMON = ["the", "a", "of", "to", "and", "in", "is", "for", "when", "with"]


class Writer:
    def __init__(self, seed: int = 1) -> None:
        self._random = random.Random(seed)
        words = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
        self._words = _COMMON + random.Random(0).sample(words, _VOCABULARY)
        self._weights = list(accumulate(1 / (rank + 3) for rank in range(len(self._words))))

    def words(self, count: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=count))

    def entry(self, number: int) -> str:
        """About 40 words and 330 characters, the median of real entries, as `mem remember` writes them."""
        day = f"2026-{number % 12 + 1:02}-{number % 28 + 1:02}"
        fields = f"- **Context**: {self.words(17)}.\n- **Lesson**: {self.words(15)}."
        return f"\n### {day} — {self.words(6)}\n{fields}\n<!-- mem:id {self._random.getrandbits(48):012x} -->\n"


def write_memory(root: Path, entries: int, files: int) -> list[Path]:
    writer = Writer()
    folder = root / ".agents/memory"
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"area-{number:05}.md" for number in range(files)]
    for number, path in enumerate(paths):
        path.write_text("# Lessons\n" + "".join(map(writer.entry, range(number, entries, files))), encoding="utf-8")
    return paths


def queries(count: int) -> list[str]:
    """Six words each, as common or as rare as those of the entries."""
    writer = Writer(seed=2)
    return [writer.words(6) for _ in range(count)]
