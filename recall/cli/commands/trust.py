import shlex

from indexer.base.errors import MemError
from recall.cli.parser import Arguments, Parser
from recall.cli.prompts import can_ask, confirm
from recall.cli.reply import Reply, listing
from recall.project.root import Project
from recall.proving.checks import Check, named_check
from recall.proving.trust import approve, is_trusted, known_checks, local_command, revoke


def configure(parser: Parser) -> None:
    parser.words("names", "CHECK", "only these named checks (default: all in the settings and the receipts)")
    parser.flag("--yes", "approve without asking")
    parser.flag("--list", "only show the commands")
    parser.flag("--revoke", "take the approval back")
    parser.runs(run, "mem trust", "mem trust unit --yes")


def run(arguments: Arguments) -> Reply:
    project = arguments.project
    checks = [named_check(project, name) for name in arguments.names] or known_checks(project)
    pending = [check for check in checks if not is_trusted(project, check)]
    if arguments.revoke:
        revoke(project, checks)
    elif pending and not arguments.list:
        if not arguments.yes and not can_ask(arguments):
            waiting = "".join(f"\n  {_describe(project, check)}" for check in pending)
            raise MemError(f"These commands wait for approval:{waiting}\n", "Read them, then run: mem trust --yes")
        approve(project, [c for c in pending if confirm(arguments, f"{_describe(project, c)}\nLet mem run this?")])
    rows = [{**check.stored(), "trusted": is_trusted(project, check)} for check in checks]
    lines = [
        f"{'trusted  ' if row['trusted'] else 'untrusted'}  {_describe(project, check)}"
        for check, row in zip(checks, rows, strict=True)
    ]
    return Reply(listing(rows), lines or ["This project names no checks."])


def _describe(project: Project, check: Check) -> str:
    described = shlex.join(local_command(project, check))
    described += f"  (in {check.cwd})" * (check.cwd != ".") + f"  (check {check.name})" * bool(check.name)
    return described.replace("\n", "\\n")
