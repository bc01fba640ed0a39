from typing import Annotated

from indexer.base.text import clip, one_line
from recall.cli.frame import App
from recall.cli.parameters import Types, flag
from recall.cli.reply import Line, Reply, listing
from recall.cli.session import Session
from recall.cli.shared import explain_failing, status_label

app = App()


@app.command("mem list --type lesson")
def run(
    session: Session,
    *,
    type: Types,
    from_brain: Annotated[bool, flag("--global", "list the brain's entries instead")] = False,
) -> Reply:
    rows = session.memory.entries(type=type, from_brain=from_brain)
    lines: list[Line] = []
    for position, row in enumerate(rows):
        if position == 0 or row.source_file != rows[position - 1].source_file:
            lines.append([(row.source_file, "bold")])
        title = clip(one_line(row.ref), 100)
        label = status_label(row.standing, row.grade)
        lines.append(["  ", (row.id, "cyan"), (f" {row.line:>5}  ", "dim"), label, f" {title}"])
        lines += explain_failing(row.failing)
    if not rows:
        where = "the brain" if from_brain else session.memory.root
        lines.append(
            "No entries of that type." if type else f"No entries in {where}. Add one with: mem remember lesson TITLE"
        )
    return Reply(listing(rows, rows.warnings), lines, rows.warnings)
