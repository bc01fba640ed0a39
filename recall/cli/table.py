"""Every command. Each has a module of its name in `commands/`."""

from collections.abc import Iterator
from typing import NamedTuple

from recall.cli.parser import UsageError
from recall.cli.reply import Line


class Command(NamedTuple):
    group: str
    summary: str


_GROUPS = {
    "Every day": {
        "remember": "Record a decision, lesson or pattern",
        "recall": "Find the entries that bear on some words",
        "prove": "Back an entry with a check that passes",
        "recheck": "Run checks again, to renew or refute receipts whose code has changed",
        "brief": "Say where the work stands",
    },
    "Entries": {
        "init": "Create this project's memory",
        "list": "List the entries",
        "show": "Show one entry, with its evidence",
        "source": "Add, list or remove other Markdown to search",
        "index": "Bring the index up to date now",
    },
    "Evidence": {
        "outcomes": "Explain each receipt: whether it counts, and what to do if not",
        "trust": "Approve the checks that came with this project",
        "verify": "Run a task's check and record the attempt",
        "accept": "Accept a task's last attempt",
        "observe": "Tie an accepted attempt to an entry",
    },
    "Upkeep": {
        "handoff": "Leave open questions and next steps for the next session",
        "health": "Report what needs attention, with remedies",
        "consolidate": "Propose entries to merge, archive or promote",
    },
    "Across projects": {
        "scan": "Find the projects under a folder",
        "projects": "List the portfolio",
        "promote": "Copy an entry to the global brain",
    },
    "Agents": {
        "connect": "Set up an agent client to use this memory",
        "mcp": "Serve the memory to an agent, on standard input and output",
        "hook": "Answer an agent client's hook",
        "serve": "Serve the memory to several members, over HTTP",
        "member": "Add, list or remove the members of `mem serve`",
    },
    "Rooms and notes": {
        "room": "Log to a shared room, or join one",
        "fact": "Propose, approve and retire a room's facts",
        "note": "Keep private notes that follow you across projects",
    },
    "Journal and pattern scores": {
        "write": "Append an event to the journal",
        "reinforce": "Score a pattern by how its use went",
        "promotion": "List, approve or reject proposals to call a pattern validated",
    },
    "Shell": {"completion": "Print a script that completes commands and flags"},
}
COMMANDS = {name: Command(group, text) for group, listed in _GROUPS.items() for name, text in listed.items()}

_EXAMPLES = (
    'mem remember lesson "Copy cached values" --body "Callers changed the shared list."',
    'mem prove "Copy cached values" -- pytest tests/test_cache.py',
    "mem recall cache values --ranking evidence",
)


def overview() -> Iterator[Line]:
    yield "mem keeps decisions, lessons and patterns in Markdown, and says whether the code bears them out."
    yield ""
    yield "usage: mem COMMAND [-d DIR] [--json] ..."
    for position, (group, listed) in enumerate(_GROUPS.items()):
        yield ""
        yield [(group, "bold")]
        for name, summary in listed.items():
            yield [(f"  {name:<13}", "cyan"), summary]
        if position == 0:
            yield ""
            yield from ([(f"  $ {example}", "dim")] for example in _EXAMPLES)
    yield ""
    yield "More on one: mem COMMAND --help. The version: mem --version."


def unknown_command(name: str) -> UsageError:
    from difflib import get_close_matches

    if name.startswith("-"):
        return UsageError(f"{name} comes before the command.", "Write flags after it: mem recall WORDS --json")
    near = get_close_matches(name, COMMANDS, n=1)
    return UsageError(f"There is no command {name!r}.", f"Did you mean: mem {near[0]}" if near else "See: mem --help")
