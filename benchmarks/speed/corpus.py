"""Seeded memories of any size, of generated words or of real dialogue."""

import json
import random
import re
from itertools import accumulate, product
from pathlib import Path

_SYLLABLES = [consonant + vowel for consonant in "bcdfgklmnprstv" for vowel in "aeiou"]
_VOCABULARY = 50_000
_COMMON = ["the", "a", "of", "to", "and", "in", "is", "for", "when", "with"]


class Writer:
    """Generated words, whose frequencies fall off as a language's do."""

    def __init__(self, seed: int = 1) -> None:
        self._random = random.Random(seed)
        words = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
        self._words = _COMMON + random.Random(0).sample(words, _VOCABULARY)
        self._weights = list(accumulate(1 / (rank + 3) for rank in range(len(self._words))))

    def words(self, count: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=count))

    def entry(self, number: int) -> str:
        """About 40 words and 330 characters, the median of real entries, with fields and a marker."""
        day = f"2026-{number % 12 + 1:02}-{number % 28 + 1:02}"
        fields = f"- **Context**: {self.words(17)}.\n- **Lesson**: {self.words(15)}."
        return f"\n### {day} — {self.words(6)}\n{fields}\n<!-- mem:id {self._random.getrandbits(48):012x} -->\n"

    def query(self) -> str:
        """Six words, as common or as rare as those of the entries."""
        return self.words(6)


class Dialogue:
    """The turns and questions of the LoCoMo conversations in a folder of retrieval sets."""

    def __init__(self, folder: Path, seed: int = 1) -> None:
        self._random = random.Random(seed)
        self._turns, self._questions = _rows(folder, "corpus.jsonl"), _rows(folder, "queries.jsonl")
        self._random.shuffle(self._questions)
        self._sentences = [part for turn in self._turns for part in re.split(r"(?<=[.!?])\s+", turn["text"].strip())]

    def entry(self, number: int) -> str:
        """A turn and one sentence of another, so that entries differ. Like one typed by hand, it has no marker."""
        turn, sentence = self._random.choice(self._turns), self._random.choice(self._sentences)
        return f"\n### {turn['title']}\n{' '.join(turn['text'].split())} {' '.join(sentence.split())}\n"

    def query(self) -> str:
        self._questions.append(self._questions.pop(0))
        return self._questions[-1]["text"]


def _rows(folder: Path, name: str) -> list[dict[str, str]]:
    files = sorted(folder.glob(f"locomo-*/{name}"))
    if not files:
        raise SystemExit(f"{folder} holds no locomo-*/{name}.")
    return [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").split("\n") if line]


def write_memory(root: Path, entries: int, files: int, dialogue: Path | None = None) -> list[Path]:
    writer = Dialogue(dialogue) if dialogue else Writer()
    folder = root / ".agents/memory"
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"area-{number:05}.md" for number in range(files)]
    for number, path in enumerate(paths):
        path.write_text("# Lessons\n" + "".join(map(writer.entry, range(number, entries, files))), encoding="utf-8")
    return paths


def queries(count: int, dialogue: Path | None = None) -> list[str]:
    writer = Dialogue(dialogue, seed=2) if dialogue else Writer(seed=2)
    return [writer.query() for _ in range(count)]
