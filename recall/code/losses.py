"""The names that past commits took out of a file. They are read from the lines of the diffs, so each is only a lead."""

import re
from collections.abc import Iterator

from indexer.base.storage import load_cached, save_cached
from recall.code.removed import head_commit, repository_stamp
from recall.code.symbols.languages import SUFFIXES
from recall.project.git import git, is_shallow
from recall.project.root import Project

MAX_COMMITS = 1000
_CACHE_VERSION = 1
_KEPT_FOR_A_NAME = 8
_LOG = ("log", f"-n{MAX_COMMITS}", "--format=%x00", "-p", "-U0", "-M", "--full-index", "--relative", "--no-color")
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-prefix")
_HEADING = r"(?m)^index (\w+)\.\..*\n--- (.*?)\t?\n\+\+\+ (.*?)\t?$"
_DEFINITION = r"""(?mx)^([-+])(?:
        [^\n(=]{0,80}?\b(?:def|class|func|fn|function\*?|struct|enum|trait|interface|record|type|const|let|var|mod)
            [ ]++(?:\([^()\n]*+\)[ ]*+)?([\w$]++)
        | (?:[ ]{4}|\t)?([\w$]++)[ ]*+(?::[^=\n]*+)?=(?!=)
        | [^\n(=]{0,120}?(?<![\w$.])([\w$]++)\([^\n]*[{(,]$
    )"""

# The file, its blob before the commit, and the files in which the same commit defined the name.
Loss = tuple[str, str, tuple[str, ...]]


def committed_losses(project: Project, timeout: float) -> dict[str, list[Loss]]:
    """By name, the latest first. Empty if git gives no answer in time."""
    root, cache = project.root, project.cache / "losses"
    if (stamp := repository_stamp(root)) is None:
        return {}
    cached: tuple[object, str, dict[str, list[Loss]]] = load_cached(cache, _CACHE_VERSION) or (None, "", {})
    cached_stamp, read_up_to, losses = cached
    if cached_stamp == stamp:
        return losses
    head = head_commit(root)
    if head != read_up_to:
        if read_up_to and git(root, "merge-base", "--is-ancestor", read_up_to, head) is None:
            read_up_to = ""
        span = f"{read_up_to}..{head}" if read_up_to else head
        log = git(root, *_LOG, *_PLAIN, span, "--", *(f"*{suffix}" for suffix in SUFFIXES), timeout=timeout)
        if log is None:
            return {}
        losses = losses if read_up_to else {}
        for commit in reversed(log.split("\0\n")):
            for name, loss in _losses_in(commit):
                losses[name] = [loss, *losses.get(name, ())][:_KEPT_FOR_A_NAME]
        read_up_to = "" if is_shallow(root) else head  # Older commits may yet be fetched.
    save_cached(cache, _CACHE_VERSION, (stamp, read_up_to, losses))
    return losses


def _losses_in(commit: str) -> Iterator[tuple[str, Loss]]:
    lost: list[tuple[str, str, str]] = []
    gained: dict[str, list[str]] = {}
    for diff in commit.split("\ndiff --git "):
        if heading := re.search(_HEADING, diff):
            blob, old_path, new_path = heading.groups()
            names: dict[str, set[str]] = {"-": set(), "+": set()}
            for sign, *spellings in re.findall(_DEFINITION, diff[heading.end() :]):
                names[sign].add("".join(spellings))
            lost += [(name, old_path, blob) for name in names["-"] - names["+"]]
            for name in names["+"] - names["-"]:
                gained.setdefault(name, []).append(new_path)
    return ((name, (path, blob, tuple(gained.get(name, ())))) for name, path, blob in lost)
