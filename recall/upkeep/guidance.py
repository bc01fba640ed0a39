"""Short guidance for agents, which `mem init --guidance` adds to a project."""

import re
from contextlib import suppress
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.storage import append_text, read_text, rewrite_text
from indexer.entries import digest
from recall.project.root import MEMORY, Project

_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_MARK = "<!-- mem:guidance 2 -->"
_OLD_MARK = "<!-- mem:guidance 1 -->"
_OLD_SECTION = re.compile(rf"(?s){_OLD_MARK}\s*## Memory\n.*?(?=\n#|\Z)")
_OLD_WORDS = "578e2a0500144311"  # The hash of that section's words, as release 1.0 wrote them.

_MEMORY_SECTION = f"""\
{_MARK}

## Memory

This project keeps its decisions, lessons and patterns with `mem`. Where its MCP tools are offered, prefer them: a
sandbox can stop the command from writing.

- **Recall** before you change an area or make a choice: `mem recall WORDS --ranking evidence`, or
  `mem recall --path FILE`. Start with `mem brief`. Best backed is `proved`, then `tested`, then `checked`. Test an
  `unverified` entry against the code.
- **Heed a warning.** A stale entry's code has changed since its proof, perhaps by your hand. Read it, then run the
  command that comes with it. If its guard fails, the fix was undone or the lesson no longer holds: restore the fix, or
  tell the user. Never weaken the test. Don't act on a superseded, retired or contradicted entry.
- **Remember** what the code cannot tell the next person, such as why a choice was made or what a mistake cost:
  `mem remember decision|lesson|pattern TITLE --body TEXT`. Correct an entry with `--supersedes ID`.
- **Prove** a lesson by the test that fails without your fix, before you commit:
  `mem remember lesson TITLE --body TEXT -- RUNNER {{guards}}`. Leave `--reaffirm`, `mem trust` and approvals to a
  person.
- **Review** your change before you finish: `mem review --run`.
- **Hand off** unfinished work: `mem handoff TOPIC --next STEP --question QUESTION`.
"""

GUIDANCE = f"""\
{_MEMORY_SECTION}
## Working habits

1. **State assumptions.** If a request can be read two ways, say which you took, or ask.
2. **Keep it simple.** Write the least that solves today's problem.
3. **Change only what is needed.** Mention other faults that you notice, and leave them.
4. **Define and verify success.** Name the check before you start, and run it before you say that you are done.
"""


class Guided(NamedTuple):
    changed: list[str]
    warnings: list[str]


def add_guidance(project: Project) -> Guided:
    """Append it to the agents' instructions, once, or put it in place of the section that 1.0 wrote."""
    # Claude Code ignores AGENTS.md where there is a CLAUDE.md, so that gets a copy but is never created.
    names = [_FILES[0], *(name for name in _FILES[1:] if project.path(name).is_file())]
    guided = Guided([], [])
    with locked(project.path(MEMORY)):
        for name in names:
            path = project.path(name)
            text = read_text(path)
            if _OLD_MARK in text:
                old = _OLD_SECTION.search(text)
                if old is None or _words_hash(old[0]) != _OLD_WORDS:
                    remedy = f"Delete that section and the line {_OLD_MARK}, then run this again."
                    guided.warnings.append(f"The old guidance in {name} has been edited, so it was left. {remedy}")
                    continue
                rewrite_text(path, text[: old.start()] + _MEMORY_SECTION + text[old.end() :])
            elif _MARK in text or "@AGENTS.md" in text:
                continue
            else:
                append_text(path, f"\n{GUIDANCE}" if text else GUIDANCE)
            guided.changed.append(name)
    return guided


def outdated_guidance(project: Project) -> list[str]:
    """The files that still tell agents to pass over an entry whose code has changed."""
    return _files_with(project, _OLD_MARK)


def has_guidance(project: Project) -> bool:
    return bool(_files_with(project, _MARK))


def _files_with(project: Project, mark: str) -> list[str]:
    names = []
    for name in _FILES:
        with suppress(MemError):  # What cannot be read holds no guidance of ours.
            if mark in read_text(project.path(name)):
                names.append(name)
    return names


def _words_hash(section: str) -> str:
    """A formatter's wrapping and bullets are no edit."""
    return digest(" ".join(re.findall(r"[^\W_]+", section)))[:16]
