from typing import Annotated

from recall.cli.checking import RunName
from recall.cli.frame import App
from recall.cli.parameters import argument
from recall.cli.reply import Reply
from recall.cli.session import Session
from recall.proving.attempts import LOCAL_RUN

app = App()


@app.command("mem accept fix-cache")
def run(
    session: Session,
    *,
    task: Annotated[str, argument("TASK", "a task whose last attempt passed, and is still current")],
    run_name: RunName = LOCAL_RUN,
) -> Reply:
    acceptance = session.memory.accept(task, run=run_name)
    return Reply(
        {"written": acceptance.record}, [f"Accepted {task}. Tie it to an entry with: mem observe --input FILE"]
    )
