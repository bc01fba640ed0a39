"""Every command, in the order of the help. Each has a module of its name in `commands/`."""

ABOUT = "mem keeps decisions, lessons and patterns in Markdown, and says whether the code bears them out."

GROUPS = {
    "Every day": {
        "remember": "Record a decision, lesson or pattern",
        "recall": "Find the entries that bear on some words",
        "prove": "Back an entry with a check that passes",
        "recheck": "Run checks again, to renew or refute receipts whose code has changed",
        "review": "Say which entries a change touches, and whether they still hold",
        "brief": "Say where the work stands",
    },
    "Getting started": {
        "init": "Create this project's memory",
        "learn": "Turn the project's past fixes into proved lessons",
        "connect": "Set up an agent client to use this memory",
    },
    "Entries": {
        "list": "List the entries",
        "show": "Show one entry, with its evidence",
        "retire": "Withhold entries that no longer hold, or bring them back",
        "forget": "Remove an entry and its evidence for good",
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
        "ui": "See the memory in a browser, and settle what needs a person",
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
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}

# Words that other tools have taught people to try.
INSTEAD = {
    **dict.fromkeys(["search", "find", "query", "grep"], "recall WORDS"),
    **dict.fromkeys(["add", "new", "save", "create"], "remember lesson TITLE"),
    **dict.fromkeys(["edit", "update", "correct"], "remember lesson TITLE --supersedes ID"),
    **dict.fromkeys(["delete", "remove", "rm"], "retire ID, or to remove it for good: mem forget ID"),
    **dict.fromkeys(["status", "doctor"], "health"),
    **dict.fromkeys(["setup", "install"], "init"),
    **dict.fromkeys(["check", "test"], "recheck"),
    "ls": "list",
    "diff": "review",
    "version": "--version",
}

EXAMPLES = [
    'mem remember lesson "Copy cached values" --body "Callers changed the shared list." -- pytest {guards}',
    "mem recall cached values",
    "mem review --run",
]
