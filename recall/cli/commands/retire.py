from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import flag, option, words
from recall.cli.reply import Line, Reply, UsageError
from recall.cli.session import Session

app = App()


@app.command('mem retire 3fa9c2 --reason "We no longer use Redis"', "mem retire 3fa9c2 --undo")
def run(
    session: Session,
    *,
    entries: Annotated[list[str], words("ENTRY", "ids, unique prefixes of them, or exact headings")],
    reason: Annotated[str, option("--reason", "TEXT", "why it no longer holds")] = "",
    replaced_by: Annotated[str | None, option("--for", "ENTRY", "the entry to follow instead")] = None,
    undo: Annotated[bool, flag("--undo", "bring it back")] = False,
) -> Reply:
    """The entry's own text is not changed."""
    if not entries:
        raise UsageError("No entry was named.", "Run: mem retire ID")
    done = session.memory.retire(entries, reason=reason, replaced_by=replaced_by, undo=undo)
    verb = "Brought back" if undo else "Retired"
    lines: list[Line] = [[f"{verb} ", (entry.id, "cyan"), f"  {entry.ref}"] for entry in done.entries]
    lines += [["Already retired: ", (entry.id, "cyan"), f"  {entry.ref}"] for entry in done.unchanged]
    if done.entries and not undo:
        ids = " ".join(entry.id for entry in done.entries)
        lines.append(["To take it back: ", (f"mem retire --undo {ids}", "cyan")])
    return Reply(done, lines, done.warnings)
