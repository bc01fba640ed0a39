"""Each kind of writer: how to make it store a numbered text, and how to tell what became of that."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from benchmarks.faults.world import World
from recall.evidence.records import Records
from recall.project.root import Project

WORDS = "the harbour crane lifts one container at a time"
# What a reader may say while a cache is out of reach or being written. Its answer must still be right.
_EXCUSES = ("without an index", "to be embedded", "is embedded yet", "the vectors", "Vectors are part")


def text_of(number: int) -> str:
    return f"Start{number} {WORDS} end{number}"


@dataclass
class History:
    acknowledged: list[int] = field(default_factory=list)  # These must be there.
    uncertain: list[int] = field(default_factory=list)  # Cut off or under way: whole, or not there.
    is_calm: bool = True  # No fault is in force.

    def unexcused(self, warnings: list[str]) -> Iterator[str]:
        for warning in warnings:
            if self.is_calm or not any(excuse in warning for excuse in _EXCUSES):
                yield f"warned: {warning}"


class Writer:
    name: str
    is_all_or_nothing = True  # Else a failed command may have stored a first, whole part.
    only_writes_cache = False
    starts_python = False
    may_stop_halfway = False  # Then a command that fails may have changed or deleted some of its files.
    share = 4  # Of the kills. It is smaller where a kill costs much more than most.

    def prepare(self, world: World) -> None:
        """Once for each world."""

    def stage(self, world: World, number: int) -> None:
        """What a user would do before the command."""

    def write(self, world: World, number: int) -> None:
        raise NotImplementedError

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        raise NotImplementedError

    def expected(self, number: int) -> str:
        """What `texts` holds for this write."""
        return text_of(number)

    def audit(self, world: World, history: History) -> Iterator[str]:
        warnings: list[str] = []
        found = Counter(self.texts(world, warnings))
        allowed = {self.expected(number) for number in history.acknowledged + history.uncertain}
        yield from (f"lost: write {number}" for number in history.acknowledged if self.expected(number) not in found)
        yield from (f"torn or unasked for: {text[:80]!r}" for text in found if text not in allowed)
        yield from (f"doubled: {text[:80]!r}" for text, count in found.items() if count > 1)
        yield from history.unexcused(warnings)


def rows_of(world: World, warnings: list[str], *words: str) -> list[Any]:
    reply = world.mem(*words)
    warnings += reply["warnings"]
    return list(reply["results"])


def recalled(world: World, warnings: list[str], *flags: str) -> list[Any]:
    hits = rows_of(world, warnings, "recall", WORDS, "--limit", "1000", *flags)
    warnings[:] = [warning for warning in warnings if not warning.startswith("There are no entries")]
    return hits


def _audit_count(count: int, history: History) -> Iterator[str]:
    least = len(history.acknowledged)
    if not least <= count <= least + len(history.uncertain):
        yield f"lost or doubled: {count} updates after {least} acknowledged"


class Entries(Writer):
    name = "entries"

    def write(self, world: World, number: int) -> None:
        world.mem("remember", "lesson", f"Lesson {number}", "--body", text_of(number))

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [hit["text"].partition("\n")[2] for hit in recalled(world, warnings)]


class GlobalEntries(Writer):
    name = "global entries"

    def write(self, world: World, number: int) -> None:
        world.mem("remember", "lesson", f"Lesson {number}", "--body", text_of(number), "--global")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [row["text"].splitlines()[1] for row in rows_of(world, warnings, "list", "--global")]


class PromotedEntries(GlobalEntries):
    name = "promote"

    def stage(self, world: World, number: int) -> None:
        world.put(f".agents/memory/{number}.md", f"### Lesson {number}\n{text_of(number)}\n")

    def write(self, world: World, number: int) -> None:
        world.mem("promote", f"Lesson {number}")


class Handoffs(Writer):
    name = "handoffs"

    def write(self, world: World, number: int) -> None:
        world.mem("handoff", f"Topic {number}", "--next", text_of(number))

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [" ".join(handoff["nextSteps"]) for handoff in rows_of(world, warnings, "handoff")]


class Receipts(Writer):
    name = "receipts"

    def prepare(self, world: World) -> None:
        world.put("crane.py", "def lift():\n    return 1\n")
        world.put(".agents/memory/lessons.md", "### Lift slowly\n")

    def write(self, world: World, number: int) -> None:
        flags = "--scope", "crane.py::lift", "--interpretation", text_of(number)
        world.mem("prove", "Lift slowly", *flags, command=("true",))

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        rows = rows_of(world, warnings, "outcomes")
        warnings += [f"{row['id']} is {row['reason']}" for row in rows if not row["eligible"]]
        records = Records(Project(world.project))
        warnings += records.index.problems.values()
        return [records.read(row["id"])["interpretation"] for row in rows]


class Observations(Receipts):
    """A proof in three commands, of which each writes a record."""

    name = "observe"
    share = 3

    def stage(self, world: World, number: int) -> None:
        memory = {"file": ".agents/memory/lessons.md", "heading": "Lift slowly"}
        task = {"runId": "local", "taskId": f"task{number}", "scope": ["crane.py"]}
        world.put(f"{number}.json", json.dumps(task | {"memory": memory, "interpretation": text_of(number)}))

    def write(self, world: World, number: int) -> None:
        world.mem("verify", f"task{number}", "--scope", "crane.py", command=("true",))
        world.mem("accept", f"task{number}")
        world.mem("observe", "--input", f"{number}.json")


class Journal(Writer):
    name = "journal"

    def write(self, world: World, number: int) -> None:
        world.mem("write", "--agent", "builder", "--task", text_of(number))

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [hit["text"].removeprefix("builder ").removesuffix(" {}") for hit in recalled(world, warnings)]


class Scores(Writer):
    name = "scores"

    def prepare(self, world: World) -> None:
        world.put(".agents/memory/patterns.md", "### Lift slowly\n")

    def write(self, world: World, number: int) -> None:
        world.mem("reinforce", "--pattern", "Lift slowly", "--ci", "pass", "--accept", "yes", "--eval", "1")

    def audit(self, world: World, history: History) -> Iterator[str]:
        file = world.project / ".bmad/memory/pattern-scores.json"
        yield from _audit_count(json.loads(file.read_text())["Lift slowly"]["updates"] if file.exists() else 0, history)
        warnings: list[str] = []
        if len(rows_of(world, warnings, "promotion", "list")) > 1:
            yield "doubled: the proposal"
        yield from warnings


class Rooms(Writer):
    name = "rooms"

    def prepare(self, world: World) -> None:
        world.mem("room", "enable", "crew")

    def write(self, world: World, number: int) -> None:
        world.mem("room", "log", "crew", text_of(number))

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        world.mem("room", "join", "crew", "--goal", WORDS)
        logs = world.project.glob("_bmad-output/party-mode/memories/crew/.memlog.md")
        bodies = [log.read_text().split("---\n", 2)[2] for log in logs]
        return [line.removeprefix("- ") for body in bodies for line in body.splitlines() if line]


class Facts(Rooms):
    name = "facts"

    def write(self, world: World, number: int) -> None:
        world.mem("fact", "propose", "crew", text_of(number), "--source", "the manual", "--by", "builder")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [fact["text"] for fact in rows_of(world, warnings, "fact", "list")]


class Notes(Writer):
    """Revisions of one note, of which the last 20 are kept."""

    name = "notes"

    def write(self, world: World, number: int) -> None:
        world.mem("note", "write", "crane.md", "--text", text_of(number))

    def audit(self, world: World, history: History) -> Iterator[str]:
        warnings: list[str] = []
        note = world.mem("note", "read", "crane.md") if rows_of(world, warnings, "note", "list") else None
        yield from _audit_count(note["revision"] if note else 0, history)
        if note and note["text"] not in map(text_of, history.acknowledged[-1:] + history.uncertain):
            yield f"torn or outdated: {note['text'][:80]!r}"
        if note:
            rows_of(world, warnings, "note", "history", "crane.md")
        yield from warnings


class Cards(Writer):
    name = "cards"
    is_all_or_nothing = False  # The card comes first, then the index.

    def stage(self, world: World, number: int) -> None:
        world.put(f"../code/p{number}/package.json", json.dumps({"name": "p", "description": text_of(number)}))

    def write(self, world: World, number: int) -> None:
        world.mem("scan", f"../code/p{number}", "--yes")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [card["description"] for card in rows_of(world, warnings, "projects")]

    def audit(self, world: World, history: History) -> Iterator[str]:
        yield from super().audit(world, history)
        index = "".join(file.read_text() for file in world.home.rglob("projects-index.md"))
        yield from (f"lost: row {number}" for number in history.acknowledged if text_of(number) not in index)


class ClientSettings(Writer):
    """Even numbers connect, odd ones disconnect. The user's own settings must outlast both."""

    name = "client settings"
    _FILES = (".mcp.json", ".claude/settings.json")

    def prepare(self, world: World) -> None:
        for file in self._FILES:
            world.put(file, json.dumps({"own": WORDS}, indent=2))

    def write(self, world: World, number: int) -> None:
        world.mem("connect", "claude-code", *["--remove"] * (number % 2))

    def audit(self, world: World, history: History) -> Iterator[str]:
        last = max(history.acknowledged, default=-1)
        possible = {number % 2 == 0 for number in (last, *history.uncertain) if number >= last}
        for file in self._FILES:
            settings = json.loads((world.project / file).read_text())
            if settings.pop("own", None) != WORDS or bool(settings) not in possible:
                yield f"lost: {file} holds {settings}"
