"""The party-mode settings that BMAD Method ships, which the team's and the user's are laid over."""

import os

from recall.project.root import Project

_IN_SKILLS = "bmad-party-mode/customize.toml"
_USUAL = (".agents/skills", ".claude/skills", "_bmad/core", "_bmad/core/skills")


def shipped_file(project: Project) -> str | None:
    """The installer puts a copy in the skills folder of each client that was chosen."""
    try:
        others = sorted(f"{name}/skills" for name in os.listdir(project.root) if name.startswith("."))
    except OSError:
        others = []
    files = (f"{folder}/{_IN_SKILLS}" for folder in (*_USUAL, *others))
    return next((file for file in files if os.path.isfile(f"{project.root}/{file}")), None)


def spellings(code: str, name: str) -> set[str]:
    """All that BMAD accepts for a member: `bmad-agent-architect`, its alias `architect`, and its name."""
    alias = code.removeprefix("bmad-agent-") if code.startswith("bmad-agent-") else code.removeprefix("bmad-")
    return {spelling.casefold() for spelling in (code, alias, name) if spelling}
