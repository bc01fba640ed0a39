"""A past fix is found, proved and stored with the runners of other languages too."""

import pytest

from recall import MemError, Memory
from tests.runners import NODE_MODULES, require, write_all

_JS = "exports.total = function total() {\n  return 1;\n};\n"
_JS_TEST = 'test("total", () => {\n  require("assert").equal(require("./till").total(), 2);\n});\n'
_GO = "package till\n\nfunc Total() int {\n\treturn 1\n}\n"
_GO_TEST = (
    'package till\n\nimport "testing"\n\nfunc TestTotal(t *testing.T) {\n\tif Total() != 2 {\n\t\tt.Fail()\n\t}\n}\n'
)

# The files before the fix, of which the first is the code; the fix's test; and the check, unless `init` proposes it.
PROJECTS = {
    "go": ({"till.go": _GO, "go.mod": "module till\n\ngo 1.20\n"}, {"till_test.go": _GO_TEST}, None),
    "cargo": (
        {
            "src/lib.rs": "pub fn total() -> i32 {\n    return 1;\n}\n",
            "Cargo.toml": '[package]\nname = "till"\nversion = "0.1.0"\nedition = "2021"\n',
        },
        {"tests/till.rs": "#[test]\nfn total() {\n    assert_eq!(till::total(), 2);\n}\n"},
        None,
    ),
    "node": (
        {"till.js": _JS, "package.json": '{"name": "till", "scripts": {"test": "node --test"}}'},
        {"till.test.js": f'const {{ test }} = require("node:test");\n{_JS_TEST}'},
        None,
    ),
    "jest": (
        {"till.js": _JS, "package.json": '{"name": "till"}'},
        {"till.test.js": _JS_TEST},
        [NODE_MODULES / ".bin/jest", "{guards}"],
    ),
}


def with_a_fix(project, tool):
    files, test, command = PROJECTS[tool]
    require(tool, (NODE_MODULES / tool).is_dir() if command else None)
    write_all(project, {**files, ".gitignore": "target/\nCargo.lock\n"})
    project.commit("Start")
    project.replace(next(iter(files)), "return 1", "return 2")
    write_all(project, test)
    project.commit("Fix the total of a cart")
    memory = Memory(project.root)
    memory.init(add_check=not command)
    return memory, command


@pytest.mark.parametrize("tool", PROJECTS)
def test_a_past_fix_is_proved(project, tool):
    memory, command = with_a_fix(project, tool)
    (row,) = memory.learn(command=command)
    assert row.result == "proved", row.reason


def test_a_runner_that_gives_up_is_quoted_and_no_fix_is_blamed(project):
    memory, _ = with_a_fix(project, "go")
    project.write("go.mod", "module till\nnonsense\n")
    with pytest.raises(MemError, match=r"ran no test at all.*go test said: .*nonsense"):
        memory.learn()
    assert [fix.failure for fix in memory.candidates()] == [None]


def test_another_go_test_that_panics_stops_no_proof(project):
    memory, _ = with_a_fix(project, "go")
    project.write("a_test.go", 'package till\n\nimport "testing"\n\nfunc TestFirst(t *testing.T) { panic("no") }\n')
    assert [row.result for row in memory.learn()] == ["proved"]
