"""What the runners see, as it reaches receipts."""

import sys

from tests.runners import require, write_all

PYTEST = [sys.executable, "-m", "pytest"]
TEST = "from price import total\n\ndef test_total():\n    assert total() == 2\n"


def fixed(project, files):
    write_all(
        project,
        {
            "price.py": "def total():\n    return 1\n",
            "pytest.ini": "[pytest]\npythonpath = .\n",
            ".gitignore": "__pycache__\n",
        },
    )
    entry = project.remember("Totals include tax")
    project.commit()
    write_all(project, {"price.py": "def total():\n    return 2\n", **files})
    return entry


def test_a_change_with_test_data_is_proved_from_the_folder_of_its_tests(project):
    entry = fixed(project, {"checks/test_price.py": TEST, "checks/test_data.json": "{}"})
    project.run("prove", entry, "--no-undo", "--", *PYTEST, "{guards}", cwd="checks")
    project.replace("price.py", "return 2", "return 1 + 1")
    assert "renewed" in project.run("recheck").stdout


def test_a_run_of_no_tests_gives_no_receipt(project):
    entry = fixed(project, {"test_price.py": TEST})
    assert "did not run" in project.refusal("prove", entry, "--", sys.executable, "-m", "unittest", "{guards}")
    assert list(project.standing("totals").values()) == ["unverified"]


def test_a_test_that_moved_out_of_the_commands_package_renews_nothing(project):
    require("go")
    head = 'package {}\nimport "testing"\n'
    code, test = "func Total() int { return 2 }\n", "func TestTotal(t *testing.T) { Total() }\n"
    other = head.format("price") + "func TestOther(t *testing.T) {}\n"
    files = {"price/a.go": "package price\n" + code, "price/a_test.go": other + test, "go.mod": "module shop\n"}
    write_all(project, files)
    entry = project.remember("Totals include tax")
    project.commit()
    targets = ["--scope", "price/a.go::Total", "--guard", "price/a_test.go::TestTotal"]
    project.run("prove", entry, "--no-undo", *targets, "--", "go", "test", "./price")
    moved = {"sum/a.go": "package sum\n" + code.replace("2", "3"), "sum/a_test.go": head.format("sum") + test}
    write_all(project, {"price/a.go": "package price\n", "price/a_test.go": other, **moved})
    done = project.run("recheck", status=1)
    assert "did not run" in done.stdout + done.stderr
