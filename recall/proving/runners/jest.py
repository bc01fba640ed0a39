"""jest, which writes its results as JSON beside whatever its reporters print."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from indexer.base.data import Json
from recall.project.shapes import fits
from recall.proving.runners.base import Runner, json_object, option, read_report, with_options
from recall.proving.runners.cases import Case, Outcome, Place, failure, first_line, without_colours

_FILE = {"name": str, "status": str, "message": str, "assertionResults": list}
_TEST = {"ancestorTitles": [str], "title": str, "status": str, "failureMessages": [str]}


class Jest(Runner):
    name = "jest"
    suffixes = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    plain_flags = r"-i|--(ci|silent|verbose|runInBand|no-cache|no-coverage|forceExit)"
    plain_options = r"-[cw]|--(config|maxWorkers|env|testTimeout)"

    def spell(self, tests: Sequence[str]) -> list[str]:
        """It takes patterns, which it looks for in whole paths."""
        paths = (re.sub(r"^(\.\./)+", "", path) for path in super().spell(tests))
        return [re.sub(r"[][(){}+*?^$|]", r"\\\g<0>", path) for path in paths]

    def reporting(self, folder: Path) -> list[str]:
        own = option(self.arguments, "--outputFile")
        self._report = self.root / self.cwd / own if own else folder / "report.json"
        self._earlier_report = read_report(self._report)
        options = ["--json"] if own else ["--json", f"--outputFile={self._report}"]
        return [*self.launcher, *with_options(self.arguments, *(o for o in options if o not in self.arguments))]

    def read(self, folder: Path, transcript: str, guards: Sequence[str]) -> list[Case]:
        text = read_report(self._report)
        return list(self.cases_in(text)) if text != self._earlier_report else []  # A report holds its time.

    def readable(self, transcript: str) -> str:
        return re.sub(r"(?m)^Test results written to: .*mem-report-.*\n", "", transcript)

    def cases_in(self, text: str) -> Iterator[Case]:
        report = json_object(text)
        if not report or not fits(report, {"testResults": list}):
            return
        for file in report["testResults"]:
            if fits(file, _FILE):
                path = self.in_project(file["name"])
                tests = [test for test in file["assertionResults"] if fits(test, _TEST)]
                inverted = re.findall(r"""\.failing\(\s*["'`](.*?)["'`]\s*,""", self.declared.source(path))
                yield from (_case(path, test, inverted) for test in tests)
                if file["status"] == "failed" and not any(test["status"] == "failed" for test in tests):
                    message = without_colours(file["message"]).replace("● Test suite failed to run", "")
                    yield Case(Place(path), Outcome.BROKEN, first_line(message))


def _case(path: str, test: Json, inverted: list[str]) -> Case:
    place = Place(path, (*test["ancestorTitles"], test["title"]))
    message = without_colours("\n".join(test["failureMessages"]))
    if test["status"] not in ("passed", "failed") or test.get("failing") or test["title"] in inverted:
        return Case(place, Outcome.SKIPPED)
    if test["status"] == "passed":
        return Case(place, Outcome.PASSED)
    if "_callCircusHook" in message or test.get("inHook"):
        return Case(place, Outcome.BROKEN, first_line(message))
    return failure(place, message)
