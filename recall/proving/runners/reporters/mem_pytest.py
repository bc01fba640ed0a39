"""A pytest plugin that writes a line of JSON, beside itself, for each thing that happens to a test."""

from __future__ import annotations

import inspect
import json
import os
import traceback
from collections.abc import Iterator
from typing import Any

import pytest

_REPORT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "report.jsonl")
_AROUND_A_TEST = {"setUp", "asyncSetUp", "tearDown", "asyncTearDown"}


def pytest_configure(config: Any) -> None:
    if not hasattr(config, "workerinput"):  # xdist hands its workers' reports to the main process.
        config.pluginmanager.register(_Reporter())


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: Any, call: Any) -> Iterator[None]:
    report = (yield).get_result()  # type: ignore[attr-defined]
    report.mem_place = _place(item)
    report.mem_missing = _missing_module(call.excinfo.value) if call.excinfo else ""
    # pytest takes the set-up of a `unittest.TestCase` for a part of the test.
    frames = traceback.walk_tb(call.excinfo.tb) if call.excinfo else ()
    report.mem_around = any(frame.f_code.co_name in _AROUND_A_TEST for frame, _ in frames)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: Any) -> Iterator[None]:
    report = (yield).get_result()  # type: ignore[attr-defined]
    if not report.passed:
        report.mem_place = _place(collector)


class _Reporter:
    def __init__(self) -> None:
        self._places: dict[str, dict[str, Any]] = {}
        self._failed: set[str] = set()
        self._file = open(_REPORT, "a", encoding="utf-8", buffering=1)  # noqa: SIM115 (Tests may patch `open`.)

    def pytest_unconfigure(self) -> None:
        self._file.close()

    def pytest_collection_finish(self, session: Any) -> None:
        for item in session.items:
            self._write(item.nodeid, _place(item), "broken")  # Until it has run.

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            outcome = "broken" if report.failed else "skipped"
            self._write(report.nodeid, getattr(report, "mem_place", None), outcome, _error(report))

    def pytest_runtest_logreport(self, report: Any) -> None:
        test, place = report.nodeid, getattr(report, "mem_place", None)
        missing = getattr(report, "mem_missing", "")
        if hasattr(report, "context") and not report.failed:  # A subtest. The test itself reports later.
            return
        if test in self._failed:
            return
        if report.failed:
            self._failed.add(test)
            has_run = report.when == "call" and not missing and not getattr(report, "mem_around", False)
            self._write(test, place, "failed" if has_run else "broken", missing or _error(report))
        elif report.skipped or hasattr(report, "wasxfail"):
            self._write(test, place, "skipped")
        elif report.when == "setup":
            self._write(test, place, "broken", "it never came to an end")
        elif report.when == "call" and report.passed:
            self._write(test, place, "passed")

    def _write(self, test: str, place: dict[str, Any] | None, outcome: str, detail: str = "") -> None:
        if place:
            self._places[test] = place
        known = self._places.get(test, {"file": "", "names": [test], "origin": []})
        self._file.write(_dumps({"id": test, "outcome": outcome, "detail": detail, **known}) + "\n")


_dumps = json.JSONEncoder().encode  # Tests may patch `json.dumps`.


def _place(node: Any) -> dict[str, Any]:
    names = [link.name for link in node.listchain() if isinstance(link, (pytest.Class, pytest.Item))]
    function = inspect.unwrap(getattr(node, "function", None))  # type: ignore[arg-type]
    origin = []
    if inspect.isfunction(function) or inspect.ismethod(function):
        names[-1] = getattr(node, "originalname", None) or names[-1].partition("[")[0]
        origin = [function.__code__.co_filename, *function.__qualname__.split(".")]
    return {"file": str(getattr(node, "path", None) or node.fspath), "names": names, "origin": origin}


def _missing_module(error: BaseException | None) -> str:
    """Also where the code explains it in an error of its own."""
    for _ in range(10):
        if isinstance(error, ModuleNotFoundError):
            return f"ModuleNotFoundError: {error}"
        if error is None or isinstance(error, AssertionError):
            break
        error = error.__cause__ or (error.__context__ if isinstance(error, ImportError) else None)
    return ""


def _error(report: Any) -> str:
    lines = str(report.longrepr).strip().splitlines() or [""]
    marked = [line[1:].strip() for line in lines if line.startswith("E ")]
    return next((line for line in reversed(marked) if "Error" in line), marked[0] if marked else lines[-1])
