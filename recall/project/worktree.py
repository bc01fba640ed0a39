"""What git knows of the work in progress, and of who is doing it."""

import re

from indexer.text import one_line, well_formed
from recall.project.files import is_code
from recall.project.git import git, git_paths
from recall.project.root import Project


def changed_files(project: Project, base: str | None = "HEAD") -> list[str]:
    """Code that differs from the commit `base`, untracked files included. It may name a touched file too."""
    root = project.root
    # Comparing contents would run the repository's clean filters.
    filters = set(re.findall(r"(?m)^(filter\..*)\.\w+$", git(root, "config", "--list", "--name-only") or ""))
    off = [word for name in filters for key in ("clean", "process", "required") for word in ("-c", f"{name}.{key}=")]
    options = ["--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules", "--no-ext-diff"]
    if any("=" in name for name in filters):  # `-c` cannot name such a filter, so only what is staged is compared.
        off, options = [], [*options, "--cached"]
    changed = git_paths(root, *off, "diff", *options, base, "--") if base else None
    if changed is None:  # Nothing has been committed yet.
        changed = git_paths(root, "ls-files", "-z") or []
    untracked = git_paths(root, "ls-files", "-z", "--others", "--exclude-standard") or []
    return sorted(path for path in {*changed, *untracked} if is_code(path) and not path.endswith("/"))


def who(project: Project, given: str | None = None) -> str:
    """The name to record a person's decision under."""
    import getpass

    name = one_line(well_formed(given or git(project.root, "config", "user.name") or ""))
    try:
        return name or getpass.getuser()
    except (OSError, KeyError):
        return "unknown"
