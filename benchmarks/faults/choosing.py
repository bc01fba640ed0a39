"""The writers of what a person chooses: set-up, sources, trust, members and decisions."""

import json
from collections.abc import Iterator

from benchmarks.faults.world import World
from benchmarks.faults.writers import WORDS, History, Rooms, Writer, rows_of, text_of
from recall.project.root import Project
from recall.project.settings import read_settings
from recall.project.state import read_state
from recall.upkeep.guidance import GUIDANCE

_NAMES = 100  # More than any world has writes.


class _Named(Writer):
    """What it stores is a name, and no text."""

    def expected(self, number: int) -> str:
        return f"crane{number}"


class SetUp(Writer):
    """Each number sets up a project and a brain of its own, with guidance, a layout and a trusted check."""

    name = "init"
    is_all_or_nothing = False
    may_stop_halfway = True

    def stage(self, world: World, number: int) -> None:
        world.put(f"p{number}/package.json", json.dumps({"devDependencies": {"jest": "29"}}))
        world.put(f"p{number}/CLAUDE.md", f"{WORDS}\n")

    def write(self, world: World, number: int) -> None:
        flags = "--guidance", "--add-check", "--layout", "files", "--brain", f"~/brain{number}"
        world.mem("init", "-d", f"p{number}", *flags)

    def audit(self, world: World, history: History) -> Iterator[str]:
        world.enter()
        repeated = history.uncertain[-1:] if history.is_calm else []
        for number in repeated:
            self.write(world, number)
        for number in history.acknowledged[-2:] + repeated:
            project = Project(world.project / f"p{number}")
            settings, state = read_settings(project), read_state(project.state_file)
            parts = {
                "AGENTS.md": (project.root / "AGENTS.md").read_text() == GUIDANCE,
                "CLAUDE.md": (project.root / "CLAUDE.md").read_text() == f"{WORDS}\n\n{GUIDANCE}",
                "the settings": settings.get("layout") == "files" and settings.get("checks"),
                "the trust": state.get("trusted"),
                "the link": state.get("brain") == str(world.home / f"brain{number}"),
                "the identity": (world.home / f"brain{number}/identity.yaml").exists(),
            }
            yield from (f"lost: {part} of set-up {number}" for part, is_right in parts.items() if not is_right)


class Sources(_Named):
    name = "sources"
    _ADD: tuple[str, ...] = ()
    _PLACE = "docs"

    def stage(self, world: World, number: int) -> None:
        world.put(f"{self._PLACE}/crane{number}/notes.md", f"# Crane\n{WORDS}\n")

    def write(self, world: World, number: int) -> None:
        world.mem("source", "add", f"{self._PLACE}/crane{number}", "--exclude", "drafts", *self._ADD)

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        sources = rows_of(world, warnings, "source", "list")
        return [source["path"].rpartition("/")[2] for source in sources if source["exclude"] == ["drafts"]]


class ExternalSources(Sources):
    name = "external sources"
    _ADD = ("--external",)
    _PLACE = "../docs"


class Trust(_Named):
    name = "trust"

    def prepare(self, world: World) -> None:
        checks = "".join(f'crane{number} = ["echo", "{number}"]\n' for number in range(_NAMES))
        world.put(".agents/memory/config.toml", f"version = 1\n[checks]\n{checks}")

    def write(self, world: World, number: int) -> None:
        world.mem("trust", f"crane{number}", "--yes")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [check["name"] for check in rows_of(world, warnings, "trust", "--list") if check["trusted"]]


class Members(_Named):
    name = "members"

    def write(self, world: World, number: int) -> None:
        world.mem("member", "add", f"crane{number}")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [member["name"] for member in rows_of(world, warnings, "member", "list")]


class RoomSettings(_Named):
    name = "room settings"

    def write(self, world: World, number: int) -> None:
        world.mem("room", "enable", f"crane{number}")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [room["id"] for room in rows_of(world, warnings, "room", "list") if room["id"] != "installed"]


class Roster(_Named, Rooms):
    name = "roster"
    is_all_or_nothing = False  # The next write saves every newcomer.

    def stage(self, world: World, number: int) -> None:
        world.mem("room", "log", "crew", WORDS, "--by", f"crane{number}")

    def write(self, world: World, number: int) -> None:
        world.mem("room", "wrap-up", "crew", "--yes")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [name for room in rows_of(world, warnings, "room", "list") for name in room["members"]]


class FactDecisions(Rooms):
    name = "fact decisions"

    def stage(self, world: World, number: int) -> None:
        fact = world.mem("fact", "propose", "crew", text_of(number), "--source", "the manual", "--by", "builder")
        world.note(number, fact["written"]["id"])

    def write(self, world: World, number: int) -> None:
        world.mem("fact", "approve", "crew", world.noted(number), "--by", "lead")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [fact["text"] for fact in rows_of(world, warnings, "fact", "list") if fact["status"] != "proposed"]


class PromotionDecisions(_Named):
    name = "promotions"
    share = 2

    def prepare(self, world: World) -> None:
        world.put(".agents/memory/patterns.md", "".join(f"### crane{number}\n" for number in range(_NAMES)))

    def stage(self, world: World, number: int) -> None:
        for _ in range(3):
            world.mem("reinforce", "--pattern", f"crane{number}", "--ci", "pass", "--accept", "yes", "--eval", "1")

    def write(self, world: World, number: int) -> None:
        world.mem("promotion", "approve", f"crane{number}", "--by", "lead")

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        proposals = rows_of(world, warnings, "promotion", "list")
        return [proposal["patternId"] for proposal in proposals if proposal["status"] == "APPROVED"]
