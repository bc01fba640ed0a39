"""Any other runner, through the JUnit XML that it writes to `{junit}`."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, parse

from recall.proving.runners.base import Runner
from recall.proving.runners.cases import Case, Outcome, Place, failure, first_line

_OUTSIDE_THE_TEST = re.compile(r"collection failure|failed on (setup|teardown)")
_MAX_DEPTH = 50
_LONGEST_CLASS = 500  # A longer one is no name, and each of its parts would be tried.


class JUnit(Runner):
    name = "junit"

    def read(self, folder: Path, transcript: str, guards: Sequence[str]) -> list[Case]:
        """Some runners take the path for a folder, and write a file for each class."""
        report = folder / "junit.xml"
        cases: list[Case] = []
        for file in sorted(report.rglob("*.xml")) if report.is_dir() else [report]:
            try:
                cases += self._cases_in(parse(file).getroot(), [])
            except (OSError, ParseError, ValueError, LookupError):
                cases.append(Case(Place(""), Outcome.BROKEN, "{junit} holds no report that can be read"))
        return cases

    def _cases_in(self, element: Element, suites: list[Element]) -> Iterator[Case]:
        if element.tag == "testcase":
            yield _case(element, self._place(element, suites))
        elif len(suites) < _MAX_DEPTH:
            for child in element:
                yield from self._cases_in(child, [*suites, element] if element.tag == "testsuite" else suites)

    def _place(self, test: Element, suites: list[Element]) -> Place:
        title, owner = test.get("name", ""), test.get("classname", "")[:_LONGEST_CLASS]
        named = [element.get("file", "") for element in (test, *reversed(suites))]
        named += [owner, *(suite.get("name", "") for suite in suites)]
        files = (self.in_project(name) for name in named if name and os.path.isfile(self.root / self.cwd / name))
        is_placed_by_class = re.fullmatch(r"\w+([./\\][\w$]+)+|\w+Tests?", owner)
        path = next(files, "") or self._file_of_class(owner)
        if not path and not is_placed_by_class:
            path = self._only_file_with(title)
        bare = re.sub(r"(?s)(?<=\w)[\[(].*", "", title)  # Without parameters.
        groups = [suite.get("name", "") for suite in suites]
        classes = re.split(r"[.$]", owner)
        candidates = [
            (*chain[start:], name)
            for chain in (groups, classes)
            for start in range(len(chain) + 1)
            for name in (title, bare)
        ]
        declared = self.declared.names_in(path) if path else []
        return Place(path, next((names for names in candidates if ".".join(names) in declared), (title,)))

    def _file_of_class(self, owner: str) -> str:
        """`shop.PriceTest` is in `src/test/java/shop/PriceTest.java`, if only one path ends so."""
        parts = re.split(r"[./\\]", owner.partition("$")[0])
        for length in range(len(parts), 0, -1):
            ending = "/" + "/".join(parts[:length])
            named = self._files_by_stem.get(parts[length - 1], [])
            found = [file for file in named if f"/{posixpath.splitext(file)[0]}".endswith(ending)]
            if len(found) == 1 and owner != "test":  # Node gives every test that class.
                return found[0]
        return ""

    def _only_file_with(self, title: str) -> str:
        named = self._tests_by_last_name.get(title.rpartition(".")[2], [])
        found = {file for file, name in named if f".{name}".endswith(f".{title}")}
        return found.pop() if len(found) == 1 else ""

    @cached_property
    def _files_by_stem(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file in self._test_files:
            files.setdefault(posixpath.splitext(posixpath.basename(file))[0], []).append(file)
        return files

    @cached_property
    def _tests_by_last_name(self) -> dict[str, list[tuple[str, str]]]:
        tests: dict[str, list[tuple[str, str]]] = {}
        for file in self._test_files:
            for name in self.declared.names_in(file):
                tests.setdefault(name.rpartition(".")[2], []).append((file, name))
        return tests

    @cached_property
    def _test_files(self) -> list[str]:
        return list(filter(self.declared.is_test, self.declared.files_under(".")))


def _case(test: Element, place: Place) -> Case:
    if problems := [*test.findall("failure"), *test.findall("error")]:
        message = f"{problems[0].get('message', '')}\n{problems[0].text or ''}"
        if _OUTSIDE_THE_TEST.match(message):
            return Case(place, Outcome.BROKEN, first_line(message))
        return failure(place, message)
    is_skipped = test.find("skipped") is not None or test.get("status") in ("notrun", "disabled", "skipped")
    return Case(place, Outcome.SKIPPED if is_skipped else Outcome.PASSED)
