"""`Memory.checks`."""

import builtins  # A method below is called `list`.
from collections.abc import Callable
from dataclasses import dataclass

from recall.memory import arguments
from recall.project.root import Project
from recall.proving import trust
from recall.proving.checks import Check, named_check


@dataclass(frozen=True)
class KnownCheck:
    name: str | None
    command: list[str]  # As it is stored, with no path of this machine.
    cwd: str
    timeout: float
    key: str
    trusted: bool
    local_command: list[str]  # As it would run here.


_Chosen = list[Check]


class Checks:
    """Without `names`, each method takes all the checks in the settings and the receipts."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def list(self, names: arguments.OneOrMore = None) -> builtins.list[KnownCheck]:
        """The checks, and whether each is trusted."""
        return [self._describe(check) for check in self._chosen(names)]

    def trust(
        self, names: arguments.OneOrMore = None, *, confirm: Callable[[KnownCheck], bool] | None = None
    ) -> builtins.list[KnownCheck]:
        """Let `mem` run these checks. `confirm` is asked about each that is not yet trusted."""
        checks = self._chosen(names)
        waiting = [check for check in checks if not trust.is_trusted(self._project, check)]
        if approved := [check for check in waiting if confirm is None or confirm(self._describe(check))]:
            trust.approve(self._project, approved)
        return [self._describe(check) for check in checks]

    def revoke(self, names: arguments.OneOrMore = None) -> builtins.list[KnownCheck]:
        """Take the approval back."""
        checks = self._chosen(names)
        trust.revoke(self._project, checks)
        return [self._describe(check) for check in checks]

    def _chosen(self, names: arguments.OneOrMore) -> _Chosen:
        named = [named_check(self._project, name) for name in arguments.texts("names", names)]
        return named or trust.known_checks(self._project)

    def _describe(self, check: Check) -> KnownCheck:
        return KnownCheck(
            **check.stored(),
            trusted=trust.is_trusted(self._project, check),
            local_command=trust.local_command(self._project, check),
        )
