"""The tools that say where the work stands."""

from typing import Annotated

from recall.mcp.arguments import Text, Texts
from recall.mcp.replies import MAX_BODY, Answer, briefed
from recall.mcp.tool import Budget, tool
from recall.memory.served import ServedMemory
from recall.project.budget import DEFAULT_BUDGET


@tool(
    "Where the work stands",
    "Get the state of the work at the start of a session: context, the last handoff, recent commits, entries "
    "about the changed files, and the paths of your notes.",
)
def brief(memory: ServedMemory, budget: Budget = DEFAULT_BUDGET) -> Answer:
    return briefed(memory.brief(budget=min(budget, MAX_BODY)), budget)


@tool(
    "Hand off",
    "Leave unfinished work for the next session, whose brief then starts from your questions and next steps.",
    writes=True,
    shows_code=True,
)
def handoff(
    memory: ServedMemory,
    topic: Annotated[Text, "What the work was about, in a few words."],
    summary: Annotated[Text, "Where it stands."] = "",
    done: Annotated[Texts, "What was finished."] = (),
    questions: Annotated[Texts, "Open questions."] = (),
    next_steps: Annotated[Texts, "What to do next."] = (),
) -> Answer:
    written = memory.handoff(topic, summary=summary, done=done, questions=questions, next_steps=next_steps)
    return Answer([f"Wrote {written.source_file}."])
