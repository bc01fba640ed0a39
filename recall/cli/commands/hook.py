"""The help and completion of `mem hook`. Its runs go straight to `hook_entrance`, which cannot fail."""

from typing import Annotated

from recall.cli.frame import App
from recall.cli.hook_entrance import run_hook
from recall.cli.parameters import argument, option
from recall.cli.reply import Reply
from recall.cli.session import Session
from recall.hooks.answer import EVENTS

app = App()


@app.command("mem hook prompt < event.json")
def run(
    session: Session,
    *,
    event: Annotated[str, argument("EVENT", "what happened", choices=EVENTS)],
    client: Annotated[str | None, option("--client", "NAME", "cursor has its own form of answer")] = None,
) -> Reply:
    """It reads the client's JSON from standard input, and always exits 0. `mem connect` sets it up.
    `tool` follows a tool call, and `stop` the end of a turn. `reset` only forgets what the conversation was told."""
    return Reply(None, status=run_hook([event, f"--client={client or ''}", f"--directory={session.directory or ''}"]))
