from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import argument, flag
from recall.cli.reply import Line, Reply
from recall.cli.session import Session
from recall.cli.shared import diff_lines
from recall.clients.catalog import CLIENTS
from recall.clients.connect import connect

app = App()


@app.command("mem connect claude-code", "mem connect cursor --dry-run", "mem connect codex --remove")
def run(
    session: Session,
    *,
    name: Annotated[str, argument("CLIENT", "the agent client", choices=CLIENTS)],
    dry_run: Annotated[bool, flag("--dry-run", "show the changes as a diff, and write nothing")] = False,
    remove: Annotated[bool, flag("--remove", "take mem out of the client's settings")] = False,
) -> Reply:
    project, client = session.project, CLIENTS[name]
    done = connect(project, name, remove=remove, dry_run=dry_run)
    lines: list[Line]
    if not done.changed:
        lines = [f"{client.title} is {'not' if remove else 'already'} connected in {project.root}."]
    elif done.dry_run:
        lines = [*diff_lines("".join(file.diff for file in done.files)), "", "Nothing was written."]
    else:
        lines = [f"{file.action.capitalize()} {file.path}" for file in done.files if file.action != "unchanged"]
        if not remove:
            lines += ["", f"Next: {client.next_step}"]
    return Reply(done, lines, done.warnings)
