"""The files that a new memory starts with. None of them holds an entry."""

from pathlib import Path

from indexer.base.storage import write_new

HEADERS = {
    "decision": "# Decisions\n\n<!-- What was chosen, and why: mem remember decision TITLE -->\n",
    "lesson": "# Lessons\n\n<!-- What went wrong, and what to do instead: mem remember lesson TITLE -->\n",
    "pattern": "# Patterns\n\n<!-- Solutions worth repeating: mem remember pattern TITLE -->\n",
}

CONTEXT = """\
# Context

<!-- What someone new to this project needs first: its purpose, its shape, and the work in progress. -->
"""

SETTINGS = """\
version = 1

# More Markdown to search, inside this project. Add some with: mem source add PATH
sources = []

# A git repository below this folder keeps a memory of its own. To let those that have none use this one:
# shared_by_repositories = true

# Checks by name, for `mem prove --check NAME`. Each user approves them with `mem trust`.
# [checks]
# unit = ["python", "-m", "pytest", "{guards}"]
"""

_GIT_ATTRIBUTES = """\
# Entries are only ever appended, so a merge keeps both sides.
/decisions.md merge=union
/lessons.md merge=union
/patterns.md merge=union
/upkeep.md merge=union
/evidence/*.json linguist-generated
"""

_GIT_IGNORE = """\
# The link holds a path of this machine. A draft is what a killed writer left.
/.brain-link
.*.tmp
"""


def prepare_for_git(folder: Path) -> list[str]:
    """Returns the names of the files that it created."""
    files = {".gitattributes": _GIT_ATTRIBUTES, ".gitignore": _GIT_IGNORE}
    return [name for name, text in files.items() if write_new(folder / name, text)]
