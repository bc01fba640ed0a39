"""What pytest and unittest share: a reporter on the import path, and tests that are inherited."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from recall.code.targets import is_test_file, split_target
from recall.project.shapes import fits
from recall.proving.runners.base import Runner, install_reporter, json_lines, read_report
from recall.proving.runners.cases import Case, Outcome, Place, first_line

_EVENT = {"id": str, "file": str, "names": [str], "outcome": str, "detail": str, "origin": [str]}


class PythonRunner(Runner):
    suffixes = (".py",)

    def install(self, reporter: str, folder: Path) -> list[str]:
        """Put the reporter on the import path. Returns the launcher, which may set that path itself."""
        install_reporter(reporter, folder)
        inherited = self.variables.get("PYTHONPATH", os.environ.get("PYTHONPATH"))
        self.variables["PYTHONPATH"] = os.pathsep.join(filter(None, [inherited, str(folder)]))
        return [f"{word}{os.pathsep}{folder}" if word.startswith("PYTHONPATH=") else word for word in self.launcher]

    def read(self, folder: Path, transcript: str, guards: Sequence[str]) -> list[Case]:
        cases = {}  # A later event about a test replaces an earlier one.
        for event in json_lines(read_report(folder / "report.jsonl")):
            if fits(event, _EVENT) and event["outcome"] in list(Outcome):
                place, origin = self._place(event["file"], *event["names"]), event["origin"]
                detail = first_line(event["detail"])
                cases[event["id"]] = Case(place, Outcome(event["outcome"]), detail, self._place(*origin))
        return list(cases.values())

    def selections(self, tests: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Files and symbols that run these tests. A base class's tests are run through its heirs."""
        for path, symbol in map(split_target, tests):
            owner = symbol.partition(".")[0]
            heir = re.compile(rf"(?m)^\s*class \w+\([^)]*\b{re.escape(owner)}\b")
            source = self.declared.source(path) if symbol else ""
            if f"class {owner}" not in source:
                yield path, symbol
                continue
            nearby = (file for file in self.declared.files_under(posixpath.dirname(path)) if file.endswith(".py"))
            heirs = [file for file in nearby if is_test_file(file) and heir.search(self.declared.source(file))]
            yield from ((file, "") for file in heirs)
            if not heirs or owner.startswith("Test"):
                yield path, symbol

    def _place(self, file: str = "", *names: str) -> Place:
        return Place(self.in_project(file) if file else "", names)
