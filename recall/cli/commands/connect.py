from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply
from recall.clients.catalog import CLIENTS
from recall.clients.connect import connect

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def configure(parser: Parser) -> None:
    parser.add_argument("client", metavar="CLIENT", choices=list(CLIENTS), help=", ".join(CLIENTS))
    parser.flag("--dry-run", "show the changes as a diff, and write nothing")
    parser.flag("--remove", "take mem out of the client's settings")
    parser.runs(run, "mem connect claude-code", "mem connect cursor --dry-run", "mem connect codex --remove")


def run(arguments: Arguments) -> Reply:
    project, client = arguments.project, CLIENTS[arguments.client]
    done = connect(project, arguments.client, remove=arguments.remove, dry_run=arguments.dry_run)
    lines: list[Line]
    if not done.changed:
        lines = [f"{client.title} is {'not' if arguments.remove else 'already'} connected in {project.root}."]
    elif done.dry_run:
        diff = "".join(file.diff for file in done.files).split("\n")[:-1]
        lines = [*([(line, _DIFF_STYLES.get(line[:1], ""))] for line in diff), "", "Nothing was written."]
    else:
        lines = [f"{file.action.capitalize()} {file.path}" for file in done.files if file.action != "unchanged"]
        if not arguments.remove:
            lines += ["", f"Next: {client.next_step}"]
    return Reply(done, lines, done.warnings)
