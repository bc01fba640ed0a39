from typing import Annotated

from indexer.base.errors import MemError
from indexer.base.words import join_words
from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import flag, words
from recall.cli.reply import Reply, listing
from recall.cli.session import Session
from recall.memory.checks import KnownCheck

app = App()


@app.command("mem trust", "mem trust unit --yes")
def run(
    session: Session,
    *,
    names: Annotated[
        list[str], words("CHECK", "only these named checks (default: all in the settings and the receipts)")
    ],
    yes: Annotated[bool, flag("--yes", "approve without asking")] = False,
    only_list: Annotated[bool, flag("--list", "only show the commands")] = False,
    revoke: Annotated[bool, flag("--revoke", "take the approval back")] = False,
) -> Reply:
    checks = session.memory.checks
    if revoke:
        known = checks.revoke(names)
    elif only_list:
        known = checks.list(names)
    elif yes or session.can_ask:
        known = checks.trust(
            names, confirm=lambda check: yes or session.confirm(f"{_describe(check)}\nLet mem run this?")
        )
    else:
        known = checks.list(names)
        if waiting := "".join(f"\n  {_describe(check)}" for check in known if not check.trusted):
            raise MemError(f"These commands wait for approval:{waiting}\n", "Read them, then run: mem trust --yes")
    rows = [camel_cased(check, without="local_command", keep_none=True) for check in known]
    lines = [f"{'trusted  ' if check.trusted else 'untrusted'}  {_describe(check)}" for check in known]
    return Reply(listing(rows), lines or ["This project names no checks."])


def _describe(check: KnownCheck) -> str:
    described = join_words(check.local_command)
    if check.cwd != ".":
        described += f"  (in {check.cwd})"
    if check.name:
        described += f"  (check {check.name})"
    return described.replace("\n", "\\n")
