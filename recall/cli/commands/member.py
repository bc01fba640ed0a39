from typing import Annotated

from indexer.base.data import Json
from recall.cli.frame import App
from recall.cli.parameters import NeedlessYes, argument, flag
from recall.cli.reply import Line, Reply, listing
from recall.cli.session import Session
from recall.mcp.members import Member, Members

app = App()

_Name = Annotated[str, argument("NAME", "what their posts, facts and entries are signed with")]


@app.action("add", "Add a member, and print their token once", "mem member add laptop")
def add(
    session: Session,
    *,
    name: _Name,
    renew: Annotated[
        bool, flag("--renew", "give a member a new token in place of the old, keeping their notes")
    ] = False,
) -> Reply:
    members = Members(session.project)
    member, token = members.renew(name) if renew else members.add(name)
    lines: list[Line] = [
        f"The bearer token of {member.name}. It is not stored, and is shown only now:",
        [(token, "cyan")],
    ]
    return Reply({"written": {**_row(member), "token": token}}, lines)


@app.action("list", "List the members")
def list_members(session: Session) -> Reply:
    members = Members(session.project).all()
    lines = [f"{member.name:<24} added {member.added[:10]}" for member in members]
    return Reply(listing([*map(_row, members)]), lines or ["No members. Add one: mem member add NAME"])


@app.action("remove", "Remove a member. Their token stops working at once")
def remove(session: Session, *, name: _Name, yes: NeedlessYes = False) -> Reply:
    member = Members(session.project).remove(name)
    kept = str(member.notes_folder) if member.notes_folder.is_dir() else None
    lines = [f"Removed {member.name}."]
    if kept:
        lines.append(f"Their notes are no longer served, and stay in {kept}")
    return Reply({"removed": _row(member), "notesFolder": kept}, lines)


def _row(member: Member) -> Json:
    return {"id": member.folder.name, "name": member.name, "added": member.added}
