"""`cargo test`. Cargo says in JSON which file each test program is built from, and the programs report in text."""

import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from recall.code.crates import Crate, crate_of, integration_target, locate
from recall.code.targets import split_target
from recall.project.shapes import fits
from recall.proving.runners.base import Runner, json_lines, option, with_options
from recall.proving.runners.cases import Case, Outcome, Place, without_colours

_PROGRAM = re.compile(r"(?m)^ +(?:Running|Doc-tests) (.*)\n")
_TEST = re.compile(r"(?m)^test (.+?)(?: - should panic)? \.\.\. (ok$|ignored\b|FAILED$)?")
_SUMMARY = re.compile(r"(?m)^(?:failures:\n((?: {4}.*\n)+)\n)?test result: ")


class Cargo(Runner):
    name = "cargo test"
    suffixes = (".rs",)
    reports_in_output = True
    plain_flags = r"-q|--(quiet|offline|locked|frozen|release|all-features|no-default-features|no-fail-fast)"
    plain_options = r"-[jF]|--(features|jobs|profile|target|target-dir)"

    def spell(self, tests: Sequence[str]) -> list[str]:
        """The packages and targets that hold the tests. Where Cargo expects names, their names."""
        before = self.arguments[: self.arguments.index("{guards}")] if "{guards}" in self.arguments else []
        if "--" in before:
            symbols = [split_target(test)[1] for test in tests]
            return [symbol.replace(".", "::") for symbol in symbols] if all(symbols) else []
        packages, targets = [], []
        here = crate_of(self.declared, "" if self.cwd == "." else self.cwd)
        for path in (split_target(test)[0] for test in tests):
            if crate := crate_of(self.declared, path):
                packages.append(crate.name)
                targets += self._targets(crate, path)
        chosen = [f"--package={name}" for name in packages] if set(packages) != {here and here.name} else []
        return list(dict.fromkeys(targets if "--workspace" in self.arguments else chosen + targets))

    def reporting(self, folder: Path) -> list[str]:
        """When it is quiet, it names neither programs nor tests."""
        self.variables["CARGO_TERM_QUIET"] = "false"
        arguments = [word for word in self.arguments if word not in ("-q", "--quiet")]
        options = [] if "--no-fail-fast" in arguments else ["--no-fail-fast"]
        if not option(arguments, "--message-format"):
            options.append("--message-format=json-render-diagnostics")
        return [*self.launcher, *with_options(arguments, *options)]

    def read(self, folder: Path, transcript: str, guards: Sequence[str]) -> list[Case]:
        sources = {
            re.split(r"[/\\]", event["executable"])[-1]: self.in_project(event["target"]["src_path"])
            for event in json_lines(transcript)
            if fits(event, {"executable": str, "target": {"src_path": str}})
        }
        _, *parts = _PROGRAM.split(without_colours(transcript))
        cases = []
        for heading, output in zip(parts[::2], parts[1::2], strict=True):
            source = next((sources[word] for word in re.findall(r"[\w.-]+", heading) if word in sources), "")
            cases += self._cases(source, output)
        return cases

    def readable(self, transcript: str) -> str:
        if option(self.arguments, "--message-format"):
            return transcript
        return re.sub(r'(?m)^\{"reason":.*\n', "", transcript)

    def is_selector(self, word: str) -> bool:
        return False  # A name also matches tests that are no guards, in any target.

    def _cases(self, source: str, output: str) -> list[Case]:
        """With `--nocapture` a test's own output hides how it ended, so the summary decides."""
        summaries = list(_SUMMARY.finditer(output))
        failed = {line.strip() for line in (summaries[-1][1] or "").splitlines()} if summaries else set()
        cases = []
        for test, ending in _TEST.findall(re.split(r"(?m)^(?:failures|successes):$", output)[0]):
            if test in failed or ending == "FAILED":
                outcome = Outcome.FAILED
            elif ending == "ignored":
                outcome = Outcome.SKIPPED
            else:
                outcome = Outcome.PASSED if summaries else Outcome.BROKEN
            place = Place(*locate(self.declared, source, test.split("::"))) if source else Place("", (test,))
            cases.append(Case(place, outcome, "its program ended early"))
        if not summaries and re.search(r"(?m)^running \d+ test", output):
            cases.append(Case(Place(source), Outcome.BROKEN, "its program ended early"))
        return cases

    def _targets(self, crate: Crate, path: str) -> list[str]:
        if name := integration_target(crate, path):
            return [f"--test={name}"]
        source = posixpath.join(crate.folder, "src")
        if not path.startswith(f"{source}/"):
            return ["--tests"]
        kinds = {"lib.rs": "--lib", "main.rs": "--bins", "bin": "--bins"}
        return [flag for name, flag in kinds.items() if os.path.exists(self.root / source / name)] or ["--tests"]
