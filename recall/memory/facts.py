"""`Memory.facts`."""

from dataclasses import dataclass

from recall.memory import arguments
from recall.memory.listing import Listing
from recall.project.root import Project
from recall.project.worktree import who
from recall.rooms.deciding import decide, list_facts, propose
from recall.stores.rooms.config import Rooms
from recall.stores.rooms.facts import Fact


@dataclass(frozen=True)
class ProposedFact:
    written: Fact
    similar: list[Fact]


class Facts:
    """`by` is whom to record, by default the user's name in git. Without `room`, a fact is sought in every room."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def propose(
        self,
        room: str,
        text: str,
        *,
        source: str,
        by: str | None = None,
        supersedes: arguments.OneOrMore = None,
        contradicts: arguments.OneOrMore = None,
    ) -> ProposedFact:
        """Propose a fact, with where it can be checked. It counts once a person has approved it."""
        fact, similar = propose(
            self._project,
            Rooms(self._project).with_memory(arguments.text("room", room)),
            arguments.text("text", text),
            arguments.text("source", source),
            who(self._project, arguments.optional_text("by", by)),
            arguments.texts("supersedes", supersedes),
            arguments.texts("contradicts", contradicts),
        )
        return ProposedFact(fact, similar)

    def approve(self, fact: str, *, room: str | None = None, by: str | None = None, reason: str = "") -> Fact:
        """Approve a proposal."""
        return self._decide("approve", fact, room, by, reason)

    def reject(self, fact: str, *, room: str | None = None, by: str | None = None, reason: str = "") -> Fact:
        """Reject a proposal."""
        return self._decide("reject", fact, room, by, reason)

    def retire(self, fact: str, *, room: str | None = None, by: str | None = None, reason: str = "") -> Fact:
        """Retire an approved fact."""
        return self._decide("retire", fact, room, by, reason)

    def list(self, room: str | None = None) -> Listing[Fact]:
        """The facts, with who decided what."""
        warnings: list[str] = []
        return Listing(list_facts(self._project, arguments.optional_text("room", room), warnings), warnings)

    def _decide(self, step: str, fact: str, room: str | None, by: str | None, reason: str) -> Fact:
        name, room = who(self._project, arguments.optional_text("by", by)), arguments.optional_text("room", room)
        return decide(self._project, arguments.text("fact", fact), step, name, arguments.text("reason", reason), room)
