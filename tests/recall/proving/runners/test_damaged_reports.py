"""Whatever a report holds, reading it ends in a finding, and only the word for a pass makes one."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall.evidence.kinds import RunStatus
from recall.proving.runner import Run
from recall.proving.runners import CheckRun
from recall.proving.runners.recognition import recognise

ODD = st.sampled_from([None, 1, True, [], {}, [1], "", "..", "/", "\0", "\ud800", "a" * 300, "a/b.c"]) | st.text(
    max_size=4
)


def either(*usual):
    return st.sampled_from(usual).flatmap(lambda value: st.one_of(st.just(value), st.just(value), st.just(value), ODD))


def event(**fields):
    return st.fixed_dictionaries(fields)


def lines(*kinds):
    return st.lists(st.one_of(*kinds), max_size=8).map("\n".join)


FILE = either("a_test.go")
PYTHON = event(
    id=either("a"),
    file=FILE,
    names=either(["a"]),
    outcome=either("failed"),
    detail=either(""),
    origin=either([], ["\0"]),
)
GO = event(
    Action=either("run", "fail", "skip"),
    Package=either("m", "m/..", "m/\0"),
    Test=either("TestA/b"),
    Output=either("panic: "),
)
TEST = event(
    ancestorTitles=either([]), title=either("a"), status=either("failed", "todo"), failureMessages=either([""])
)
JEST = event(name=FILE, status=either("failed"), message=either(""), assertionResults=st.lists(TEST | ODD, max_size=3))
ARTIFACT = event(executable=either("t/a-1"), target=event(src_path=FILE))
CARGO = st.sampled_from(
    ["  Running a (t/a-1)", "running 1 test", "test a::b ... ", "test a ... ignored", "failures:", "    a::b", ""]
)
XML = st.sampled_from(
    [
        '<testcase name="a" file="../.." classname=".$"><failure/></testcase>',
        "<testcase><skipped/></testcase>",
        "<testsuite>",
        "</testsuite>",
        "&absent;",
    ]
)
REPORTS = {
    "pytest": lines(PYTHON.map(json.dumps), st.text(max_size=9)),
    "go test": lines(GO.map(json.dumps), st.text(max_size=9)),
    "jest": event(testResults=st.lists(JEST | ODD, max_size=3)).map(json.dumps),
    "cargo test": lines(ARTIFACT.map(json.dumps), CARGO),
    "other {junit}": lines(XML).map("<testsuites>{}</testsuites>".format),
}


@pytest.mark.parametrize("command", REPORTS)
@settings(max_examples=60)
@given(data=st.data())
def test_a_report_without_a_pass_proves_nothing(project, tmp_path, command, data):
    project.write("go.mod", "module m\n")
    project.write("a_test.go", "package m\nfunc TestA(t *testing.T) {}\n")
    folder = tmp_path / "report"
    folder.mkdir(exist_ok=True)
    runner = recognise(command.split(), project.root, ".")
    runner.reporting(folder)
    text = data.draw(REPORTS[command])
    text = text[: data.draw(st.none() | st.integers(0, len(text)))]
    for name in ("report.jsonl", "report.json", "junit.xml"):
        (folder / name).write_text(text, encoding="utf-8")
    cases = runner.read(folder, text, ["a_test.go"])
    run = CheckRun([], Run(RunStatus.PASSED, 0, runner.readable(text) or "", 0), runner.name, cases)
    finding = run.finding(["a_test.go"])
    assert finding.result != "passed"
    assert finding.cause


def test_a_subtest_may_bear_the_name_of_a_test_that_no_file_declares(project, tmp_path):
    text = "\n".join(json.dumps({"Action": "fail", "Package": "m", "Test": test}) for test in ("Test.a", "TestB/a"))

    assert len(recognise(["go", "test"], project.root, ".").read(tmp_path, text, [])) == 2
