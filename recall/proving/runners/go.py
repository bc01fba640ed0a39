"""`go test`, which reports packages and names. Files are found by what they declare."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from recall.code.targets import split_target
from recall.project.shapes import fits
from recall.proving.runners.base import Runner, json_lines, json_object, option, read_report
from recall.proving.runners.cases import Case, Outcome, Place

_OUTCOMES = {"pass": Outcome.PASSED, "fail": Outcome.FAILED, "skip": Outcome.SKIPPED, "run": Outcome.BROKEN}
_PROGRESS = re.compile(r"\s*(=== (RUN|PAUSE|CONT|NAME)|--- PASS:) ")
_BUILD_ERROR = re.compile(r"(?m)^\S+\.go:\d+:\d+: .*")


class Go(Runner):
    name = "go test"
    suffixes = (".go",)
    reports_in_output = True
    plain_flags = r"--?(v|race|short|cover|trimpath)"
    plain_options = r"--?(tags|timeout|count|mod|p|parallel|vet)"

    def spell(self, tests: Sequence[str]) -> list[str]:
        if option(self.arguments, "-run", "--run") == "{guards}":
            names = [name for test in tests for name in self._names(test)]
            return [f"^({'|'.join(names)})$" if names and not any("." in name for name in names) else "."]
        folders = (self.typed(self._folder(split_target(test)[0])) for test in tests)
        packages = dict.fromkeys(folder if re.match(r"\.\.?(/|$)", folder) else f"./{folder}" for folder in folders)
        return [*packages, *self._only(tests)]

    def _only(self, tests: Sequence[str]) -> list[str]:
        """One test that panics ends its whole package, so the others are left out where they can be."""
        names = list(dict.fromkeys(split_target(test)[1] for test in tests))
        is_free = self.arguments[-1:] == ["{guards}"] and option(self.arguments, "-run", "--run") is None
        if is_free and all(re.fullmatch(r"Test\w*", name) for name in names):
            return ["-run", f"^({'|'.join(names)})$"]
        return []

    def reporting(self, folder: Path) -> list[str]:
        """Any `-count` keeps the test cache from answering. The user's own comes later, and wins."""
        leading = 2 if "-C" in self.arguments[:1] else 0  # It must come first.
        return [*self.launcher, *self.arguments[:leading], "-json", "-count=1", *self.arguments[leading:]]

    def read(self, folder: Path, transcript: str, guards: Sequence[str]) -> list[Case]:
        outcomes: dict[str, dict[str, Outcome]] = defaultdict(dict)  # By package, then test. "" is the package.
        stopped = set()
        for event in json_lines(transcript):
            event = {"Test": "", "Output": "", **event}
            if not fits(event, {"Action": str, "Package": str, "Test": str, "Output": str}):
                continue
            tests, test = outcomes[event["Package"]], event["Test"]
            if event["Action"] in _OUTCOMES and tests.get(test) != Outcome.FAILED:
                tests[test] = _OUTCOMES[event["Action"]]
            if event["Output"].startswith("panic: ") or "-failfast" in self.arguments:
                stopped.add(event["Package"])
        modules = self._modules(guards)
        error = _BUILD_ERROR.search(self.readable(transcript))
        cases: list[Case] = []
        for package, tests in outcomes.items():
            place = self._package_folder(package, modules)
            has_failed = tests.pop("", None) == Outcome.FAILED
            cases += self._cases(place, package, tests, has_failed and package in stopped)
            if has_failed and not {Outcome.FAILED, Outcome.BROKEN} & set(tests.values()):
                detail = error[0] if error else "its package failed outside any test"
                cases += [Case(Place(file), Outcome.BROKEN, detail) for file in self._test_files(place) or [""]]
        return cases

    def readable(self, transcript: str) -> str:
        if "-json" in self.arguments:
            return transcript
        lines = []
        for line in transcript.split("\n"):
            event = json_object(line)
            text = f"{line}\n" if event is None else event.get("Output")
            if isinstance(text, str) and ("-v" in self.arguments or not _PROGRESS.match(text)):
                lines.append(text)
        return "".join(lines)

    def is_selector(self, word: str) -> bool:
        return word.startswith(".") and not word.endswith(".go")

    def _cases(self, folder: str, package: str, tests: dict[str, Outcome], was_stopped: bool) -> Iterator[Case]:
        files: dict[str, list[str]] = defaultdict(list)
        for file in self._test_files(folder):
            for name in self.declared.names_in(file):
                files[name].append(file)
        of_suites = [name for name in files if "." in name]
        parents = {test.rpartition("/")[0] for test in tests}
        passed = [test for test, outcome in tests.items() if outcome == Outcome.PASSED and test not in parents]
        with_a_pass = {test[: slash.start()] for test in passed for slash in re.finditer("/", test)}
        for test, outcome in tests.items():
            if outcome == Outcome.PASSED and test in parents and test not in with_a_pass:  # All were skipped.
                continue
            names = tuple(test.split("/"))
            # Build tags can give two files a test of one name, and then either may have run.
            declaring = files.get(names[0], [])
            place = Place(declaring[0], names) if len(declaring) == 1 else Place("", (package, *names))
            methods = [name for name in of_suites if len(names) > 1 and name.endswith(f".{names[1]}")]
            origin = Place(files[methods[0]][0], tuple(methods[0].split("."))) if len(methods) == 1 else None
            yield Case(place, outcome, "it never came to an end", origin)
        for name, places in files.items():
            if was_stopped and name.startswith("Test") and "." not in name and name not in tests:
                yield Case(Place(places[0], (name,)), Outcome.BROKEN)

    def _modules(self, guards: Sequence[str]) -> dict[str, Path]:
        """The folder of each module that holds a guard or the check. A workspace has several."""
        modules = {}
        for path in [self.cwd, *(split_target(guard)[0] for guard in guards)]:
            for folder in (self.root / path, *(self.root / path).parents):
                if declared := re.search(r'(?m)^\s*module\s+"?([^\s"]+)', read_report(folder / "go.mod")):
                    modules[declared[1]] = folder
                    break
        return modules

    def _package_folder(self, package: str, modules: dict[str, Path]) -> str:
        if package == "command-line-arguments":
            return self.in_project(Path(next((word for word in self.arguments if word.endswith(".go")), "")).parent)
        owners = [name for name in modules if f"{package}/".startswith(f"{name}/")]
        owner = max(owners, key=len, default=None)
        return self.in_project(modules[owner].absolute() / package[len(owner) + 1 :]) if owner else ""

    def _test_files(self, folder: str) -> list[str]:
        names = os.listdir(self.root / folder) if folder and os.path.isdir(self.root / folder) else []
        return [posixpath.normpath(f"{folder}/{name}") for name in sorted(names) if name.endswith("_test.go")]

    def _folder(self, path: str) -> str:
        return f"{path}/..." if os.path.isdir(self.root / path) else posixpath.dirname(path)

    def _names(self, test: str) -> list[str]:
        path, symbol = split_target(test)
        return [symbol] if symbol else self.declared.names_in(path)
