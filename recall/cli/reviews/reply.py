"""`mem review`, apart from typer."""

from recall.cli.reply import Reply
from recall.cli.reviews.github import as_annotations
from recall.cli.reviews.markdown import as_markdown
from recall.cli.reviews.text import as_text
from recall.cli.session import Session

FORMATS = ("text", "markdown", "github")


def review_reply(
    session: Session, ref: str | None = None, *, run: bool = False, strict: bool = False, format: str = "text"
) -> Reply:
    reviewed = session.memory.review(ref, run=run, locate=format == "github")
    status = 1 if strict and reviewed.needs_attention else 0
    if format == "github":  # These two hold their warnings themselves.
        return Reply(reviewed, as_annotations(reviewed, strict=strict), status=status)
    if format == "markdown":
        return Reply(reviewed, as_markdown(reviewed), status=status)
    return Reply(reviewed, as_text(reviewed), reviewed.warnings, status)
