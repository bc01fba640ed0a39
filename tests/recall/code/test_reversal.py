"""What a change is, and what its files hold once its source part is undone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.base.errors import MemError
from recall.code.edits import find_change
from recall.code.reversal import undone_files
from recall.code.symbols.languages import language_of
from recall.code.symbols.splicing import with_old_symbols
from recall.project.root import Project


def undone(project, *scope, guards=(), **options):
    opened = Project(project.root)
    files = undone_files(opened, find_change(opened, **options)._replace(within=scope), guards)
    return {path: file and file.data.decode() for path, file in files.items()}


def names_after(source):
    names = {}
    exec(source, names)
    return names


def test_added_files_go_deleted_ones_return_and_tests_stay(project):
    for path in ("kept.py", "gone.py", "edited.txt", "tests/test_a.py", "tests/data.json"):
        project.write(path, "old")
    project.commit()
    (project.root / "gone.py").unlink()
    for path in ("new.py", "edited.txt", "tests/test_a.py", "tests/data.json", "conftest.py", "check.py"):
        project.write(path, "new")
    project.write("src/__snapshots__/a.test.js.snap", "new")
    project.write("env/pyvenv.cfg", "")
    project.write("web/node_modules/a/index.js", "")
    assert undone(project, guards=["check.py"]) == {"new.py": None, "gone.py": "old", "edited.txt": "old"}
    assert undone(project, "edited.txt", "kept.py") == {"edited.txt": "old"}
    assert undone(project, "tests/data.json") == {"tests/data.json": "old"}


def test_a_symbol_is_undone_alone_and_gets_back_what_it_used(project):
    old = "import math\n\nRATE = 2\n\ndef _cut(x):\n    return math.floor(x * RATE)\n\n"
    project.write("price.py", old + "def total(x):\n    return _cut(x)\n\ndef label():\n    return 'old'\n")
    project.commit()
    project.write("price.py", "def total(x):\n    return x\n\ndef label():\n    return 'new'\n")
    names = names_after(undone(project, "price.py::total")["price.py"])
    assert (names["total"](1.7), names["label"]()) == (3, "new")


def test_a_class_is_undone_by_method_or_without_its_methods(project):
    project.write("a.py", "class A:\n    size = 1\n\n    def f(self):\n        return 1\n\n    def g(self): ...\n")
    project.commit()
    project.write("a.py", project.read("a.py").replace("1", "2") + "\n    @property\n    def h(self): ...\n")

    def seen(symbol):
        made = names_after(undone(project, f"a.py::{symbol}")["a.py"])["A"]
        return made.size, made().f(), hasattr(made, "h")

    assert seen("A") == (1, 1, False)
    assert seen("A.f") == (2, 1, True)
    assert seen("A.h") == (2, 2, False)
    assert seen("A.@own") == (1, 2, True)
    assert undone(project, "a.py::A.g") == {}


@pytest.mark.parametrize("earlier", ["", "#[cfg(test)]\nmod tests {\n    #[test]\n    fn earlier() {}\n}\n"])
def test_inline_rust_tests_stay(project, earlier):
    tests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_two() {}\n}"
    project.write("src/lib.rs", "fn total() -> u8 { 1 }\n" + earlier)
    project.commit()
    project.write("src/lib.rs", "fn total() -> u8 { 1 }\n" + tests + "\n")
    assert undone(project) == {}
    project.replace("src/lib.rs", "{ 1 }", "{ 2 }")
    assert undone(project)["src/lib.rs"].split() == f"fn total() -> u8 {{ 1 }} {tests}".split()


def test_a_guard_beside_its_code_stays(project):
    project.write("a.py", "def total():\n    return 1\n\ndef check():\n    return 1\n")
    project.commit()
    project.replace("a.py", "1", "2")
    names = names_after(undone(project, guards=["a.py::check"])["a.py"])
    assert (names["total"](), names["check"]()) == (1, 2)


FUNCTIONS = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 3))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(FUNCTIONS, FUNCTIONS, st.sets(st.sampled_from("abcde")))
def test_just_the_chosen_symbols_are_as_they_were(old, new, chosen):
    def source(functions):
        return "".join(f"def {name}():\n    return {value}\n" for name, value in functions.items()).encode()

    names = names_after(with_old_symbols(source(new), source(old), sorted(chosen), language_of("a.py")))
    expected = {name: side[name] for name in "abcde" if name in (side := old if name in chosen else new)}
    assert {name: names[name]() for name in "abcde" if name in names} == expected


def test_a_merge_is_compared_with_its_first_parent_and_a_root_commit_with_nothing(project):
    project.write("a.py", "old")
    project.commit()
    with pytest.raises(MemError, match="is the first commit"):
        undone(project, commit="HEAD")
    project.git("checkout", "-qb", "fix")
    project.write("a.py", "new")
    project.commit()
    project.git("checkout", "-q", "main")
    project.write("b.py", "theirs")
    project.commit()
    project.git("merge", "-q", "--no-edit", "fix")
    assert undone(project, commit="HEAD") == {"a.py": "old"}
