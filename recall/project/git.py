"""Asking git questions, without letting a repository's settings run a program."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.base.errors import MemError

if TYPE_CHECKING:
    from subprocess import Popen

_SAFE = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",  # Even `diff` runs a hook, when it refreshes the index.
    "log.showSignature=false",
    "core.quotePath=false",
    "safe.bareRepository=explicit",  # A clone can hold a folder laid out as a repository, settings included.
)
_QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}
# A git hook sets these for its own repository, which need not be the one asked about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
DEEPEN = "Fetch the rest with: git fetch --unshallow"


class Question:
    """Git starts on it at once, so that the caller can do other work before it needs the answer."""

    def __init__(self, folder: Path, *arguments: str, timeout: float = 60, given: bytes = b"") -> None:
        self._process = _start(folder, arguments)
        self._timeout = timeout
        self._given = given
        self.complaint = b""  # What git wrote to its standard error.

    def data(self) -> bytes | None:
        """What git prints, or None if there is no git, no repository or no answer."""
        if self._process is None:
            return None
        from subprocess import TimeoutExpired

        with self._process as process:
            try:
                output, self.complaint = process.communicate(self._given, timeout=self._timeout)
            except TimeoutExpired:
                return None
            finally:
                process.kill()
        return output if process.returncode == 0 else None

    def text(self) -> str | None:
        output = self.data()
        return None if output is None else output.decode(errors="surrogateescape")

    def paths(self) -> list[str] | None:
        """For a command that was given `-z`."""
        output = self.text()
        return None if output is None else [path for path in output.split("\0") if path]


def git_bytes(folder: Path, *arguments: str, timeout: float = 60) -> bytes | None:
    return Question(folder, *arguments, timeout=timeout).data()


def git(folder: Path, *arguments: str, timeout: float = 60) -> str | None:
    return Question(folder, *arguments, timeout=timeout).text()


def git_paths(folder: Path, *arguments: str) -> list[str] | None:
    return Question(folder, "--literal-pathspecs", *arguments).paths()


def git_fault(folder: Path, *, timeout: float = 60) -> MemError | None:
    """Why git gives no answers about the repository around `folder`. None if it does, or if there is no repository."""
    if (top := _top_of(folder)) is None:
        return None
    if _installed_git() is None:
        return MemError("git is not installed, so the repository cannot be read.", "Install it, or add it to PATH.")
    question = Question(folder, "rev-parse", "--git-dir", timeout=timeout)
    if question.data() is not None:
        return None
    if b"safe.directory" in question.complaint:  # The one part that is never translated.
        from indexer.base.words import quote_word

        return MemError(
            f"git refuses {top} for dubious ownership: it belongs to another user.",
            f"If you trust it, run: git config --global --add safe.directory {quote_word(str(top))}",
        )
    said = question.complaint.decode(errors="replace").strip().partition("\n")[0] or "it gave no answer"
    return MemError(f"git cannot read the repository in {top} ({said}).", "See what `git status` says there.")


def is_shallow(folder: Path) -> bool:
    return git(folder, "rev-parse", "--is-shallow-repository") == "true\n"


def own_environment() -> dict[str, str]:
    """For a program that we start. Under a git hook, its git commands would else change the commit being made."""
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}


def _top_of(folder: Path) -> Path | None:
    return next((place for place in (folder, *folder.parents) if os.path.lexists(f"{place}/.git")), None)


def _start(folder: Path, arguments: tuple[str, ...]) -> "Popen[bytes] | None":
    top = _top_of(folder)
    if top is None and arguments[:1] != ("config",):  # The user's own settings need no repository.
        return None
    if (program := _installed_git()) is None:
        return None
    from subprocess import PIPE, Popen

    environment = own_environment() | _QUIET
    settings = [word for setting in _SAFE for word in ("-c", setting)]
    settings += [f"--work-tree={top.absolute()}"] if top else []  # Or `core.worktree` could name any folder.
    command = [program, "-C", str(folder), *settings, *arguments]
    try:
        return Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment)
    except (OSError, ValueError):
        return None


def _installed_git() -> str | None:
    """Never a batch file, whose arguments a shell would read."""
    from indexer.base.programs import find_program

    return find_program("git.exe" if os.name == "nt" else "git")
