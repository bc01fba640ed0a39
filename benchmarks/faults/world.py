"""A project, a home and a cache in one scratch folder, and `mem` run on them inside this process."""

import io
import json
import os
import subprocess
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from recall.cli import main

_MEANT_FOR_GIT = (".md", ".json", ".ndjson", ".toml", ".py", ".gitattributes", ".gitignore")


class RefusedError(Exception):
    """`mem` failed in the proper way: status 1 and a message."""


class World:
    def __init__(self, folder: Path, models: Path) -> None:
        self.folder = folder
        self.project, self.home, self.cache = folder / "project", folder / "home", folder / "cache"
        for place in (self.project, self.home, self.cache):
            place.mkdir(parents=True)
        (self.cache / "models").symlink_to(models)
        (self.home / ".gitconfig").write_text("[user]\nname = Faults\nemail = faults@example.invalid\n")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("MEM_", "XDG_", "GIT_"))}
        self.environment = {
            "HF_HOME": str(Path.home() / ".cache/huggingface"),
            **kept,
            "HOME": str(self.home),
            "MEM_CACHE_DIR": str(self.cache),
            "MEM_DEBUG": "1",  # An error that nobody foresaw is raised, and so counts as a fault.
        }
        self.git("init", "-q", "--template=")

    def enter(self) -> None:
        """Only a child calls this."""
        os.environ.clear()
        os.environ.update(self.environment)
        os.chdir(self.project)

    def mem(self, *words: str, command: tuple[str, ...] = ()) -> Any:
        self.enter()
        with redirect_stdout(io.StringIO()) as printed:
            status = main([*words, "--json", *(("--", *command) if command else ())])
        reply = json.loads(printed.getvalue())
        if status == 1 and "error" in reply:
            raise RefusedError(reply["error"])
        if status:
            raise RuntimeError(f"mem {words[0]} ended with status {status}: {str(reply)[:500]}")
        return reply

    def git(self, *words: str) -> str:
        command = ["git", "-c", "safe.directory=*", *words]
        return subprocess.check_output(command, cwd=self.project, env=self.environment, text=True)

    def put(self, path: str, text: str) -> None:
        """As a careful editor saves, so that a kill tears none of the run's own input."""
        file, draft = self.project / path, self.folder / f"input-{os.getpid()}"
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text)
        draft.replace(file)

    def note(self, number: int, text: str) -> None:
        """Keep what staging has learnt, such as an id, for the write and the audit."""
        self.put(f"../staged-{number}", text)

    def noted(self, number: int) -> str:
        """Empty until staging is over."""
        file = self.folder / f"staged-{number}"
        return file.read_text() if file.exists() else ""

    def contents(self) -> dict[Path, bytes]:
        """Every file that is no cache."""
        files = (file for place in (self.project, self.home) for file in place.rglob("*") if file.is_file())
        return {file: file.read_bytes() for file in files}

    def seen_by_git(self) -> list[str]:
        """Files that `git add -A` would take, and should not."""
        untracked = self.git("ls-files", "--others", "--exclude-standard").splitlines()
        return [path for path in untracked if not path.endswith(_MEANT_FOR_GIT)]

    def leftovers(self) -> list[str]:
        return self.seen_by_git() + [str(file.relative_to(self.folder)) for file in self.home.rglob("*.tmp")]
