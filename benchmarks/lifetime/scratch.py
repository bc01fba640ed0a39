"""A scratch copy of a clone, with its own home, cache and state, that can be put at any commit."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from indexer.base.errors import MemError
from recall.project.git import git, git_bytes
from recall.project.root import MEMORY


class Scratch:
    def __init__(self, root: Path, python: str) -> None:
        self.root = root
        self.python = python
        self._kept_memory = root.with_name("memory")

    def git(self, *arguments: str) -> str:
        output = git(self.root, "--literal-pathspecs", *arguments)
        if output is None:
            raise MemError(f"git {arguments[0]} failed in the scratch copy.", "Give a clone with all its files.")
        return output

    def changed(self, old: str, new: str) -> list[str]:
        return self.git("diff", "-z", "--name-only", "--no-renames", old, new).split("\0")[:-1]

    def start_at(self, commit: str) -> None:
        """Check out a commit, with nothing else in the folder and an empty memory."""
        self.git("checkout", "-q", "--force", "--detach", commit)
        self.git("clean", "-qfdx")
        shutil.rmtree(self.root / MEMORY, ignore_errors=True)

    def keep_memory(self) -> None:
        shutil.rmtree(self._kept_memory, ignore_errors=True)
        shutil.copytree(self.root / MEMORY, self._kept_memory)

    def visit(self, commit: str) -> None:
        """Check out a commit with the kept memory, so that no earlier recheck counts there."""
        self.start_at(commit)
        shutil.copytree(self._kept_memory, self.root / MEMORY)

    def undo(self, commit: str, paths: Sequence[str]) -> bool:
        """Take back what a commit did to these paths. False if later changes are in the way."""
        options = ("--binary", "--no-renames", "--no-ext-diff")
        change = git_bytes(self.root, "--literal-pathspecs", "diff", *options, commit, f"{commit}^", "--", *paths)
        file = self.root.with_name("undo.patch")
        file.write_bytes(change or b"")
        return git(self.root, "apply", "--3way", str(file)) is not None

    @contextmanager
    def files_from(self, commit: str, paths: Iterable[str]) -> Iterator[None]:
        """For a while, these files are as they were at a commit."""
        present = {path: (self.root / path).read_bytes() if (self.root / path).is_file() else None for path in paths}
        self.git("restore", "--source", commit, "--", *present)
        yield
        for path, content in present.items():
            if content is None:
                (self.root / path).unlink()
            else:
                (self.root / path).write_bytes(content)

    @contextmanager
    def editable_install(self) -> Iterator[str]:
        """A Python that finds `src` as after `pip install -e`: through a `.pth` file, and with no PYTHONPATH."""
        with patch.dict(os.environ):
            del os.environ["PYTHONPATH"]
            yield self._editable_python

    @cached_property
    def _editable_python(self) -> str:
        folder = self.root.with_name("editable")
        subprocess.run([self.python, "-m", "venv", "--without-pip", str(folder)], check=True)
        python = str(folder / ("Scripts" if os.name == "nt" else "bin") / "python")
        packages = _ask(python, "sysconfig.get_path('purelib')")
        borrowed = _ask(self.python, "*filter(None, sys.path), sep='\\n'")
        Path(packages, "project.pth").write_text(f"{self.root / 'src'}\n{borrowed}\n", encoding="utf-8")
        return python


def _ask(python: str, expression: str) -> str:
    command = [python, "-I", "-c", f"import sys, sysconfig; print({expression})"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


@contextmanager
def scratch_copy(clone: Path, python: str) -> Iterator[Scratch]:
    with TemporaryDirectory(prefix="mem-lifetime-") as name:
        folder = Path(name).resolve()
        root = folder / "project"
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("GIT_", "MEM_", "XDG_"))}
        # Not through our own git helper, which forbids every transport.
        command = ["git", "clone", "-q", "--shared", "--no-checkout", "--", str(clone.absolute()), str(root)]
        if subprocess.run(command, env=environment, capture_output=True).returncode:
            raise MemError(f"{clone} is not a git repository.", "Give the top folder of a local clone.")
        environment |= {
            "HOME": str(folder),
            "USERPROFILE": str(folder),
            "MEM_CACHE_DIR": str(folder / "cache"),
            "XDG_STATE_HOME": str(folder / "state"),
            "PYTHONPATH": os.pathsep.join([str(root / "src"), str(root)]),
            # Bytecode is matched by size and second, so one checkout could run another's code.
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        with patch.dict(os.environ, environment, clear=True):
            yield Scratch(root, python)
