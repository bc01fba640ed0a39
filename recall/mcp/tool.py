"""What a tool is. To add one, write a function under `@tool` in one of the modules that `tools.py` lists.
After any change to a tool's description or arguments, run `make surface`, which writes `listing.json`.

Nothing that describes a tool imports the `mcp` package, which takes a second to load.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from indexer.base.data import Json
from recall.mcp.arguments import Arguments, Text, Texts, at_least
from recall.mcp.replies import MAX_BODY, Answer
from recall.project.budget import MIN_BUDGET

EntryId = Annotated[Text, "An entry's id, a unique prefix of it, or its exact heading."]
ContextScope = Annotated[Texts, "Files or folders that you are working on. Only receipts about them count."]
Offset = Annotated[int, at_least(0), "Where to continue, as a reply that was cut says."]
Budget = Annotated[int, at_least(MIN_BUDGET), f"The most characters to give, up to {MAX_BODY}."]


class Tool(NamedTuple):
    run: Callable[..., Answer]
    arguments: Arguments
    title: str
    description: str
    writes: bool
    replaces: bool  # It can do more than add.
    runs_checks: bool
    may_run_checks: bool  # If an argument asks for it. Guests get the tool, and are refused that argument.
    shows_code: bool

    @property
    def name(self) -> str:
        return self.run.__name__

    def listing(self, *, for_guests: bool = False) -> Json:
        """Its item in the answer to `tools/list`. A check may write anything, so it is never read-only."""
        can_run = self.runs_checks or (self.may_run_checks and not for_guests)
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.arguments.schema,
            "annotations": {
                "readOnlyHint": not (self.writes or can_run),
                "destructiveHint": self.replaces,
                "openWorldHint": can_run,
            },
        }


def tool(
    title: str,
    description: str,
    *,
    writes: bool = False,
    replaces: bool = False,
    runs_checks: bool = False,
    may_run_checks: bool = False,
    shows_code: bool = False,
) -> Callable[[Callable[..., Answer]], Tool]:
    """The function is given the caller's `Memory`, and then the tool's arguments. Its name is the tool's."""
    return lambda run: Tool(
        run, Arguments(run), title, description, writes, replaces, runs_checks, may_run_checks, shows_code
    )
