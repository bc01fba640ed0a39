from typing import Annotated

from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import (
    option,
    repeated,
    words,
)
from recall.cli.prompts import text_or_input
from recall.cli.reply import Reply
from recall.cli.session import Session
from recall.project.wording import counted

app = App()

_MAX_INPUT = 400_000


@app.command('mem handoff cache rework --next "Add jitter" --question "Do we need a size limit?"')
def run(
    session: Session,
    *,
    topic: Annotated[list[str], words("TOPIC", "what the work was about")],
    summary: Annotated[str, option("--summary", "TEXT", "where it stands; - reads standard input")] = "",
    done: Annotated[list[str], repeated("--done", "TEXT", "something that was finished")],
    questions: Annotated[list[str], repeated("--question", "TEXT", "an open question")],
    next_steps: Annotated[list[str], repeated("--next", "TEXT", "a next step")],
) -> Reply:
    summary = text_or_input(summary, _MAX_INPUT)
    written = session.memory.handoff(
        " ".join(topic), summary=summary, done=done, questions=questions, next_steps=next_steps
    )
    line = f"Wrote {written.source_file}, with {counted(len(written.changed_files), 'changed file')}."
    return Reply({"written": camel_cased(written)}, [line])
