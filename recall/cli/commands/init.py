from typing import Annotated

from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import (
    NeedlessYes,
    flag,
    option,
)
from recall.cli.reply import Line, Reply
from recall.cli.session import Session

app = App()


@app.command("mem init --guidance")
def run(
    session: Session,
    *,
    guidance: Annotated[bool, flag("--guidance", "add short guidance for agents to AGENTS.md")] = False,
    brain: Annotated[
        str | None, option("--brain", "DIR", "the global brain to use (default: the one that is found)")
    ] = None,
    yes: NeedlessYes = False,
) -> Reply:
    done = session.memory.init(guidance=guidance, brain=brain)
    lines: list[Line] = [f"Created {path}" for path in done.created] or [f"{done.root} already has its memory."]
    lines.append(f"{'Created' if done.brain_created else 'Linked to'} the global brain in {done.brain}")
    lines += [f"Added guidance for agents to {name}" for name in done.guidance]
    for other in done.found:
        lines += ["", f"Found {other.what} in {other.path}. To search there too:", ["  ", (other.command, "cyan")]]
    lines += ["", ["Next: ", ('mem remember lesson "What you learned"', "cyan")]]
    if not guidance:
        lines.append(["To tell agents how to use it: ", ("mem init --guidance", "cyan")])
    return Reply(camel_cased(done, without="brain_created"), lines, done.warnings)
