"""The writers that withhold or remove something, and those that must first have something to work on."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.faults.world import RefusedError, World
from benchmarks.faults.writers import WORDS, Entries, History, Writer, rows_of, text_of

_CHECK = ("sh", "-c", "exit 0")


def _entry_id(number: int) -> str:
    return f"{number:012x}"


def _prove(world: World, number: int) -> str:
    """Each number has an entry, a scope and a guard of its own. Returns the entry's id."""
    entry = str(world.mem("remember", "lesson", f"Lesson {number}", "--body", text_of(number))["written"]["id"])
    world.put(f"crane{number}.py", "LOAD = 1\n")
    world.put(f"test_crane{number}.py", "def test_lift():\n    pass\n")
    world.mem("prove", entry, "--scope", f"crane{number}.py", "--guard", f"test_crane{number}.py", command=_CHECK)
    return entry


def _verdicts(world: World, warnings: list[str]) -> dict[int, bool]:
    """Whether the receipt of each number is eligible."""
    rows = rows_of(world, warnings, "outcomes")
    return {int(row["memory"]["heading"].rpartition(" ")[2]): row["eligible"] for row in rows}


class EntryFiles(Entries):
    name = "entry files"

    def prepare(self, world: World) -> None:
        world.mem("init", "--layout", "files")


class Retirements(Writer):
    name = "retire"

    def stage(self, world: World, number: int) -> None:
        entry = f"### Lesson {number}\n{WORDS}\n<!-- mem:id {_entry_id(number)} -->\n"
        world.put(f".agents/memory/{number}.md", entry)

    def write(self, world: World, number: int) -> None:
        world.mem("retire", _entry_id(number), "--reason", text_of(number))

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        retired = [row for row in rows_of(world, warnings, "list") if row["standing"] == "retired"]
        # The bodies are all alike, so a reader that missed a new file takes its note for another entry's.
        # docs/faults.md states that limit. Only an entry's own note counts here.
        remedies = [remedy for row in retired if (remedy := row["withheld"]["remedy"]).endswith(row["id"])]
        return [remedy.partition("retired: ")[2].partition(")")[0] for remedy in remedies]


class Undoings(Retirements):
    name = "undo"

    def stage(self, world: World, number: int) -> None:
        """The entry and its retirement arrive together, so a live entry can only have been brought back."""
        entry, note = _entry_id(number), _entry_id(number + 2**40)
        world.put(
            f".agents/memory/upkeep/{number}.md",
            f"### Retired {entry}\n- **Retires**: {entry}\n<!-- mem:id {note} retires:{entry} -->\n",
        )
        world.put(f".agents/memory/{number}.md", f"### Lesson\n{text_of(number)}\n<!-- mem:id {entry} -->\n")

    def write(self, world: World, number: int) -> None:
        world.mem("retire", _entry_id(number), "--undo")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        live = [row for row in rows_of(world, warnings, "list") if row["type"] != "upkeep" and "withheld" not in row]
        return [row["text"].partition("\n")[2] for row in live]


class Rechecks(Writer):
    name = "rechecks"
    share = 2

    def stage(self, world: World, number: int) -> None:
        world.note(number, _prove(world, number))
        world.put(f"crane{number}.py", "LOAD = 2\n")

    def write(self, world: World, number: int) -> None:
        world.mem("recheck", world.noted(number))

    def audit(self, world: World, history: History) -> Iterator[str]:
        warnings: list[str] = []
        verdicts = _verdicts(world, warnings)
        yield from (f"lost: renewal {number}" for number in history.acknowledged if not verdicts.get(number))
        yield from history.unexcused(warnings)


class Reaffirmations(Rechecks):
    name = "reaffirm"

    def stage(self, world: World, number: int) -> None:
        world.note(number, _prove(world, number))
        world.put(f"test_crane{number}.py", "def test_lift():\n    assert True\n")

    def write(self, world: World, number: int) -> None:
        world.mem("recheck", world.noted(number), "--reaffirm", "--by", "lead")


class Merges(Writer):
    """Each number has two exact copies of an entry, of which one must stay."""

    name = "consolidate"
    is_all_or_nothing = False  # The next write merges all copies.
    share = 3

    def stage(self, world: World, number: int) -> None:
        copies = (f"### Lesson\n{number}\n<!-- mem:id {_entry_id(number + offset)} -->\n" for offset in (0, 2**40))
        world.put(f".agents/memory/{number}.md", "".join(copies))

    def write(self, world: World, number: int) -> None:
        world.mem("consolidate", "--yes")

    def audit(self, world: World, history: History) -> Iterator[str]:
        warnings: list[str] = []
        live: Counter[int] = Counter()
        for row in rows_of(world, warnings, "list"):
            if row["type"] != "upkeep":
                live[int(row["text"].partition("\n")[2])] += "withheld" not in row
        yield from (f"lost: both copies of {number}" for number, copies in live.items() if not copies)
        yield from (f"not merged: {number}" for number in history.acknowledged if live[number] != 1)
        yield from history.unexcused(warnings)


class Forgetting(Writer):
    """Each entry shares its file, and a recheck's record, with one that must outlast it."""

    name = "forget"
    is_all_or_nothing = False  # Its records go before its text.
    may_stop_halfway = True
    share = 2
    _KEPT = 10**6

    def prepare(self, world: World) -> None:
        world.note(self._KEPT, _prove(world, self._KEPT))

    def stage(self, world: World, number: int) -> None:
        entry = _prove(world, number)
        world.put(f"crane{number}.py", "LOAD = 2\n")
        world.mem("recheck", entry, world.noted(self._KEPT))
        world.note(number, entry)

    def write(self, world: World, number: int) -> None:
        world.mem("forget", world.noted(number), "--yes")

    def audit(self, world: World, history: History) -> Iterator[str]:
        warnings: list[str] = []
        if not _verdicts(world, warnings).get(self._KEPT):
            yield "lost: the receipt of the entry that was to stay"
        cut_short = history.uncertain if history.is_calm else []
        for number in cut_short:
            if text_of(number) in (world.project / ".agents/memory/lessons.md").read_text():
                self.write(world, number)
        left = "".join(map(_text, (world.project / ".agents").rglob("*.*")))
        for number in history.acknowledged + cut_short:
            if text_of(number) in left or f"crane{number}.py" in left:
                yield f"not forgotten: {number}"
        if text_of(self._KEPT) not in (world.project / ".agents/memory/lessons.md").read_text():
            yield "lost: the entry that was to stay"
        yield from history.unexcused(warnings)


class Pruning(Writer):
    """Each number has a receipt with two renewals, of which the second has overtaken the first."""

    name = "pruning"
    is_all_or_nothing = False
    may_stop_halfway = True
    share = 2

    def stage(self, world: World, number: int) -> None:
        entry = _prove(world, number)
        for load in (2, 3):
            world.put(f"crane{number}.py", f"LOAD = {load}\n")
            world.mem("recheck", entry)
        world.note(number, entry)

    def write(self, world: World, number: int) -> None:
        while proposals := [row["id"] for row in world.mem("consolidate")["results"] if row["action"] == "prune"]:
            try:
                world.mem("consolidate", "--apply", *proposals)
                return
            except RefusedError as error:
                if "There is no proposal" not in str(error):  # Else another writer has changed the records.
                    raise

    def audit(self, world: World, history: History) -> Iterator[str]:
        warnings: list[str] = []
        begun = [n for n in history.uncertain if world.noted(n)]
        verdicts = _verdicts(world, warnings)
        yield from (f"lost: verdict {number}" for number in history.acknowledged + begun if not verdicts.get(number))
        records = [_text(file) for file in (world.project / ".agents/memory/evidence").glob("*.json")]
        for number in history.acknowledged:
            if sum(f'"crane{number}.py"' in record for record in records) > 2:
                yield f"not pruned: {number}"
        yield from history.unexcused(warnings)


def _text(file: Path) -> str:
    try:
        return file.read_text()
    except (FileNotFoundError, IsADirectoryError):  # Another writer has just deleted it.
        return ""
