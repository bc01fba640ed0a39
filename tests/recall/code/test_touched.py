import pytest

from recall.code.checkout import Checkout
from recall.code.touched import touched_symbols, touching
from recall.project.root import Project

SOURCE = """import os

class Cache:
    size = 1

    def get(self):
        return 1

    def put(self):
        return 2

def free():
    return 3

print("loose")
"""
EVERYTHING = ["a.py", "a.py::Cache", "a.py::Cache.get", "a.py::Cache.put", "a.py::free"]


@pytest.fixture
def outlines(tmp_path):
    return Checkout(Project(tmp_path)).outlines


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("return 1", "return 9", ["a.py::Cache.get"]),
        ("return 1", "return 1  # why", []),
        ("\n", "\r\n", []),
        ("size = 1", "size = 2", ["a.py::Cache.@own"]),
        ("def put", "def store", ["a.py::Cache.put", "a.py::Cache.store"]),
        ("def free():\n    return 3\n", "", ["a.py::free"]),
        ('"loose"', '"other"', ["a.py"]),
        ("import os", "import re", ["a.py"]),
    ],
)
def test_an_edit_touches_the_innermost_symbols(outlines, old, new, expected):
    assert touched_symbols("a.py", SOURCE.encode(), SOURCE.replace(old, new).encode(), outlines) == expected


def test_a_new_or_deleted_file_touches_all_that_it_holds(outlines):
    assert touched_symbols("a.py", None, SOURCE.encode(), outlines) == EVERYTHING
    assert touched_symbols("a.py", SOURCE.encode(), None, outlines) == EVERYTHING


def test_a_file_without_symbols_is_touched_whole(outlines):
    assert touched_symbols("a.sql", b"select 1", b"select 2", outlines) == ["a.sql"]
    assert touched_symbols("a.sql", b"select 1\n", b"select 1\r\n", outlines) == []


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("src", ["src/a.py", "src/a.py::Cache.get"]),
        ("src/a.py", ["src/a.py", "src/a.py::Cache.get"]),
        ("src/a.py::Cache", ["src/a.py::Cache.get"]),
        ("src/a.py::Cache.put", []),
    ],
)
def test_loose_code_bears_on_no_symbol(target, expected):
    assert touching(["src/a.py", "src/a.py::Cache.get"], target) == expected
