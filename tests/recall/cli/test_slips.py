"""The slips that people make, and what each is answered with."""

import json
import subprocess
import sys

import pytest

from recall import Memory
from tests.recall.proving.till import PYTEST, Till


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("search cache", "Did you mean: mem recall WORDS"),
        ("delete 0123", "mem retire ID, or to remove it for good: mem forget ID"),
        ("remember Cranes", 'For example: mem remember decision "'),
        ("show", "For example: mem show "),
        ("remember lesson Cranes sway", "text with spaces goes in quotes"),
        ("prove Cranes python -m unittest", "A check's command goes after --"),
        ("prove Cranes", "End the line with -- COMMAND"),
    ],
)
def test_a_line_that_cannot_be_read_is_told_how_to_write_it(project, line, advice):
    assert advice in project.run(*line.split(), status=2).stderr


def test_a_mistyped_id_is_offered_the_near_one(project):
    project.write_lessons("### Cranes\n<!-- mem:id 0123456789ab -->\n")
    assert "Near ones: 0123456789ab (Cranes)" in project.run("show", "0123456798ab", status=1).stderr
    assert "Near ones" not in project.run("show", "01ffffffffff", status=1).stderr


def test_a_missing_branch_is_told_the_ones_there_are(project):
    project.commit()
    assert "The branches here: main." in project.run("review", "master", status=1).stderr


@pytest.mark.parametrize("command", ["list", "health"])
def test_in_the_wrong_folder_it_says_where_it_looked(project, command):
    assert f"No entries in {project.root}" in project.run(command).stdout


def test_a_retired_entry_does_not_ask_to_be_brought_back(project):
    Memory(project.root).retire(project.remember("Cranes sway"), reason="They were bolted down")
    assert "Next: Don't follow it (it was retired: They were bolted down)" in project.run("recall", "cranes").stderr


def test_the_only_trusted_check_need_not_be_named(project):
    till = Till.with_fix(project.root)
    till.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps(PYTEST)}\n")
    till.run("prove", till.entry, status=2)
    till.run("trust", "--yes")
    assert till.run("prove", till.entry, "--no-undo").stdout.startswith("Tested with receipt")


def test_a_python_without_the_runner_is_named_as_the_cause(project):
    till = Till.with_fix(project.root)
    bare = project.root.parent / "bare"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True)
    (python,) = [*bare.glob("bin/python"), *bare.glob("Scripts/python.exe")]
    said = till.run("prove", till.entry, "--", python, *PYTEST[1:], status=1).stderr
    assert "That Python lacks the test runner" in said


def test_init_says_why_it_added_no_check(project):
    assert "no test runner was recognised. Under [checks]" in project.run("init", "--add-check").stderr
    project.write("package.json", '{"name": "till", "scripts": {"test": "node --test"}}')
    assert "trusted the check `test`: node --test " in project.run("init", "--add-check").stdout
    assert "names one already: test." in project.run("init", "--add-check").stderr
