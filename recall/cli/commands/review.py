from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import argument, choice, flag
from recall.cli.reply import Reply
from recall.cli.reviews.github import as_annotations
from recall.cli.reviews.markdown import as_markdown
from recall.cli.reviews.text import as_text
from recall.cli.session import Session

app = App()


@app.command("mem review", "mem review main --run --strict")
def run(
    session: Session,
    *,
    ref: Annotated[
        str | None, argument("REF", "review all since this branch left REF (default: what is uncommitted)")
    ] = None,
    run: Annotated[bool, flag("--run", "run the trusted guards at stake, and record nothing")] = False,
    strict: Annotated[bool, flag("--strict", "exit with 1 if an entry is unchecked, failing or guard-changed")] = False,
    format: Annotated[
        str, choice("--format", ("text", "markdown", "github"), "github prints annotations on the changed lines")
    ] = "text",
) -> Reply:
    reviewed = session.memory.review(ref, run=run, locate=format == "github")
    status = 1 if strict and reviewed.needs_attention else 0
    if format == "github":  # These two hold their warnings themselves.
        return Reply(reviewed, as_annotations(reviewed, strict=strict), status=status)
    if format == "markdown":
        return Reply(reviewed, as_markdown(reviewed), status=status)
    return Reply(reviewed, as_text(reviewed), reviewed.warnings, status)
