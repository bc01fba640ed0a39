import json

import pytest

from tests.runners import NODE_MODULES, assert_results, require, write_all

TESTS = """
describe("price", () => {
  it("adds 1", () => {});
  it("adds 1.5", () => { expect(1).toBe(2); });
  it('isn\\'t free', () => {});
  it("throws", () => { null.total; });
  it("loads", async () => { const name = "absent-package"; await LOAD(name); });
  it.skip("skipped", () => {});
  it.todo("planned");
  it.INVERTED("inverted", () => { expect(1).toBe(2); });
});
describe("table", () => { it.each([1, 2])("takes %d", () => {}); });
describe("database", () => {
  beforeEach(() => { throw new Error("no database"); });
  it("saves", () => {});
});
"""
FILE = "src/(shop)/price.test.js"
EXPECTED = {
    **{f"{FILE}::{name}": "passed" for name in ("price.adds 1", "price.isn\\'t free", "table")},
    **{f"{FILE}::{name}": "failed" for name in ("price.adds 1.5", "price.throws", "price")},
    **{f"{FILE}::price.{name}": "not-run" for name in ("loads", "skipped", "planned", "inverted")},
    f"{FILE}::database.saves": "not-run",
    "broken.test.js::loads": "not-run",
}


def set_up(project, runner):
    require(runner, (NODE_MODULES / runner).is_dir())
    is_jest = runner == "jest"
    script = "jest" if is_jest else "vitest run --globals --no-cache"
    tests = TESTS.replace("LOAD", "require" if is_jest else "import")
    files = {
        "package.json": json.dumps({"scripts": {"test": script}}),
        FILE: tests.replace("INVERTED", "failing" if is_jest else "fails"),
        "broken.test.js": 'require("absent-package");\nit("loads", () => {});\n',
        "twin.test.js": 'describe("price", () => { it("adds 1", () => {}); });\n',
    }
    write_all(project, files)
    (project.root / "node_modules").symlink_to(NODE_MODULES)


@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_each_guard_is_seen_behind_npm_test(project, runner):
    set_up(project, runner)
    run = assert_results(project, ["npm", "test", "{guards}"], EXPECTED)
    assert run.runner == runner
    assert "absent-package" in run.finding(["broken.test.js::loads"]).cause
    assert "adds 1.5" in run.run.output


@pytest.mark.parametrize(
    "command",
    [
        ["jest", "--json", "--outputFile=own.json"],
        ["vitest", "run", "--globals", "--no-cache", "--reporter=json", "--outputFile=own.json"],
    ],
)
def test_own_reports_are_kept_and_a_namesake_is_no_guard(project, command):
    set_up(project, command[0])
    expected = {"twin.test.js::price.adds 1": "passed", f"{FILE}::price.adds 1": "not-run"}
    assert_results(project, [f"node_modules/.bin/{command[0]}", "twin.test.js", *command[1:]], expected)
    assert json.loads(project.read("own.json"))["numPassedTests"] == 1


def test_another_runner_reports_through_junit(project):
    require("node")
    source = """const { describe, it } = require("node:test");
describe("price", () => {
  it("adds", () => {});
  it("fails", () => { throw new Error("wrong"); });
  it.skip("waits", () => {});
});"""
    project.write("price.test.js", source)
    command = ["node", "--test", "--test-reporter=junit", "--test-reporter-destination={junit}", "{guards}"]
    results = {"adds": "passed", "fails": "failed", "waits": "not-run"}
    assert_results(project, command, {f"price.test.js::price.{name}": result for name, result in results.items()})
