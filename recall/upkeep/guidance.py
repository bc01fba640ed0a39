"""Short guidance for agents, which `mem init --guidance` adds to a project."""

from indexer.base.lock import locked
from indexer.base.storage import append_text, read_text
from recall.project.root import MEMORY, Project

_MARK = "<!-- mem:guidance 1 -->"
GUIDANCE = f"""\
{_MARK}
## Memory

This project keeps its decisions, lessons and patterns with `mem`.

- **Recall** before you change an area or make a choice: `mem recall WORDS --ranking evidence`. Start with `mem brief`.
  Best backed is `proved`, then `tested`, then `checked`. Test an `unverified` entry against the code.
  Don't act on a withheld one.
- **Remember** what the code cannot tell the next person, such as why a choice was made or what a mistake cost:
  `mem remember decision|lesson|pattern TITLE --body TEXT`. Correct an entry with `--supersedes ID`.
- **Prove** a lesson when a test shows it, before you commit: `mem prove ID -- TEST COMMAND`. After later changes, run
  `mem recheck`. Leave `--reaffirm`, `mem trust` and approvals to a person.
- **Hand off** unfinished work: `mem handoff TOPIC --next STEP --question QUESTION`.

## Working habits

1. **State assumptions.** If a request can be read two ways, say which you took, or ask.
2. **Keep it simple.** Write the least that solves today's problem.
3. **Change only what is needed.** Mention other faults that you notice, and leave them.
4. **Define and verify success.** Name the check before you start, and run it before you say that you are done.
"""


def add_guidance(project: Project) -> list[str]:
    """Append it to the agents' instructions, once. Returns the files that were changed."""
    # Claude Code ignores AGENTS.md where there is a CLAUDE.md, so that gets a copy but is never created.
    names = ["AGENTS.md", *(name for name in ("CLAUDE.md", "GEMINI.md") if project.path(name).is_file())]
    changed = []
    with locked(project.path(MEMORY)):
        for name in names:
            text = read_text(project.path(name))
            if _MARK not in text and "@AGENTS.md" not in text:
                append_text(project.path(name), f"\n{GUIDANCE}" if text else GUIDANCE)
                changed.append(name)
    return changed
