"""Which commands this user has typed or approved, for this project. A clone can add none."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from indexer.base.errors import MemError
from indexer.base.words import join_words
from recall.evidence.local import LocalReceipts
from recall.project.folders import state_folder
from recall.project.root import Project
from recall.project.state import editing_state, read_state
from recall.proving.checks import Check, make_check, named_check, named_checks
from recall.proving.portable import LOCAL, ROOT

APPROVE = "Read it, then run: mem trust"


class UntrustedError(MemError):
    """The user has neither typed nor approved the command."""


def typed_check(project: Project, command: Sequence[str], timeout: float | None = None) -> Check:
    """The check for a command that the user gave, which is thereby trusted."""
    check = make_check(project, command, project.here, timeout)
    approve(project, [check])
    return check


def chosen_check(project: Project, name: str, timeout: float | None = None) -> Check:
    check = named_check(project, name)
    return check if timeout is None else make_check(project, check.spelled or [], ".", timeout, name)


def only_trusted_check(project: Project, remedy: str) -> str:
    """The name of the one check in the settings that the user trusts. `remedy` is for when the settings name none."""
    checks = named_checks(project)
    trusted = [name for name, check in checks.items() if is_trusted(project, check)]
    if len(trusted) > 1:
        raise MemError("More than one check is trusted.", f"Name one of them: {', '.join(trusted)}.")
    if checks and not trusted:
        raise UntrustedError(f"You have approved none of the project's checks: {', '.join(checks)}.", APPROVE)
    if not checks:
        raise MemError("No check was given, and the project names none.", remedy)
    return trusted[0]


def is_trusted(project: Project, check: Check) -> bool:
    return check.identity in read_state(project.state_file).get("trusted", {})


def approve(project: Project, checks: Sequence[Check]) -> None:
    with editing_state(project.state_file) as state:
        state.setdefault("trusted", {}).update({check.identity: join_words(check.command) for check in checks})
    if spellings := {check.key: check.spelled for check in checks if check.key and check.spelled}:
        with editing_state(_spellings_file()) as state:
            state.setdefault("commands", {}).update(spellings)


def revoke(project: Project, checks: Iterable[Check]) -> None:
    with editing_state(project.state_file) as state:
        for check in checks:
            state.get("trusted", {}).pop(check.identity, None)


def trusted_command(project: Project, check: Check) -> list[str]:
    """The command to run on this machine. The only way from a check to a command leads through here."""
    command = local_command(project, check)
    if not is_trusted(project, check):
        raise UntrustedError(
            f"You have not approved this command, so it was not run: `{join_words(command)}`.",
            APPROVE,
        )
    return command


def local_command(project: Project, check: Check) -> list[str]:
    """With the paths as they were typed on this machine, or else with bare names to look up."""
    spelled = check.spelled or read_state(_spellings_file()).get("commands", {}).get(check.key)
    if not spelled or len(spelled) != len(check.command):
        spelled = [argument.replace(f"{LOCAL}/", "") for argument in check.command]
    return [argument.replace(ROOT, str(project.root)) for argument in spelled]


def current_check(recorded: Check, named: dict[str, Check]) -> Check:
    """A named check follows the settings; any other stays as it was recorded."""
    return named.get(recorded.name or "", recorded)


def known_checks(project: Project) -> list[Check]:
    """Every check that `prove --check` or `recheck` could be asked to run."""
    named = named_checks(project)
    recorded = [current_check(Check.from_stored(stored), named) for stored in LocalReceipts(project).checks()]
    checks = [*named.values(), *recorded]
    return list({check.identity: check for check in reversed(checks)}.values())[::-1]


def _spellings_file() -> Path:
    return state_folder() / "commands.json"
