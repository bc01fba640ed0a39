from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from recall.cli.frame import App
from recall.cli.parameters import argument, choice, flag
from recall.cli.reply import Line, Reply
from recall.cli.session import Session
from recall.cli.shared import diff_lines, explain_failing, explain_verdict, status_label
from recall.project.wording import list_some
from recall.search.request import SCOPES

if TYPE_CHECKING:
    from recall.memory.showing import ShownEntry


app = App()


@app.command("mem show 3fa9c2")
def run(
    session: Session,
    *,
    name: Annotated[str, argument("ENTRY", "an id, a unique prefix of one, an exact heading, or a receipt's id")],
    scope: Annotated[str, choice("--scope", SCOPES, "portfolio looks beyond this project")] = "project",
    diff: Annotated[bool, flag("--diff", "what has changed in it, its scope and its guards since its proof")] = False,
) -> Reply:
    entry = session.memory.show(name, scope=scope, diff=diff)
    place = f"  {entry.type}  {entry.source_file}:{entry.line}-{entry.end_line}"
    lines: list[Line] = [[status_label(entry.standing, entry.grade), " ", (entry.id, "cyan"), (place, "dim")]]
    if entry.about:
        lines.append(f"    about: {list_some(entry.about, 8)}")
    for receipt in entry.receipts:
        lines.append(f"    receipt: {receipt.summary}")
        lines += [[(f"        {targets}", "dim")] for targets in receipt.target_lines]
    lines += explain_failing(entry.failing)
    if entry.withheld:
        lines += explain_verdict(entry.withheld)
    return Reply(entry, [*lines, "", entry.text, *_difference_lines(entry)], entry.warnings or ())


def _difference_lines(entry: "ShownEntry") -> Iterator[Line]:
    if entry.differences == []:
        yield from ["", entry.why_no_differences]
    for difference in entry.differences or ():
        yield ""
        yield [(difference.heading, "bold")]
        if difference.note:
            yield [(f"    {difference.note}", "yellow")]
        if difference.diff:
            yield from diff_lines(difference.diff)
