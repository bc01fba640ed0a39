"""The writers that put an end to something. One that is cut short must finish when it is run again."""

from collections.abc import Iterator

from benchmarks.faults.world import World
from benchmarks.faults.writers import WORDS, History, Writer, rows_of
from recall.mcp.members import Members
from recall.project.root import Project

_KEPT = 10**6


class _Closing(Writer):
    is_all_or_nothing = False

    def prepare(self, world: World) -> None:
        self.stage(world, _KEPT)

    def still_open(self, world: World, warnings: list[str]) -> set[int]:
        raise NotImplementedError

    def audit(self, world: World, history: History) -> Iterator[str]:
        warnings: list[str] = []
        still_open = self.still_open(world, warnings)
        cut_short = still_open.intersection(history.uncertain if history.is_calm else ())
        for number in cut_short:
            self.write(world, number)
        if cut_short:
            still_open = self.still_open(world, warnings)
        yield from (f"not ended: {number}" for number in still_open & {*history.acknowledged, *cut_short})
        if _KEPT not in still_open:
            yield "lost: the one that was to stay"
        yield from history.unexcused(warnings)


class ClosedHandoffs(_Closing):
    name = "closing handoffs"

    def stage(self, world: World, number: int) -> None:
        world.mem("handoff", str(number), "--summary", WORDS)

    def write(self, world: World, number: int) -> None:
        world.mem("handoff", "--close", str(number))

    def still_open(self, world: World, warnings: list[str]) -> set[int]:
        return {int(handoff["topic"]) for handoff in rows_of(world, warnings, "handoff")}


class Tokens(_Closing):
    """A member's first token must stop working when they get another, or are removed."""

    name = "tokens"

    def stage(self, world: World, number: int) -> None:
        world.note(number, world.mem("member", "add", str(number))["written"]["token"])

    def write(self, world: World, number: int) -> None:
        world.mem("member", *(("add", "--renew") if number % 2 else ("remove",)), str(number))

    def still_open(self, world: World, warnings: list[str]) -> set[int]:
        names = [int(member["name"]) for member in rows_of(world, warnings, "member", "list")]
        members = Members(Project(world.project))
        return {number for number in names if members.with_token(world.noted(number))}


class Wipes(_Closing):
    name = "wiping rooms"
    may_stop_halfway = True

    def stage(self, world: World, number: int) -> None:
        world.mem("room", "enable", str(number))
        world.mem("room", "log", str(number), WORDS)
        world.mem("fact", "propose", str(number), WORDS, "--source", "the manual", "--by", "builder")

    def write(self, world: World, number: int) -> None:
        world.mem("room", "wipe", str(number), "--yes")

    def still_open(self, world: World, warnings: list[str]) -> set[int]:
        rooms = (world.project / "_bmad-output/party-mode/memories").iterdir()
        return {int(room.name) for room in rooms if (room / ".memlog.md").exists() or (room / "facts.ndjson").exists()}
