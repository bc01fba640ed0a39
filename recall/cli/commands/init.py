from typing import Annotated

from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import NeedlessYes, choice, flag, option
from recall.cli.reply import Line, Reply
from recall.cli.session import Session
from recall.entries.layout import Layout
from recall.project.wording import counted
from recall.proving.suggestion import CHECK_NAME

app = App()


@app.command("mem init --guidance")
def run(
    session: Session,
    *,
    guidance: Annotated[bool, flag("--guidance", "add short guidance for agents to AGENTS.md, or update it")] = False,
    add_check: Annotated[
        bool, flag("--add-check", "name the proposed test command in the settings, and trust it")
    ] = False,
    brain: Annotated[
        str | None, option("--brain", "DIR", "the global brain to use (default: the one that is found)")
    ] = None,
    layout: Annotated[
        str | None, choice("--layout", Layout, "files gives each new entry its own, so that branches never conflict")
    ] = None,
    yes: NeedlessYes = False,
) -> Reply:
    done = session.memory.init(guidance=guidance, brain=brain, add_check=add_check, layout=layout)
    lines: list[Line] = [f"Created {path}" for path in done.created] or [f"{done.root} already has its memory."]
    lines.append(f"{'Created' if done.brain_created else 'Linked to'} the global brain in {done.brain}")
    lines += [f"Wrote guidance for agents in {name}" for name in done.guidance]
    if layout:
        place = "a file of its own" if layout == Layout.FILES else "the end of its log"
        lines.append(f"Each new entry now goes to {place}. Old entries stay where they are.")
    if done.suggested_layout:
        lines += ["", "On GitHub, two pull requests that each add an entry conflict. To give each its own file:"]
        lines.append(["  ", (f"mem init --layout {done.suggested_layout}", "cyan")])
    for other in done.found:
        size = counted(other.files, "file") if other.entries is None else counted(other.entries, "entry", "entries")
        lines += ["", f"Found {other.what} in {other.path}: {size}. To search there too:"]
        lines.append(["  ", (other.command, "cyan")])
    if done.check and done.check_added:
        lines.append(f"Added and trusted the check `{CHECK_NAME}`: {' '.join(done.check)}")
    elif done.check:
        lines += [
            "",
            f"Agents can prove lessons with a check that you trust. This one suits the project: {' '.join(done.check)}",
        ]
        lines.append(["  ", ("mem init --add-check", "cyan")])
    if done.outdated_guidance and not guidance:
        lines += ["", f"The guidance in {', '.join(done.outdated_guidance)} is that of mem 1.0. To update it:"]
        lines.append(["  ", ("mem init --guidance", "cyan")])
    elif not (guidance or done.has_guidance):
        lines += ["", "To tell agents how to use the memory:", ["  ", ("mem init --guidance", "cyan")]]
    if done.fixes or done.has_unread_commits:
        fixes = counted(done.fixes, "past fix", "past fixes")
        where = "the latest commits" if done.has_unread_commits else "the history"
        lines += ["", f"Found {fixes} in {where}.", ["Next: ", ("mem learn", "cyan")]]
    elif done.created:
        lines += ["", ["Next: ", ('mem remember lesson "What you learned"', "cyan")]]
    return Reply(camel_cased(done, without="brain_created"), lines, done.warnings)
