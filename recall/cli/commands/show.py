from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import (
    EntryName,
    choice,
)
from recall.cli.reply import Line, Reply
from recall.cli.session import Session
from recall.cli.shared import explain_verdict, status_label
from recall.search.request import SCOPES

app = App()


@app.command("mem show 3fa9c2")
def run(
    session: Session,
    *,
    name: EntryName,
    scope: Annotated[str, choice("--scope", SCOPES, "portfolio looks beyond this project")] = "project",
) -> Reply:
    entry = session.memory.show(name, scope=scope)
    place = f"  {entry.type}  {entry.source_file}:{entry.line}-{entry.end_line}"
    lines: list[Line] = [[status_label(entry.standing), " ", (entry.id, "cyan"), (place, "dim")]]
    lines += [f"    receipt: {receipt_id[:8]}" for receipt_id in entry.evidence.receipt_ids]
    if entry.withheld:
        lines += explain_verdict(entry.withheld.reason, entry.withheld.changed, entry.withheld.remedy)
    return Reply(entry, [*lines, "", entry.text], entry.warnings or ())
