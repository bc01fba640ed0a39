"""What git knows of the work in progress, and of who is doing it."""

import re
from collections.abc import Callable

from indexer.base.text import one_line, well_formed
from recall.project.files import is_code
from recall.project.git import Question, git, git_paths
from recall.project.root import Project


class ChangedFiles:
    """Code that differs from the commit `base`, untracked files included. Git starts looking at once."""

    def __init__(self, project: Project, base: str | None = "HEAD") -> None:
        self._root = root = project.root
        settings = Question(root, "config", "--list", "--name-only")
        self._untracked = Question(root, "ls-files", "-z", "--others", "--exclude-standard")
        diff = _diff_without_filters(settings.text() or "")
        self._changed = Question(root, *diff, base, "--") if base else None

    def paths(self, counts: Callable[[str], bool] = is_code) -> list[str]:
        """They may name a file that was only touched."""
        changed = self._changed.paths() if self._changed else None
        if changed is None:  # Nothing has been committed yet.
            changed = git_paths(self._root, "ls-files", "-z") or []
        untracked = self._untracked.paths() or []
        return sorted(path for path in {*changed, *untracked} if counts(path) and not path.endswith("/"))


def _diff_without_filters(setting_names: str) -> list[str]:
    """Comparing contents would run the repository's clean filters."""
    filters = set(re.findall(r"(?m)^(filter\..*)\.\w+$", setting_names))
    diff = ["diff", "--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules", "--no-ext-diff"]
    if any("=" in name for name in filters):  # `-c` cannot name such a filter, so only what is staged is compared.
        return [*diff, "--cached"]
    off = [word for name in filters for key in ("clean", "process", "required") for word in ("-c", f"{name}.{key}=")]
    return [*off, *diff]


def who(project: Project, given: str | None = None) -> str:
    """The name to record a person's decision under."""
    import getpass

    name = one_line(well_formed(given or git(project.root, "config", "user.name") or ""))
    try:
        return name or getpass.getuser()
    except (OSError, KeyError, ImportError):  # The last is for `pwd`, which Windows lacks.
        return "unknown"
