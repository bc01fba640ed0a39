import sys

import pytest

from indexer.base.errors import MemError
from recall.proving.runners import spelled_command
from tests.runners import assert_results, check, write_all

PYTEST = [sys.executable, "-m", "pytest"]
UNITTEST = [sys.executable, "-m", "unittest"]
ONE_TEST = "def test_total(): pass\n"

PYTEST_FILE = """
import pytest

@pytest.fixture
def test_client(): import absent_package
@pytest.fixture
def cracked(): raise OSError("no database")

def test_passes(): pass
def test_asserts(): assert 1 == 2
def test_raises(): from os import absent_name
def test_imports(): import absent_package
def test_fixture_imports(test_client): pass
def test_fixture_breaks(cracked): pass
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_xfails(): assert 0
@pytest.mark.xfail
def test_xpasses(): pass
def test_deselected(): pass
@pytest.mark.parametrize("text", ["a::b", "c.d[0]"])
def test_cases(text): pass
@pytest.mark.parametrize("number", [1, 0])
def test_one_case_fails(number): assert number

class Base:
    def test_inherited(self): assert self.works
class TestGood(Base):
    works = True
"""

UNITTEST_FILE = """
import unittest

class Base:
    def test_inherited(self): pass
class Prices(Base, unittest.TestCase):
    def test_passes(self): pass
    def test_asserts(self): self.assertEqual(1, 2)
    def test_raises(self): raise KeyError
    def test_imports(self): import absent_package
    @unittest.skip("later")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_xfails(self): assert 0
    def test_subtests(self):
        for number in (0, 1):
            with self.subTest(number): assert number
class Cracked(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError
    def test_never(self): pass
def test_plain(): assert 0
"""


def in_file(path, **results):
    return {f"{path}::{name.replace('__', '.')}": result for name, result in results.items()}


@pytest.mark.parametrize("flags", [["-q", "--junitxml=own.xml"], ["-n", "1", "--junitxml=own.xml"]])
def test_pytest_tells_how_each_guard_ended(project, flags):
    write_all(project, {"a/test_x.py": PYTEST_FILE, "b/test_y.py": "def test_passes(): pass\n"})
    expected = in_file(
        "a/test_x.py",
        **dict.fromkeys(["test_passes", "test_cases", "Base__test_inherited", "TestGood"], "passed"),
        **dict.fromkeys(["test_asserts", "test_raises", "test_one_case_fails"], "failed"),
        **dict.fromkeys(["test_imports", "test_fixture_imports", "test_fixture_breaks", "test_gone"], "not-run"),
        **dict.fromkeys(["test_skipped", "test_xfails", "test_xpasses", "test_deselected"], "not-run"),
    )
    expected |= {"a/test_x.py": "failed", "a": "failed", "b/test_y.py::test_passes": "not-run"}
    run = assert_results(project, [*PYTEST, "a", "-k", "not deselected", *flags], expected)
    assert "absent_package" in run.finding(["a/test_x.py::test_imports"]).cause
    assert "test_passes" in project.read("own.xml")


def test_unittest_tells_how_each_guard_ended(project):
    write_all(project, {"checks/test_x.py": UNITTEST_FILE, "checks/test_y.py": "import absent_package\n" + ONE_TEST})
    expected = in_file(
        "checks/test_x.py",
        **dict.fromkeys(["Prices__test_passes", "Base__test_inherited"], "passed"),
        **dict.fromkeys(["Prices__test_asserts", "Prices__test_raises", "Prices__test_subtests"], "failed"),
        **dict.fromkeys(["Prices__test_imports", "Prices__test_skipped", "Prices__test_xfails"], "not-run"),
        **dict.fromkeys(["Cracked__test_never", "test_plain"], "not-run"),
    )
    assert_results(project, [*UNITTEST, "{guards}"], expected | {"checks/test_y.py": "not-run"})


def test_unittest_proves_nothing_with_a_plain_function(project):
    project.write("test_x.py", ONE_TEST)
    assert_results(project, [*UNITTEST, "{guards}"], {"test_x.py::test_total": "not-run"})


@pytest.mark.parametrize(
    ("files", "flags"),
    [
        ({"test_x.py": "import absent_package\n" + ONE_TEST}, []),
        ({"test_x.py": ONE_TEST, "conftest.py": "import absent_package\n"}, []),
        ({"test_x.py": ONE_TEST, "test_y.py": "import absent_package\n"}, ["test_y.py"]),
        ({"test_x.py": ONE_TEST}, ["-p", "absent_package"]),
        ({"test_x.py": ONE_TEST}, ["--absent_package"]),
    ],
)
def test_a_broken_environment_is_named_and_refutes_nothing(project, files, flags):
    write_all(project, files)
    run = assert_results(project, [*PYTEST, "test_x.py", *flags], {"test_x.py::test_total": "not-run"})
    assert "absent_package" in run.finding(["test_x.py::test_total"]).cause


def test_a_file_that_was_cut_short_has_not_passed(project):
    project.write("test_x.py", "import os\ndef test_a(): pass\ndef test_b(): os._exit(0)\ndef test_c(): assert 0\n")
    assert_results(project, [*PYTEST, "{guards}"], {"test_x.py": "not-run"})


def test_data_and_helpers_are_guards_but_are_not_run(project):
    files = {"t/test_x.py": PYTEST_FILE, "t/test_data.json": "{}", "t/conftest.py": "", "t/test_utils.py": "A = 1"}
    write_all(project, files)
    guards = ["t/test_x.py::test_passes", "t/test_x.py::test_client", *list(files)[1:]]
    run = check(project, ["env", "PYTHONPATH=lib", *PYTEST, "{guards}"], guards, cwd="t")
    assert run.command[-2:] == ["pytest", "test_x.py::test_passes"]
    assert run.finding(guards) == ("passed", "", True, [], ["t/test_x.py::test_passes"])


def test_a_helper_alone_runs_the_tests_that_it_serves(project):
    write_all(project, {"t/conftest.py": "", "t/unit/test_x.py": ONE_TEST, "other/test_y.py": ONE_TEST})
    spelled = spelled_command(["pytest", "{guards}"], project.root, ".", [], ["t/conftest.py"])
    assert spelled == ["pytest", "t/unit/test_x.py"]
    with pytest.raises(MemError, match="--guard"):
        spelled_command(["pytest", "{guards}"], project.root, ".", [], [])


@pytest.mark.parametrize("runner", [PYTEST, UNITTEST])
def test_a_test_case_that_cannot_be_set_up_has_not_failed(project, runner):
    source = """import unittest
class Cracked(unittest.TestCase):
    def setUp(self): raise OSError("no database")
    def test_saves(self): pass
class Sound(unittest.TestCase):
    def setUp(self): pass
    def test_fails(self): assert 0
"""
    project.write("test_x.py", source)
    expected = in_file("test_x.py", Cracked__test_saves="not-run", Sound__test_fails="failed")
    assert_results(project, [*runner, "{guards}"], expected)


def test_a_folder_has_not_passed_if_unittest_cannot_load_one_of_its_files(project):
    passing = "import unittest\nclass Prices(unittest.TestCase):\n    def test_total(self): pass\n"
    write_all(project, {"checks/test_x.py": passing, "checks/test_y.py": "import absent_package\n" + passing})
    assert_results(project, [*UNITTEST, "{guards}"], {"checks": "not-run", "checks/test_x.py": "passed"})
