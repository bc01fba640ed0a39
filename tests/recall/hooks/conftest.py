import time

import pytest

from recall import Memory
from tests.recall.hooks.clients import Claude, Codex, Gemini
from tests.support import PASS

SOURCE = """import re


def create(tokenize):
    tokenize = quote(tokenize)
    return f"CREATE {tokenize}"


def count(rows):
    return len(rows)
"""


@pytest.fixture
def lesson(project):
    """The id of a lesson that is proved on `src/db.py::create`."""
    project.write("src/db.py", SOURCE)
    project.write("src/other.py", "LIMIT = 1\n")
    project.write("tests/test_db.py", "def test_quotes():\n    assert 1\n\n\ndef test_count():\n    assert 2\n")
    entry = project.remember("Quote the tokenize argument", "Or it is an SQL injection.")
    Memory(project.root).prove(entry, PASS, scope=["src/db.py::create"], guards=["tests/test_db.py::test_quotes"])
    project.commit()
    time.sleep(0.03)  # A watch list is kept only once the files' clocks have moved on.
    return entry


@pytest.fixture(params=[Claude, Codex, Gemini])
def agent(request, project):
    return request.param(project)


@pytest.fixture
def claude(project):
    return Claude(project)
