from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import argument, choice, flag
from recall.cli.reply import Reply
from recall.cli.reviews.reply import FORMATS, review_reply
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
    format: Annotated[str, choice("--format", FORMATS, "github prints annotations on the changed lines")] = "text",
) -> Reply:
    return review_reply(session, ref=ref, run=run, strict=strict, format=format)
