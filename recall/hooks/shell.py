"""What a shell command does, as far as its words tell. Nothing is run or expanded."""

import os
import re

_LONGEST_COMMAND = 20_000
_TOKEN = r"""(?:[^\s'"\\;&|()<>]|\\.|'[^']*+'|"(?:[^"\\]|\\.)*+")++|>>?&?|<+|[;&|()\n]"""
_SEPARATORS = frozenset(";&|()\n")
_WRAPPERS = frozenset({"env", "time", "command", "exec", "nice", "npx", "do", "then", "{"})
_SHELLS = frozenset({"sh", "bash", "zsh", "dash"})
_READERS = frozenset({"cat", "head", "tail", "sed", "nl", "less", "more", "bat"})
_VIEWERS = _READERS | {"grep", "rg", "ls", "find", "wc", "awk", "diff", "sort", "cut", "jq", "pwd"}
_GIT_VIEWERS = frozenset({"log", "show", "diff", "grep", "blame", "status"})
_RUNNERS = frozenset({"pytest", "py.test", "unittest", "jest", "vitest", "mocha", "tox", "nox", "rspec", "phpunit"})
_LAUNCHERS = frozenset({"uv", "poetry", "pdm", "hatch", "pipenv", "coverage", "bundle", "pnpm", "yarn", "npm", "py"})
_BUILDERS = frozenset({"go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "make", "just", "mvn", "gradle", "gradlew"})
_TEST_TASKS = frozenset({"test", "tests", "check", "nextest", "t"})


class Step:
    """One program of a command line."""

    def __init__(self, folder: str, words: list[str], outputs: list[str]) -> None:
        self.folder, self._outputs = folder, outputs
        self.program = os.path.basename(words[0]).removesuffix(".exe").removesuffix(".cmd") if words else ""
        self.arguments = words[1:]

    @property
    def read(self) -> list[str]:
        return self._files(self._operands) if self.program in _READERS and not self.written else []

    @property
    def written(self) -> list[str]:
        restores = self.program == "git" and self.arguments[:1] in (["checkout"], ["restore"])
        writes_operands = self._is_in_place or self.program == "tee" or restores
        return self._files(self._outputs + self._operands if writes_operands else self._outputs)

    @property
    def only_shows(self) -> bool:
        """Whether an error in its output is somebody else's, such as one in a log."""
        return self.program in _VIEWERS or (self.program == "git" and not _GIT_VIEWERS.isdisjoint(self.arguments[:2]))

    @property
    def test_arguments(self) -> list[str] | None:
        """What it tells a test runner. None if it runs no tests."""
        if self.program in _RUNNERS:
            return self.arguments
        if self.is_mem("recheck") or (self.is_mem("review") and "--run" in self.arguments):
            return []
        launches = self.program in _LAUNCHERS or self.program.startswith("python")
        for position, word in enumerate(self.arguments[:6]):
            if word in ("install", "add") or (word == "check" and self.program == "cargo"):
                break
            is_task = word.partition(":")[0] in _TEST_TASKS and self.program in _BUILDERS
            if is_task or (launches and word in _RUNNERS):
                return self.arguments[position + 1 :]
            if launches and os.path.basename(word).startswith("test_"):
                return [word]
        return None

    def is_mem(self, command: str) -> bool:
        words = [self.program, *self.arguments[:4]]
        return "mem" in words and command in words[words.index("mem") :]

    @property
    def _is_in_place(self) -> bool:
        flags = ("-i", "--in-place", "-pi", "-Ei", "-0pi")
        return self.program in ("sed", "perl") and any(word.startswith(flags) for word in self.arguments)

    @property
    def _operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]

    def _files(self, words: list[str]) -> list[str]:
        """A script or a count is told from a path by there being no such file."""
        return [path for word in words if os.path.isfile(path := os.path.join(self.folder, word))]


def steps_of(command: str, folder: str) -> list[Step]:
    steps: list[Step] = []
    words: list[str] = []
    outputs: list[str] = []
    previous = ""
    for token in [*re.findall(_TOKEN, _without_documents(command)[:_LONGEST_COMMAND], re.DOTALL), ";"]:
        if token in _SEPARATORS:
            step = Step(folder, _without_wrappers(words), outputs)
            words, outputs = [], []
            if step.program == "cd":
                folder = os.path.join(folder, *step.arguments[-1:])
            elif step.program in _SHELLS and len(step.arguments) == 2 and step.arguments[0] in ("-c", "-lc"):
                steps += steps_of(step.arguments[1], folder)
            elif step.program:
                steps.append(step)
        elif previous.startswith(">"):
            outputs.append(_unquoted(token))
        elif token.startswith(">") and words[-1:] in (["1"], ["2"]):
            words.pop()
        elif not token.startswith(("<", ">")):
            words.append(_unquoted(token))
        previous = token
    return steps


def _without_documents(command: str) -> str:
    """The lines of a here-document are no commands."""
    command = command.replace("\\\n", " ")
    if "<<" not in command:
        return command
    kept, ending = [], ""
    for line in command.split("\n"):
        if ending:
            ending = "" if line.strip() == ending else ending
        else:
            kept.append(line)
            opening = re.search(r"""(?<!<)<<-? ?['"]?([A-Za-z_]\w*)""", line)
            ending = opening[1] if opening else ""
    return "\n".join(kept)


def _without_wrappers(words: list[str]) -> list[str]:
    for position, word in enumerate(words):
        is_time_limit = "timeout" in words[max(position - 1, 0) : position + 1]
        if word not in _WRAPPERS and "=" not in word and not is_time_limit:
            return words[position:]
    return []


def _unquoted(token: str) -> str:
    if not any(mark in token for mark in "'\"\\"):
        return token
    import shlex

    if os.name == "nt":  # The shell may be PowerShell, where `src\db.py` is a path.
        token = re.sub(r"(?<!\\)\\(?=[\w.])", "/", token)
    return "".join(shlex.split(token))
