from collections.abc import Iterator
from typing import Annotated

from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import option, repeated, words
from recall.cli.prompts import text_or_input
from recall.cli.reply import Line, Reply, UsageError, listing
from recall.cli.session import Session
from recall.project.wording import counted
from recall.upkeep.open_handoffs import Handoff

app = App()

_MAX_INPUT = 400_000


@app.command(
    'mem handoff cache rework --next "Add jitter" --question "Do we need a size limit?"',
    "mem handoff --close cache rework",
)
def run(
    session: Session,
    *,
    topic: Annotated[list[str], words("TOPIC", "what the work was about")],
    summary: Annotated[str, option("--summary", "TEXT", "where it stands; - reads standard input")] = "",
    done: Annotated[list[str], repeated("--done", "TEXT", "something that was finished")],
    questions: Annotated[list[str], repeated("--question", "TEXT", "an open question")],
    next_steps: Annotated[list[str], repeated("--next", "TEXT", "a next step")],
    close: Annotated[str | None, option("--close", "TOPIC", "take this topic out of the brief")] = None,
) -> Reply:
    """With no arguments, it lists the open handoffs."""
    summary = text_or_input(summary, _MAX_INPUT)
    has_content = summary or done or questions or next_steps
    if close is not None:
        if has_content:
            raise UsageError("--close takes only a topic.", "Write the last handoff first, then close it.")
        written = session.memory.close_handoff(" ".join([close, *topic]))
        return Reply({"written": camel_cased(written)}, [f"Closed it, in {written.source_file}."])
    if not (topic or has_content):
        handoffs = session.memory.handoffs()
        rows = [camel_cased(handoff, without="is_closing") for handoff in handoffs]
        return Reply(listing(rows), _lines(handoffs))
    written = session.memory.handoff(
        " ".join(topic), summary=summary, done=done, questions=questions, next_steps=next_steps
    )
    line = f"Wrote {written.source_file}, with {counted(len(written.changed_files), 'changed file')}."
    return Reply({"written": camel_cased(written)}, [line])


def _lines(handoffs: list[Handoff]) -> Iterator[Line]:
    for handoff in handoffs:
        yield [(handoff.topic, "bold"), (f"  {handoff.source_file}", "dim")]
        if handoff.summary:
            yield f"    {handoff.summary}"
        yield from (f"    question: {question}" for question in handoff.questions)
        yield from (f"    next: {step}" for step in handoff.next_steps)
    if handoffs:
        yield "Close one with: mem handoff --close TOPIC"
    else:
        yield "No handoff is open. Write one with: mem handoff TOPIC --next STEP"
