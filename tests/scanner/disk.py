"""A folder of projects, with `mem` run on it in this process."""

import json
import os
import subprocess
import time

from recall.cli import main
from scanner.cards import path_hash
from tests.support import Sandbox

DAY = 86_400


class Disk(Sandbox):
    def __init__(self, root, capsys):
        super().__init__(root)
        self.brain = self.root.parent / "brain"
        self._capsys = capsys

    def add(self, files):
        for path, content in files.items():
            self.write(path, content)

    def repository(self, name, *, days_ago=0, init=()):
        repository = Sandbox(self.root / name)
        repository.git("init", "-q", "-b", "main", *init)
        repository.git("add", "-A")
        environment = os.environ | {"GIT_COMMITTER_DATE": f"{int(time.time() - days_ago * DAY)} +0000"}
        command = ["git", "commit", "-q", "--allow-empty", "-m", "Start"]
        subprocess.run(command, cwd=repository.root, env=environment, check=True)
        return repository

    def mem(self, *words, status=0):
        assert main([*map(str, words), "--json"]) == status
        return json.loads(self._capsys.readouterr().out)

    def scan(self, *flags, under=".", status=0):
        return self.mem("scan", self.root / under, *flags, status=status)

    def found(self, *flags, under="."):
        return {os.path.relpath(row["path"], self.root): row for row in self.scan(*flags, under=under)["results"]}

    def only(self, *flags):
        (row,) = self.scan(*flags)["results"]
        return row

    def warnings(self):
        return [warning.replace(f"{self.root}/", "") for warning in self.scan()["warnings"]]

    def listed(self, *flags):
        return [row["name"] for row in self.mem("projects", *flags)["results"]]

    def card(self, name):
        return self.brain / "projects" / f"{path_hash(str(self.root / name))}.yaml"
