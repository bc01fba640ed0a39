"""The writers of the indexes. Whatever becomes of one, a recall must find what is in the files."""

import os
import re
from collections.abc import Iterator

from benchmarks.faults.world import World
from benchmarks.faults.writers import History, Writer, recalled, text_of
from indexer.base.lock import locked


class LexicalIndex(Writer):
    name = "lexical index"
    is_all_or_nothing = False  # The entry is in its file, whatever becomes of the index.
    only_writes_cache = True
    _INDEX: tuple[str, ...] = ()
    _RECALL: tuple[str, ...] = ("--search", "lexical")

    def stage(self, world: World, number: int) -> None:
        world.put(f".agents/memory/{number}.md", f"### Lesson\n{text_of(number)}\n")

    def write(self, world: World, number: int) -> None:
        self._index(world, *self._INDEX, *["--rebuild"] * (number % 4 == 3))

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [hit["text"].partition("\n")[2] for hit in recalled(world, warnings, *self._RECALL)]

    def in_files(self, world: World) -> list[int]:
        return [int(file.stem) for file in world.project.glob(".agents/memory/*.md")]

    def audit(self, world: World, history: History) -> Iterator[str]:
        yield from super().audit(world, History(self.in_files(world), history.uncertain, history.is_calm))

    def _index(self, world: World, *flags: str) -> None:
        if warnings := world.mem("index", *flags)["warnings"]:
            raise RuntimeError(warnings)


class IndexAppends(LexicalIndex):
    """The log is so large that only its new end is cut."""

    name = "index appends"
    _LOG = ".agents/memory/lessons.md"
    _OLD_ENTRIES = 100

    def prepare(self, world: World) -> None:
        body = "Stow deck cargo last.\n" * 100
        entries = (f"### Old {n}\n{body}<!-- mem:id {n + 2**40:012x} -->\n\n" for n in range(self._OLD_ENTRIES))
        world.put(self._LOG, "".join(entries))
        world.mem("index")

    def stage(self, world: World, number: int) -> None:
        entry = f"### Lesson {number}\n{text_of(number)}\n<!-- mem:id {number:012x} -->\n\n"
        with locked(world.folder):
            world.put(self._LOG, (world.project / self._LOG).read_text() + entry)

    def write(self, world: World, number: int) -> None:
        self._index(world)

    def in_files(self, world: World) -> list[int]:
        return list(map(int, re.findall(r"### Lesson (\d+)", (world.project / self._LOG).read_text())))

    def audit(self, world: World, history: History) -> Iterator[str]:
        yield from super().audit(world, history)
        if history.is_calm and world.mem("index")["entries"] != self._OLD_ENTRIES + len(self.in_files(world)):
            yield "lost or doubled: an old entry"


class ParallelIndex(LexicalIndex):
    """The files are so large that a second process cuts some of them."""

    name = "parallel index"
    share = 1

    def prepare(self, world: World) -> None:
        world.put("../padded.md", "### Ballast\nStow it.\n" + " " * 510_000 + "\n")
        (folder := world.project / ".agents/memory/ballast").mkdir(parents=True)
        for number in range(8):  # As links, they fit on the small disk.
            os.link(world.folder / "padded.md", folder / f"{number}.md")

    def write(self, world: World, number: int) -> None:
        self._index(world, "--rebuild")


class VectorIndex(LexicalIndex):
    name = "vector index"
    share = 2
    _INDEX = ("--vectors",)
    _RECALL = ("--search", "vector")

    def prepare(self, world: World) -> None:
        world.mem("index", "--vectors")

    def audit(self, world: World, history: History) -> Iterator[str]:
        # A recall embeds only a few passages itself, and says so. Only a finished index owes silence.
        is_finished = max(history.acknowledged, default=-1) >= max(history.uncertain, default=-1)
        calm = history.is_calm and is_finished
        yield from super().audit(world, History(history.acknowledged, history.uncertain, calm))
