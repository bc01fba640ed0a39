"""`Memory`'s methods that turn the project's past fixes into lessons."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.memory import arguments
from recall.memory.listing import Listing
from recall.memory.proving import Command, Proving

if TYPE_CHECKING:
    from recall.upkeep.learn.candidates import Candidate
    from recall.upkeep.learn.run import Learnt

_DIFF_LIMIT = 20_000


class Learning(Proving):
    def candidates(
        self, commits: arguments.OneOrMore = None, *, limit: int = 20, diff: bool = False
    ) -> "Listing[Candidate]":
        """The past fixes that are most worth a lesson and have none, or else the named commits. Nothing is run.

        Those that an earlier run did not prove come last.
        """
        from recall.code.edits import change_of_commit
        from recall.upkeep.learn.candidates import named_candidate, ranked, untried_first
        from recall.upkeep.learn.failures import Failures
        from recall.upkeep.learn.learnt import LearntCommits

        changes = [change_of_commit(self._project, name) for name in arguments.texts("commits", commits)]
        limit, view, history = arguments.count("limit", limit), self._view(), self._fix_history()
        learnt, warnings = LearntCommits(view), view.warnings + history.warnings
        if unproved := [commit[:10] for commit in learnt.unproved()]:
            warnings.append(f"Some lessons of past fixes have no receipt. Run: mem learn {' '.join(unproved[:20])}")
        failures = Failures(self._project)
        if changes:
            found = [named_candidate(self._project, history, change) for change in dict.fromkeys(changes)]
        else:
            found = untried_first(ranked(self._project, history, learnt), failures, limit)
        for fix, candidate in found:
            candidate.failure = failures.latest(fix.commit)
            candidate.diff = history.diff(fix, _DIFF_LIMIT) if diff else None
        return Listing((candidate for _, candidate in found), warnings)

    def learn(
        self,
        fixes: "str | Iterable[str | Candidate] | None" = None,
        command: Command = None,
        *,
        check: str | None = None,
        limit: int = 20,
        timeout: float | None = None,
        retry: bool = False,
        jobs: int = 2,
    ) -> "Listing[Learnt]":
        """Prove these fixes, or else the best candidates, and store as a lesson each that ends `proved`.

        A fix is a commit's name, or a `Candidate`, whose title and body are then the lesson's.
        """
        from contextlib import closing

        from recall.proving.trust import only_trusted_check, trusted_command
        from recall.upkeep.learn import run

        limit, jobs = arguments.count("limit", limit), arguments.count("jobs", jobs)
        named, words = None if fixes is None else self._worded(fixes), arguments.command(command)
        if check is None and not words:
            check = only_trusted_check(self._project, "Give the command that runs the tests, or name a check.")
        chosen = self._check(words, check, timeout)
        trusted_command(self._project, chosen)  # Refused once, and not for each fix.
        learning = run.Learning(self._project, self._view, chosen)
        if named is None:
            history = self._fix_history()
            learning.warnings += history.warnings
            named = learning.choose(history, limit, retry=retry)
        rows: dict[str, Learnt] = {}
        with closing(learning.run(named, self._listener.running, jobs)) as results:
            for row in results:
                rows[row.commit] = row
                self._listener.learnt(row, len(rows), len(named))
        return Listing((rows[fix.commit] for fix in named), learning.warnings)

    def _worded(self, fixes: "str | Iterable[str | Candidate]") -> "list[Candidate]":
        """Each commit once, by its full name."""
        from dataclasses import replace

        from recall.code.edits import change_of_commit
        from recall.upkeep.learn.candidates import Candidate

        given = list(fixes) if isinstance(fixes, Iterable) and not isinstance(fixes, str) else [fixes]
        if not all(isinstance(fix, str | Candidate) for fix in given):
            raise MemError("`fixes` must be names of commits, or candidates.", "See what `candidates` gives.")
        names = [fix for fix in given if isinstance(fix, str)]
        worded = [
            replace(
                fix,
                commit=str(change_of_commit(self._project, arguments.text("commit", fix.commit)).commit),
                title=arguments.text("title", fix.title),
                body=arguments.text("body", fix.body),
            )
            for fix in given
            if isinstance(fix, Candidate)
        ]
        return list({fix.commit: fix for fix in [*(self.candidates(names) if names else ()), *worded]}.values())
