"""The tools that say where the work stands."""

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
