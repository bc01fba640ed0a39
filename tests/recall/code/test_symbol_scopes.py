"""Symbols as scopes: naming them, following them, and taking them from a change."""

import subprocess
import sys

import pytest

from recall.code.changes import targets_of_change
from recall.code.edits import find_change
from recall.project.root import Project
from tests.recall.shop import CHECK, CURRENT, PRICE, STALE, TAX, TEST, TOTAL
from tests.support import PASS


def chosen(project):
    opened = Project(project.root)
    return targets_of_change(opened, find_change(opened))


def test_prove_takes_scope_and_guards_from_the_change_and_prints_them(shop):
    done = shop.run("prove", shop.entry, "--", *CHECK)
    assert done.stdout.splitlines()[1:-1] == [f"  scope: {PRICE}::total", f"  guard: {TEST}::test_total"]
    assert "no guard" not in done.stderr

    shop.write(PRICE, TAX.replace("5", "4") + "# Rounded.\n" + TOTAL)
    assert shop.state() == CURRENT
    shop.undo_fix()
    assert shop.state() == STALE


def test_since_looks_at_commits(shop):
    shop.commit()
    assert "--since" in shop.refusal("prove", shop.entry, "--", *CHECK)
    assert "no commit called 'nope'" in shop.refusal("prove", shop.entry, "--since", "nope", "--", *CHECK)
    assert shop.prove("--since", "HEAD~1")["scope"] == [f"{PRICE}::total"]


def test_a_receipt_with_no_guard_says_so(shop):
    assert "no guard" in shop.run("prove", shop.entry, "--scope", PRICE, "--", *PASS).stderr


@pytest.mark.parametrize(
    ("path", "before", "after", "scope", "guards"),
    [
        ("README.md", "a", "b", [], []),
        ("a.py", "X = 1", "X = 1  # Why.", [], []),
        ("a.py", "X = 1\nrun(1)", "X = 2\nrun(2)", ["a.py"], []),
        ("a.rb", "1", "2", ["a.rb"], []),
        ("src/doc/a.py", "X = 1", "X = 2", ["src/doc/a.py::X"], []),
        (
            "a.go",
            "type T int\nfunc (T) F() {}\n",
            "type T uint\nfunc (T) F() { g() }\n",
            ["a.go::T.@own", "a.go::T.F"],
            [],
        ),
        ("a.rs", "mod tests { fn t() {} }", "mod tests { fn t() { g() } }", [], ["a.rs::tests.t"]),
        ("test_a.py", "def make(): 1\ndef test_a(): 1", "def make(): 2\ndef test_a(): 1", [], ["test_a.py"]),
        ("a.test.js", "it('a[0]', () => 1)", "it('a[0]', () => 2)", [], ["a.test.js"]),
    ],
)
def test_what_a_change_adds_to_scope_and_guards(project, path, before, after, scope, guards):
    project.write(path, before)
    project.commit()
    project.write(path, after)
    project.write("z.txt", "new")
    assert chosen(project) == ([*scope, "z.txt"], guards)


CLASS = "class A(B):\n    'Old.'\n    size = 1\n    def f(self): return 1\n    def g(self): return 2\n"
TESTS = "CASES = [1]\ndef each(): return CASES\ndef test_a(): each()\ndef test_b():\n    'Old.'\n    b()\n"


def choice_after(project, path, before, edits):
    """What an edit adds to a change that already has code and a test."""
    project.write(path, before)
    project.commit()
    for old, new in edits.items():
        project.replace(path, old, new)
    project.write("z.py", "Z = 1")
    project.write("z_test.py", "def test_z(): 1")
    scope, guards = chosen(project)
    return [target.removeprefix(f"{path}::") for target in scope + guards if not target.startswith("z")]


@pytest.mark.parametrize(
    ("before", "edits", "expected"),
    [
        (CLASS, {"Old": "New", "return 1": "return 3"}, ["A.f"]),
        (CLASS, {"size = 1": "size = 2", "return 1": "return 3"}, ["A.@own", "A.f"]),
        (CLASS, {"(B)": "(C)"}, ["A.@own"]),
        (CLASS, {"size = 1": "size = 2", "    def g(self): return 2\n": ""}, ["A"]),
        ("'Old.'\nX = 1\n", {"Old": "New", "1": "2"}, ["X"]),
        ("def f():\n    return 1\n", {"    return": "    'New.'\n    return"}, []),
        ("def f():\n    'Old.'\n", {"Old": "New"}, []),
        ("def f():\n    '>>> f(1)'\n", {"1": "2"}, ["f"]),
        ("@command\ndef f():\n    'Old.'\n", {"Old": "New"}, ["f"]),
        ("'Old.'\ndef f(): print(__doc__)\n", {"Old": "New"}, ["a.py"]),
        ("'Old.'\ndef f(): print(1)\n", {"1": "__doc__"}, ["f"]),
        ("def f():\n    return 'Old.'\n", {"Old": "New"}, ["f"]),
        ("def f():\n    f'{old()}'\n", {"old": "new"}, ["f"]),
    ],
)
def test_a_scope_is_no_wider_than_the_code_that_changed(project, before, edits, expected):
    assert choice_after(project, "a.py", before, edits) == expected


@pytest.mark.parametrize(
    ("before", "edits", "expected"),
    [
        (TESTS, {"Old": "New"}, []),
        (TESTS, {"def test_a(): each()\n": ""}, []),
        (TESTS, {"def each(): return CASES\n": ""}, ["test_a.py"]),
        (TESTS, {"[1]": "[2]"}, ["CASES", "each", "test_a"]),
        (TESTS + "register(CASES)\n", {"[1]": "[2]"}, ["test_a.py"]),
        (TESTS + "def setup_module(): each()\n", {"[1]": "[2]"}, ["test_a.py"]),
        (TESTS.replace("def each", "@fixture\ndef each"), {"[1]": "[2]"}, ["test_a.py"]),
        ("class TestA:\n    size = 1\n    def test_a(self): pass\n", {"1": "2"}, ["TestA"]),
    ],
)
def test_guards_are_the_tests_that_the_change_bears_on(project, before, edits, expected):
    assert choice_after(project, "test_a.py", before, edits) == expected


def test_docstrings_count_when_no_other_code_or_test_changed(project):
    project.write("a.py", CLASS)
    project.write("test_a.py", TESTS)
    project.commit()
    project.replace("a.py", "Old", "New")
    project.replace("test_a.py", "Old", "New")
    project.write("version.txt", "2")
    assert chosen(project) == (["a.py::A.@own", "version.txt"], ["test_a.py::test_b"])


def test_a_class_s_own_code_ignores_its_methods_and_is_followed(shop):
    shop.write("a.py", CLASS)
    shop.prove("--scope", "a.py::A.@own", command=PASS)
    (shop.root / "a.py").unlink()
    shop.write("b.py", CLASS.replace("return 1", "return 3"))
    assert shop.state() == CURRENT
    for old, new in (("size = 1", "size = 2"), ("(B)", "(C)"), ("Old", "New"), ("class", "@final\nclass")):
        shop.write("b.py", CLASS.replace(old, new))
        assert shop.state() == STALE


def test_a_class_s_own_code_includes_its_fields_and_their_order(shop):
    shop.write("A.java", "class A { int x = 1; int y = 2; void f() {} }")
    shop.prove("--scope", "A.java::A.@own", command=PASS)
    shop.replace("A.java", "f() {}", "f() { g(); }")
    assert shop.state() == CURRENT
    shop.replace("A.java", "int x = 1; int y = 2;", "int y = 2; int x = 1;")
    assert shop.state() == STALE


def test_a_wrong_name_or_language_is_refused_with_a_way_forward(shop):
    shop.write("a.rb", "def total; end")
    assert "Near names: total" in shop.refusal("prove", shop.entry, "--scope", f"{PRICE}::totl", "--", *PASS)
    assert "--scope a.rb" in shop.refusal("prove", shop.entry, "--scope", "a.rb::total", "--", *PASS)


def test_a_move_is_followed_only_where_it_is_unambiguous(shop):
    shop.prove()
    shop.write(PRICE, TAX)
    shop.write("src/sums.py", TOTAL)
    assert shop.state() == CURRENT
    shop.write("src/other.py", TOTAL)
    assert shop.state() == STALE


def test_a_copy_that_was_there_before_is_no_move(shop):
    shop.write("old/price.py", TOTAL)
    shop.prove("--scope", f"{PRICE}::total")
    shop.write(PRICE, TAX)
    assert shop.state() == STALE


def test_a_moved_folder_is_followed_and_still_shows_additions(shop):
    shop.prove("--scope", "src", command=PASS)
    (shop.root / "src").rename(shop.root / "lib")
    assert shop.state() == CURRENT
    shop.write("lib/patch.py", "total = sum")
    assert shop.state() == STALE


def test_a_test_moved_out_of_the_runners_sight_is_not_followed(shop):
    shop.prove()
    (shop.root / TEST).rename(shop.root / "tests/disabled.py")
    assert shop.state() == STALE


@pytest.mark.parametrize(
    ("before", "after"),
    [(b"X = '\x81'", b"X = '\x8d'"), ("X = 'é'".encode("utf-16"), "X = 'è'".encode("utf-16"))],
)
def test_source_that_is_not_utf8_loses_no_byte(shop, before, after):
    shop.write("a.py", before)
    shop.prove("--scope", "a.py::X", command=PASS)
    shop.write("a.py", after)
    assert shop.state() == STALE


def test_a_file_is_parsed_only_when_its_content_is_new(shop):
    shop.prove()
    probe = (
        "import sys, recall; recall.Memory('.').recall('totals', ranking='evidence');"
        "print(*{'tree_sitter', 'subprocess', 'difflib'} & set(sys.modules))"
    )

    def heavy_imports():
        return subprocess.check_output([sys.executable, "-c", probe], cwd=shop.root, text=True).split()

    assert heavy_imports() == []
    shop.replace(PRICE, "5", "4")
    assert heavy_imports() == ["tree_sitter"]
    assert heavy_imports() == []
