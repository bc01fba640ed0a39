"""Follows a page of the manual as a reader would, and compares what happens with what the page shows.

| Block | What is done with it |
|---|---|
| `console` | Each `$ ` line is run by bash. It must exit with 0, and print the lines below it. |
| `console status=1` | The same, with another exit status |
| Any with `file=PATH` | It is saved under that name |
| `python` | It is run in a new interpreter, and must succeed |
| `pycon` | It is run by doctest. A page's blocks share their variables. |

In console output, a line of `...` stands for any lines, and a date for any date. An id stands for the real id that was
first printed in its place, and later commands can use it.
"""

import contextlib
import doctest
import os
import re
import subprocess
import sys

from markdown_it import MarkdownIt

ID = r"\b(?:[0-9a-f]{12}|[0-9a-f]{8})\b"
DATE = r"\b\d{4}-\d\d-\d\d\b"


class Reader:
    def __init__(self, folder):
        self.folder = folder
        self.real_ids = {}
        self.variables = {}
        self.steps = 0
        self.environment = os.environ | {
            "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
            "PYTHONUNBUFFERED": "1",  # So that the two streams interleave as in a terminal.
        }

    def follow(self, page):
        for block in MarkdownIt().parse(page):
            if block.type != "fence" or not block.info:
                continue
            language, *words = block.info.split()
            options = dict(word.split("=") for word in words)
            if "file" in options:
                self._save(options["file"], block.content)
            elif language == "console":
                for step in re.split(r"(?m)^\$ ", block.content)[1:]:
                    command, _, shown = step.partition("\n")
                    self._type(command, shown, int(options.get("status", 0)))
            elif language == "python":
                self._run([sys.executable, "-c", block.content], status=0)
            elif language == "pycon":
                self._doctest(block.content, line=block.map[0] + 1)

    def _save(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content, encoding="utf-8")

    def _type(self, command, shown, status):
        if command.startswith("cd "):
            self.folder = (self.folder / command.removeprefix("cd ")).resolve(strict=True)
            return
        printed = self._run(["bash", "-c", self._with_real_ids(command)], status)
        pattern, new_ids = self._pattern(shown)
        match = re.fullmatch(pattern, printed.rstrip() + "\n")
        assert match, f"$ {command}\nThe page shows:\n{shown}\nIt printed:\n{printed}"
        self.real_ids |= {shown_id: match[f"id_{shown_id}"] for shown_id in new_ids}

    def _run(self, command, status):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == status, f"{command[-1]}\nexited with {done.returncode}:\n{done.stdout}"
        self.steps += 1
        return done.stdout

    def _with_real_ids(self, text):
        return re.sub(ID, lambda found: self.real_ids.get(found[0], found[0]), text)

    def _pattern(self, shown):
        """A regular expression for the output, and the ids that are shown for the first time."""
        pattern, new_ids = "", set()
        for piece in re.split(rf"(?m)({ID}|{DATE}|^\.\.\.\n)", shown.rstrip() + "\n"):
            if piece == "...\n":
                pattern += r"(?:.*\n)*?"
            elif re.fullmatch(DATE, piece):
                pattern += DATE
            elif piece in new_ids:
                pattern += f"(?P=id_{piece})"
            elif re.fullmatch(ID, piece) and piece not in self.real_ids:
                pattern += f"(?P<id_{piece}>[0-9a-f]{{{len(piece)}}})"
                new_ids.add(piece)
            else:
                pattern += re.escape(self._with_real_ids(piece))
        return pattern, new_ids

    def _doctest(self, source, line):
        examples = doctest.DocTestParser().get_doctest(source, self.variables, "the page", "the page", line)
        report = []
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        with contextlib.chdir(self.folder):
            result = runner.run(examples, out=report.append, clear_globs=False)
        assert not result.failed, "".join(report)
        self.variables = examples.globs
        self.steps += result.attempted
