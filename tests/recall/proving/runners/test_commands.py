import sys

import pytest

from recall.code.checkout import Checkout
from recall.code.guards import guards_named_in
from recall.project.root import Project
from recall.proving.runners import batch_form, spelled_command
from recall.proving.runners.recognition import recognise
from tests.runners import check, write_all

FILES = {
    "package.json": '{"scripts": {"test": "NODE_ENV=test jest --ci", "all": "tsc && jest", "unit": "vitest"}}',
    "tests/test_a.py": "def test_a(): pass\n",
    "price.py": "def total(): pass\ndef test_total(): pass\n",
    "a.test.js": 'describe("price", () => { it("adds", () => {}); it("rounds", () => {}); });',
    "pkg/a_test.go": "package pkg\nfunc TestAdds(t *testing.T) {}\nfunc TestRounds(t *testing.T) {}\n",
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "mod tests {\n#[test]\nfn rounds() {}\n}\n",
    "tests/total.rs": "#[test]\nfn adds() {}\n",
}


@pytest.fixture(autouse=True)
def files(project):
    write_all(project, FILES)


@pytest.mark.parametrize(
    ("line", "runner"),
    [
        (".venv/bin/pytest -q", "pytest"),
        ("python3.12 -X dev -m pytest", "pytest"),
        ("uv run --with pytest python -m unittest", "unittest"),
        ("env A=1 poetry run coverage run -m pytest", "pytest"),
        ("npx vitest@3 run", "vitest"),
        ("npm test", "jest"),
        ("pnpm run unit", "vitest"),
        ("cargo +nightly test", "cargo test"),
        ("timeout 60 go test ./...", "go test"),
        ("mvn test -Dreports={junit}", "junit"),
        ("npm run all", None),
        ("go vet", None),
        ("python -I -m pytest", None),
        ("python script.py -m pytest", None),
        ("docker run image pytest", None),
        ("timeout 5 grep jest notes.txt", None),
        ("uv run --python 3.12 --frozen pytest", "pytest"),
        ("grep pytest notes.txt", None),
    ],
)
def test_the_runner_is_found_behind_its_launcher(project, line, runner):
    assert recognise(line.split(), project.root, ".").name == runner


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("pytest -q tests/test_a.py::test_a --tb short", "pytest -q --tb short {guards}"),
        ("pytest {guards} -q", "pytest -q {guards}"),
        ("python -m unittest tests.test_a", "python -m unittest {guards}"),
        ("go test -race ./pkg", "go test -race {guards}"),
        ("npm test a.test.js", "npm test -- {guards}"),
        ("pytest -k a tests", None),
        ("pytest tests/test_a.py::test_a[1]", None),
        ("pytest --ignore tests", None),
        ("make test", None),
    ],
)
def test_only_commands_that_are_understood_share_a_call(project, line, form):
    assert batch_form(line.split(), project.root, ".") == (form and tuple(form.split()))


@pytest.mark.parametrize(
    ("line", "guards"),
    [
        ("cargo test --test total", ["tests/total.rs"]),
        ("cargo test rounds", ["src/lib.rs::tests.rounds"]),
        ("go test -run Adds ./pkg", ["pkg/a_test.go::TestAdds"]),
        ("go test ./pkg", ["pkg/a_test.go"]),
        ("npx jest a.test.js -t rounds", ["a.test.js::price.rounds"]),
        ("pytest price.py::test_total", ["price.py::test_total"]),
        ("python price.py", []),
        ("go test ./...", []),
        ("cargo test", []),
    ],
)
def test_guards_are_taken_from_the_command_even_inside_the_scope(project, line, guards):
    assert guards_named_in(Checkout(Project(project.root)), line.split(), ".", ["price.py", "src"]) == guards


def test_placeholders_fit_the_folder(project):
    spelled = spelled_command(["lint", "{scope}", "{guards}"], project.root, "tests", ["price.py::total"], ["tests/-a"])
    assert spelled == ["lint", "../price.py", "./-a"]


@pytest.mark.parametrize(
    ("script", "result"),
    [
        ("pass", "passed"),
        ("exit(3)", "failed"),
        ("import os; os.kill(os.getpid(), 9)", "not-run"),
        ("exit(137)", "not-run"),
        ("import absent_package", "not-run"),
        ("import unittest; unittest.main()", "not-run"),
        ("print('=== 2 skipped in 0.1s ===')", "not-run"),
        ("print('running 0 tests\\ntest result: ok. 1 passed')", "passed"),
        ("print('ok  \\tshop\\t0.1s [no tests to run]')", "not-run"),
    ],
)
def test_an_unknown_command_is_judged_by_how_it_ends(project, script, result):
    finding = check(project, [sys.executable, "-c", script], ["tests/test_a.py"]).finding(["tests/test_a.py"])
    assert (finding.result, finding.saw_tests) == (result, False)


def test_a_junit_report_that_is_never_written_proves_nothing(project):
    finding = check(project, [sys.executable, "-c", "pass", "{junit}"], []).finding([])
    assert finding.result == "not-run"
    assert "{junit}" in finding.cause


def test_junit_names_classes_and_parameters(project):
    project.write("src/test/java/shop/PriceTest.java", "class PriceTest { @Test void adds() {} @Test void cuts() {} }")
    report = """<testsuite><testcase classname="shop.PriceTest" name="adds(int)[1]"/>
        <testcase classname="other.PriceTest" name="cuts"/></testsuite>"""
    guards = [f"src/test/java/shop/PriceTest.java::PriceTest.{name}" for name in ("adds", "cuts")]
    write = "import sys; open(sys.argv[1], 'w').write(sys.argv[2])"
    run = check(project, [sys.executable, "-c", write, "{junit}", report], guards)
    assert [run.finding([guard]).result for guard in guards] == ["passed", "not-run"]
