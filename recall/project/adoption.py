"""Whether a project uses `mem` at all. A hook in the user's own settings also runs in those that do not."""

import re
from contextlib import suppress

from indexer.base.errors import MemError
from indexer.base.storage import MIB, read_bytes
from recall.project.root import BMAD_MEMORY, MEMORY, Project

TOOL_HOOK_FILES = (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json")
_TOOL_HOOK = re.compile(rb"(mem|recall)\S* +hook +tool\b")


def has_memory_or_is_connected(project: Project) -> bool:
    has_memory = any((project.root / folder).is_dir() for folder in (MEMORY, BMAD_MEMORY))
    return has_memory or any(_runs_tool_hook(project, name) for name in TOOL_HOOK_FILES)


def _runs_tool_hook(project: Project, name: str) -> bool:
    with suppress(OSError, MemError):
        return bool(_TOOL_HOOK.search(read_bytes(project.path(name), MIB)))
    return False
