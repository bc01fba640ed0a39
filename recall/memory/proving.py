"""`Memory`'s methods that run checks and judge receipts."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.memory import arguments
from recall.memory.listing import Listing
from recall.memory.writing import Fields, Writing

if TYPE_CHECKING:
    from recall.entries.remember import Remembered
    from recall.memory.values import Outcome, Recorded
    from recall.proving.attempts import Task
    from recall.proving.checks import Check
    from recall.proving.recheck_plan import Rechecked

Command = Iterable[arguments.Path] | None


class Proving(Writing):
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
        commit: str | None = None,
        undo: bool = True,
    ) -> str:
        """Run `command`, or the named `check`. If it passes, tie it to the entry. Returns the receipt's id."""
        return self.add_receipt(
            entry,
            command,
            check=check,
            scope=scope,
            guards=guards,
            since=since,
            timeout=timeout,
            commit=commit,
            undo=undo,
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
        commit: str | None = None,
        undo: bool = True,
        interpretation: str | None = None,
        supersedes: arguments.OneOrMore = None,
        contradicts: arguments.OneOrMore = None,
    ) -> "Recorded":
        """As `prove`, but it returns the whole receipt, and can link it to others."""
        from recall.code.checkout import Checkout
        from recall.code.symbols.unread import unread_warnings
        from recall.evidence.ledger import Ledger
        from recall.evidence.naming import entry_named
        from recall.memory.values import Recorded
        from recall.proving.planning import NO_GUARD
        from recall.proving.receipts import prove

        view = self._view()
        found = entry_named(view, Ledger(view), arguments.text("entry", entry))
        task = self._task(f"prove-{found.id}", "local", command, check, scope, guards, since, timeout, commit)
        receipt = prove(
            view,
            found,
            task,
            self._listener.running,
            undo=undo,
            interpretation=arguments.optional_text("interpretation", interpretation),
            supersedes=arguments.texts("supersedes", supersedes),
            contradicts=arguments.texts("contradicts", contradicts),
        )
        warnings = view.warnings + unread_warnings(Checkout(self._project), task.scope + task.guards)
        warnings += [f"{test} did not run, so it is no guard." for test in task.guards if test not in receipt["guards"]]
        return Recorded.of(receipt, warnings if task.guards else [*warnings, NO_GUARD])

    def remember_and_prove(
        self,
        type: str,
        title: str,
        command: Command = None,
        *,
        body: str = "",
        fields: Fields = None,
        supersedes: arguments.OneOrMore = None,
        about: arguments.Paths = None,
        check: str | None = None,
        scope: arguments.Paths = (),
        guards: arguments.Paths = (),
        since: str | None = None,
        timeout: float | None = None,
        commit: str | None = None,
        undo: bool = True,
    ) -> "tuple[Remembered, Recorded]":
        """`add_entry`, then `add_receipt`. If the proof fails, the entry is kept, and the error's `details` name it.

        The lesson of a `commit` is proved first, and stored only then. A commit that is learnt already is refused.
        """

        def store() -> "Remembered":
            return self.add_entry(type, title, body=body, fields=fields, supersedes=supersedes, about=about)

        if commit:
            from recall.code.edits import change_of_commit
            from recall.memory.values import Recorded
            from recall.proving.trust import only_trusted_check
            from recall.upkeep.learn.learnt import COMMIT_FIELD
            from recall.upkeep.learn.single import WordedFix

            command = arguments.command(command)
            if check is None and not command:
                check = only_trusted_check(self._project, "The user can add one with: mem init --add-check")
            commit = str(change_of_commit(self._project, arguments.text("commit", commit)).commit)
            fields = [*arguments.pairs("fields", fields), (COMMIT_FIELD, commit)]
            fix = WordedFix(self._view, commit, arguments.texts("supersedes", supersedes or None))
            fix.refuse_unstorable(
                arguments.text("type", type), arguments.text("title", title), arguments.text("body", body), fields
            )
            if undo:
                task = self._task(
                    f"learn-{commit[:12]}", "local", command, check, scope, guards, since, timeout, commit
                )
                remembered, record = fix.prove_and_store(task, self._listener.running, store)
                return remembered, Recorded.of(record)
        remembered = store()
        entry_id = remembered.written.id
        try:
            receipt = self.add_receipt(
                entry_id,
                command,
                check=check,
                scope=scope,
                guards=guards,
                since=since,
                timeout=timeout,
                commit=commit,
                undo=undo,
            )
        except MemError as error:
            error.extend(f"The entry {entry_id} is kept, unproved. To try again: mem prove {entry_id} -- COMMAND")
            attempt = {"attempt": error.details["written"]} if "written" in error.details else {}
            error.details = {"written": remembered.written, **attempt}
            raise
        return remembered, receipt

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
        return Recorded.of(verify(self._project, planned, self._listener.running))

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
        from recall.code.symbols.unread import unread_warnings
        from recall.evidence.ledger import Ledger
        from recall.evidence.outcomes import outcomes
        from recall.memory.values import Outcome

        view = self._view()
        ledger = Ledger(view, arguments.comma_separated("context_scope", context_scope))
        rows = outcomes(ledger)
        unread = unread_warnings(ledger.local.checkout, (target for row in rows for target in row["changed"]))
        return Listing(map(Outcome.of, rows), view.warnings + ledger.warnings + unread)

    def recheck(
        self,
        receipts: arguments.OneOrMore = None,
        *,
        all: bool = False,
        reaffirm: bool = False,
        by: str | None = None,
        timeout: float | None = None,
        dry_run: bool = False,
    ) -> "Listing[Rechecked]":
        """Run the checks of these receipts, or of these entries' receipts, or else of those whose code has changed."""
        from recall.project.worktree import who
        from recall.proving.recheck import Recheck

        named = arguments.texts("receipts", receipts)
        if reaffirm and not named:
            raise MemError("Reaffirming is done receipt by receipt.", "Name one.")
        view = self._view()
        reaffirmed_by = who(self._project, arguments.optional_text("by", by)) if reaffirm else None
        recheck = Recheck(view, self._listener.running, reaffirmed_by=reaffirmed_by, timeout=timeout)
        rows = recheck.dry_run(named, everything=all) if dry_run else recheck.run(named, everything=all)
        return Listing(rows, view.warnings + recheck.ledger.warnings)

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
        commit: str | None = None,
    ) -> "Task":
        from recall.proving.planning import plan_task

        words, since = arguments.command(command), arguments.optional_text("since", since)
        scope, guards = arguments.paths("scope", scope), arguments.paths("guards", guards)
        if since and arguments.optional_text("commit", commit):
            raise MemError("`since` and `commit` each name a change.", "Give one of them.")
        return plan_task(
            self._project,
            task_id,
            self._check(words, check, timeout),
            scope,
            guards,
            since=since,
            commit=arguments.optional_text("commit", commit),
            run_id=run_id,
        )

    def _check(self, words: list[str], name: str | None, timeout: float | None) -> "Check":
        from recall.proving.trust import chosen_check, typed_check

        if name is None:
            return typed_check(self._project, words, timeout)
        if words:
            raise MemError("Both a command and a named check were given.", "Give one of them.")
        return chosen_check(self._project, arguments.text("check", name), timeout)
