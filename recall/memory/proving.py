"""`Memory`'s methods that run checks and judge receipts."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.memory import arguments
from recall.memory.base import MemoryBase
from recall.memory.listing import Listing

if TYPE_CHECKING:
    from recall.memory.values import Outcome, Recorded
    from recall.proving.attempts import Task
    from recall.proving.recheck import Rechecked

Command = Iterable[arguments.Path] | None


class Proving(MemoryBase):
    def prove(
        self,
        entry: str,
        command: Command = None,
        *,
        check: str | None = None,
        scope: arguments.Paths = (),
        guards: arguments.Paths = (),
        since: str | None = None,
        timeout: float | None = None,
    ) -> str:
        """Run `command`, or the named `check`. If it passes, tie it to the entry. Returns the receipt's id."""
        return self.add_receipt(
            entry, command, check=check, scope=scope, guards=guards, since=since, timeout=timeout
        ).id

    def add_receipt(
        self,
        entry: str,
        command: Command = None,
        *,
        check: str | None = None,
        scope: arguments.Paths = (),
        guards: arguments.Paths = (),
        since: str | None = None,
        timeout: float | None = None,
        interpretation: str | None = None,
        supersedes: arguments.OneOrMore = None,
        contradicts: arguments.OneOrMore = None,
    ) -> "Recorded":
        """As `prove`, but it returns the whole receipt, and can link it to others."""
        from recall.memory.values import Recorded
        from recall.proving.planning import NO_GUARD
        from recall.proving.receipts import prove

        view = self._view()
        found = view.entry(arguments.text("entry", entry))
        task = self._task(f"prove-{found.id}", "local", command, check, scope, guards, since, timeout)
        self._listener.running(task.command)
        receipt = prove(
            view,
            found,
            task,
            interpretation=arguments.optional_text("interpretation", interpretation),
            supersedes=arguments.texts("supersedes", supersedes),
            contradicts=arguments.texts("contradicts", contradicts),
        )
        return Recorded.of(receipt, view.warnings if task.guards else [*view.warnings, NO_GUARD])

    def verify(
        self,
        task: str,
        command: Command = None,
        *,
        run: str = "local",
        check: str | None = None,
        scope: arguments.Paths = (),
        guards: arguments.Paths = (),
        since: str | None = None,
        timeout: float | None = None,
    ) -> "Recorded":
        """Run a task's check, and record the attempt. One that does not pass is recorded, then raised."""
        from recall.memory.values import Recorded
        from recall.proving.attempts import verify

        names = arguments.text("task", task), arguments.text("run", run)
        planned = self._task(*names, command, check, scope, guards, since, timeout)
        self._listener.running(planned.command)
        return Recorded.of(verify(self._project, planned))

    def accept(self, task: str, *, run: str = "local") -> "Recorded":
        """Accept a task's last attempt, which must have passed and still be current."""
        from recall.memory.values import Recorded
        from recall.proving.attempts import accept

        return Recorded.of(accept(self._project, arguments.text("task", task), arguments.text("run", run)))

    def observe(self, observation: Mapping[str, object] | arguments.Path) -> "Recorded":
        """Tie an accepted attempt to an entry. Give the JSON of `mem observe --input`, or the path of its file."""
        from recall.memory.values import Recorded
        from recall.proving.observation import observation_from, read_observation
        from recall.proving.receipts import observe

        if isinstance(observation, Mapping):
            observed = observation_from(dict(observation), "the observation")
        else:
            file = arguments.path("observation", observation)
            nearby = self.root / self._project.here / file
            observed = read_observation(nearby if nearby.exists() else self.root / file)
        return Recorded.of(*observe(self._view(), observed))

    def outcomes(self, *, context_scope: arguments.Paths = None) -> "Listing[Outcome]":
        """Every receipt, oldest first, with whether it counts and what to do if not."""
        from recall.evidence.ledger import Ledger
        from recall.evidence.outcomes import outcomes
        from recall.memory.values import Outcome

        view = self._view()
        ledger = Ledger(view, arguments.comma_separated("context_scope", context_scope))
        return Listing(map(Outcome.of, outcomes(ledger)), view.warnings + ledger.warnings)

    def recheck(
        self,
        receipts: arguments.OneOrMore = None,
        *,
        all: bool = False,
        reaffirm: bool = False,
        by: str | None = None,
        timeout: float | None = None,
    ) -> "Listing[Rechecked]":
        """Run the checks of these receipts again, or else of those whose code has changed."""
        from recall.project.worktree import who
        from recall.proving.recheck import Recheck

        named = arguments.texts("receipts", receipts)
        if reaffirm and not named:
            raise MemError("Reaffirming is done receipt by receipt.", "Name one.")
        view = self._view()
        reaffirmed_by = who(self._project, arguments.optional_text("by", by)) if reaffirm else None
        recheck = Recheck(view, reaffirmed_by=reaffirmed_by, timeout=timeout)

        def announce(position: int, total: int, command: list[str]) -> None:
            self._listener.running(command, f"{position}/{total}")

        return Listing(recheck.run(named, everything=all, announce=announce), view.warnings + recheck.ledger.warnings)

    def _task(
        self,
        task_id: str,
        run_id: str,
        command: Command,
        check: str | None,
        scope: arguments.Paths,
        guards: arguments.Paths,
        since: str | None,
        timeout: float | None,
    ) -> "Task":
        from recall.proving.planning import plan_task
        from recall.proving.trust import chosen_check, typed_check

        words, since = arguments.command(command), arguments.optional_text("since", since)
        scope, guards = arguments.paths("scope", scope), arguments.paths("guards", guards)
        if check is None:
            chosen = typed_check(self._project, words, timeout)
        elif words:
            raise MemError("Both a command and a named check were given.", "Give one of them.")
        else:
            chosen = chosen_check(self._project, arguments.text("check", check), timeout)
        return plan_task(self._project, task_id, chosen, scope, guards, since=since, run_id=run_id)
