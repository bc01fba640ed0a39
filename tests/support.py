"""A real project in a temporary folder, and real `mem` processes to run on it."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from recall import Memory

REPOSITORY = Path(__file__).parent.parent
MEM = shutil.which("mem", path=sysconfig.get_path("scripts"))
PASS = [sys.executable, "-c", "pass"]
FAIL = [sys.executable, "-c", "raise SystemExit(3)"]


class Sandbox:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def write_lessons(self, text):
        return self.write(".agents/memory/lessons.md", text)

    def run(self, *words, status=0, stdin="", cwd=".", env=None):
        """Run the installed command. `status=None` accepts any exit status."""
        done = subprocess.run(
            [MEM, *map(str, words)],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=env,
            timeout=300,
        )
        assert "Traceback" not in done.stderr
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *words, **options):
        at = words.index("--") if "--" in words else len(words)
        return json.loads(self.run(*words[:at], "--json", *words[at:], **options).stdout)

    def refusal(self, *words, **options):
        return self.json(*words, status=1, **options)["error"]

    def remember(self, title, body="", type="lesson", **options):
        return Memory(self.root).remember(type, title, body=body, **options)

    def recall(self, query, **options):
        return Memory(self.root).recall(query, **options)

    def titles(self, query, **options):
        return [hit.ref for hit in self.recall(query, **options).results]

    def standing(self, query, **options):
        """Each matching entry's id, with its evidence status or the reason it is withheld."""
        found = self.recall(query, ranking="evidence", **options)
        shown = {hit.id: hit.evidence.status for hit in found.results}
        return shown | {entry.id: entry.status for entry in found.withheld}

    def git(self, *words):
        done = subprocess.run(["git", *map(str, words)], cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, message="Change"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def clone(self, name, *options):
        self.git("clone", "-q", *options, ".", self.root.parent / name)
        return Sandbox(self.root.parent / name)
