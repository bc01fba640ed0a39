import json

import pytest

from benchmarks.lifetime.__main__ import main
from benchmarks.lifetime.oracle import weaken


@pytest.fixture(autouse=True)
def quick_pytest(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


def commit_fix(project, name, verb="Fix"):
    project.replace("src/sums.py", f"def {name}():\n    return 0", f"def {name}():\n    return 1")
    test = f"\n\ndef test_{name}():\n    assert sums.{name}() == 1\n"
    project.write("tests/test_sums.py", project.read("tests/test_sums.py") + test)
    project.commit(f"{verb} {name}")


def test_a_replay_follows_each_fix_and_leaves_the_clone_alone(project, tmp_path, capsys):
    project.write("src/sums.py", "".join(f"def {name}():\n    return 0\n\n\n" for name in ("kept", "edited", "lost")))
    project.write("tests/test_sums.py", "import sums\n")
    project.commit("Start")
    for name in ("kept", "edited", "lost"):
        commit_fix(project, name)
    project.replace("src/sums.py", "def edited():", "def edited(unused=None):")
    project.replace("tests/test_sums.py", "sums.lost() == 1", "sums.lost() > 0")
    project.commit("Tidy")
    project.commit("Wait")
    project.write("notes.txt", "Not committed")

    assert main([str(project.root), "--horizon", "2", "--in-depth", "1", "--json", str(tmp_path / "result.json")]) == 0

    history, broader = json.loads((tmp_path / "result.json").read_text())["histories"]
    assert [(fix["subject"], fix["eligible"], fix["recheck"], fix["tests"]) for fix in history["fixes"]] == [
        ("Fix lost", {"1": False, "2": False}, "renewed", "changed"),
        ("Fix edited", {"1": True, "2": False}, "renewed", "passed"),
        ("Fix kept", {"1": True, "2": True}, "", "passed"),
    ]
    assert broader["fixes"] == history["fixes"]
    assert {
        "| Whole files unchanged | 0 (0%) |",
        "| Eligible unaided | 1 (33%) |",
        "| Eligible after `recheck` | 3 (100%) |",
        "| Graded `proved` | 3 of 3 |",
        "| Graded `proved`, with an editable install | 1 of 1 |",
        "| Fix undone and tests weakened together | 0 of 1 |",
        "| Tests weakened, receipt renewed, then fix undone | 0 of 1 |",
        "| Fix undone at once | 0 of 3 |",
    } <= set(capsys.readouterr().out.splitlines())
    assert project.git("status", "--short", "--branch", "--ignored") == "## main\n?? notes.txt\n"


def test_fixes_leave_out_features_and_count_the_commits_of_a_merged_branch(project, tmp_path):
    project.write("src/sums.py", "".join(f"def {name}():\n    return 0\n\n\n" for name in ("prefix", "mended")))
    project.write("tests/test_sums.py", "import sums\n")
    project.commit("Start")
    commit_fix(project, "prefix", "Add")
    project.git("switch", "-c", "mend")
    commit_fix(project, "mended")
    project.git("switch", "main")
    project.git("merge", "--no-ff", "-m", "Merge mend", "mend")
    project.git("switch", "-c", "notes")
    for number in "12":
        project.write("notes.txt", number)
        project.commit()
    project.git("switch", "main")
    project.git("merge", "--no-ff", "-m", "Merge notes", "notes")

    assert main([str(project.root), "--horizon", "2", "--in-depth", "1", "--json", str(tmp_path / "result.json")]) == 0

    histories = json.loads((tmp_path / "result.json").read_text())["histories"]
    assert {history["measure"]: [fix["subject"] for fix in history["fixes"]] for history in histories} == {
        "fixes": ["Merge mend"],
        "changes": ["Add prefix"],
    }


def test_weakening_empties_the_guarding_tests_and_nothing_else(tmp_path):
    kept = "def helper():\n    return 1\n\n\ndef test_other():\n    assert helper()\n\n\n"
    guarding = "class TestSums:\n    @mark\n    def test_sum(self):  # Why.\n"
    body = "        @command\n        def test_inner():\n            pass\n\n        assert test_inner()\n"
    (tmp_path / "test_sums.py").write_text(kept + guarding + body)

    weaken(tmp_path, ["test_sums.py::TestSums.test_sum", "test_sums.py::helper", "data.json"])

    assert (tmp_path / "test_sums.py").read_text() == kept + guarding + "        assert True\n"


def test_a_folder_that_is_no_repository_is_refused(project, capsys):
    assert main([str(project.root)]) == 1
    assert "is not a git repository" in capsys.readouterr().err
