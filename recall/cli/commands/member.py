from indexer.base.data import Json
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply, listing
from recall.mcp.members import Member, Members


def configure(parser: Parser) -> None:
    add = parser.action("add", run_add, "Add a member, and print their token once", "mem member add laptop")
    parser.action("list", run_list, "List the members")
    remove = parser.action("remove", run_remove, "Remove a member. Their token stops working at once")
    for action in (add, remove):
        action.add_argument("name", metavar="NAME", help="what their posts, facts and entries are signed with")
    add.flag("--renew", "give a member a new token in place of the old, keeping their notes")
    remove.flag("--yes", "accepted for scripts; nothing is asked")


def run_add(arguments: Arguments) -> Reply:
    members = Members(arguments.project)
    member, token = members.renew(arguments.name) if arguments.renew else members.add(arguments.name)
    lines: list[Line] = [
        f"The bearer token of {member.name}. It is not stored, and is shown only now:",
        [(token, "cyan")],
    ]
    return Reply({"written": {**_row(member), "token": token}}, lines)


def run_list(arguments: Arguments) -> Reply:
    members = Members(arguments.project).all()
    lines = [f"{member.name:<24} added {member.added[:10]}" for member in members]
    return Reply(listing([*map(_row, members)]), lines or ["No members. Add one: mem member add NAME"])


def run_remove(arguments: Arguments) -> Reply:
    member = Members(arguments.project).remove(arguments.name)
    kept = str(member.notes_folder) if member.notes_folder.is_dir() else None
    lines = [f"Removed {member.name}."] + [f"Their notes are no longer served, and stay in {kept}"] * bool(kept)
    return Reply({"removed": _row(member), "notesFolder": kept}, lines)


def _row(member: Member) -> Json:
    return {"id": member.folder.name, "name": member.name, "added": member.added}
