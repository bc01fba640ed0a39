"""Runs `python -m unittest`, and writes a line of JSON, beside itself, for each thing that happens to a test."""

from __future__ import annotations

import inspect
import json
import os
import re
import runpy
import sys
import unittest
from typing import Any

_REPORT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "report.jsonl")
_dumps = json.JSONEncoder().encode  # Tests may patch `json.dumps`.


class _Result(unittest.TextTestResult):
    def startTestRun(self) -> None:
        super().startTestRun()
        self._file = open(_REPORT, "a", encoding="utf-8", buffering=1)  # noqa: SIM115 (Tests may patch `open`.)
        self._failed: set[str] = set()

    def stopTestRun(self) -> None:
        super().stopTestRun()
        self._file.close()

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        self._write(test, "broken", "it never came to an end")

    def addSuccess(self, test: Any) -> None:
        super().addSuccess(test)
        self._write(test, "passed")

    def addSkip(self, test: Any, reason: str) -> None:
        super().addSkip(test, reason)
        self._write(getattr(test, "test_case", test), "skipped")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self._write(test, "skipped")

    def addUnexpectedSuccess(self, test: Any) -> None:
        super().addUnexpectedSuccess(test)
        self._write(test, "skipped")

    def addFailure(self, test: Any, err: Any) -> None:
        super().addFailure(test, err)
        self._write_error(test, err)

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        self._write_error(test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        if err:
            self._write_error(test, err)

    def _write_error(self, test: Any, err: Any) -> None:
        kind, error, trace = err
        functions = set()
        while trace:
            functions.add(trace.tb_frame.f_code.co_name)
            trace = trace.tb_next
        is_missing = any(isinstance(cause, ModuleNotFoundError) for cause in (error, error.__cause__))
        is_around = _is_stand_in(test) or functions & {"setUp", "asyncSetUp", "tearDown", "asyncTearDown"}
        self._write(test, "broken" if is_missing or is_around else "failed", f"{kind.__name__}: {error}")
        self._failed.add(test.id())

    def _write(self, test: Any, outcome: str, detail: str = "") -> None:
        if test.id() not in self._failed:
            self._file.write(_dumps({"id": test.id(), "outcome": outcome, "detail": detail, **_place(test)}) + "\n")


def _is_stand_in(test: Any) -> bool:
    """unittest makes one up for a module that it cannot import, or a class that it cannot set up."""
    return type(test).__module__.startswith("unittest.")


def _file_of(module: str) -> str:
    return getattr(sys.modules.get(module), "__file__", None) or ""


def _place(test: Any) -> dict[str, Any]:
    if _is_stand_in(test):
        holder = re.fullmatch(r"\w+Class \((.+)\.(\w+)\)", test.id())
        if holder:
            return {"file": _file_of(holder[1]), "names": [holder[2]], "origin": []}
        return {"file": "", "names": [getattr(test, "_testMethodName", test.id())], "origin": []}
    method = inspect.unwrap(getattr(test, test._testMethodName))
    origin = [method.__code__.co_filename, *method.__qualname__.split(".")] if hasattr(method, "__code__") else []
    names = [*type(test).__qualname__.split("."), test._testMethodName]
    return {"file": _file_of(type(test).__module__), "names": names, "origin": origin}


def _make_result(runner: Any) -> Any:
    """Only the outermost run is watched: a test may start a runner of its own."""
    unittest.TextTestRunner._makeResult = _make_plain_result  # type: ignore[method-assign]
    runner.resultclass = _Result
    return _make_plain_result(runner)


_make_plain_result = unittest.TextTestRunner._makeResult

if __name__ == "__main__":
    unittest.TextTestRunner._makeResult = _make_result  # type: ignore[method-assign,assignment]
    runpy.run_module("unittest", run_name="__main__", alter_sys=True)
