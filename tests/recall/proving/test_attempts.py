"""`verify` and `accept`, and the records that they leave."""

import json
import sys

import pytest

from recall import MemError, Memory
from tests.support import FAIL, PASS


@pytest.fixture(autouse=True)
def code(project):
    project.write("src/cache.txt", "copy on read\n")
    project.write("checks/cache.txt", "values are copies\n")


def verify(project, *flags, command=PASS, scope="src", **options):
    return project.json("verify", "fix", "--scope", scope, *flags, "--", *command, **options)["written"]


def writing(path):
    return [sys.executable, "-c", f"open({path!r}, 'a').write('more')"]


def records(project):
    return {file.name: file.read_bytes() for file in project.root.glob(".agents/memory/evidence/*.json")}


def test_a_passing_check_is_recorded_with_the_hashes_of_its_scope_and_guards(project):
    attempt = verify(project, "--guard", "checks")

    assert (attempt["runId"], attempt["taskId"]) == ("local", "fix")
    assert (attempt["status"], attempt["exitCode"]) == ("passed", 0)
    assert list(attempt["scopeHashes"]) == ["src/cache.txt"]
    assert list(attempt["guardHashes"]) == ["checks/cache.txt"]


def test_a_failing_check_is_recorded_and_cannot_be_accepted(project):
    attempt = verify(project, command=FAIL, status=1)

    assert (attempt["status"], attempt["exitCode"]) == ("failed", 3)
    assert list(records(project)) == [f"{attempt['id']}.json"]
    assert "failed with exit status 3" in project.refusal("accept", "fix")


def test_a_file_named_in_the_command_is_a_guard_unless_the_scope_holds_it(project):
    attempt = verify(project, command=[*PASS, "./checks/cache.txt", "src/cache.txt", "absent.txt"])

    assert attempt["guards"] == ["checks/cache.txt"]


@pytest.mark.parametrize("path", ["src/cache.txt", "src/new.txt", "checks/cache.txt"])
def test_a_check_does_not_pass_if_its_scope_or_guard_changes_meanwhile(project, path):
    attempt = verify(project, "--guard", "checks", command=writing(path), status=1)

    assert (attempt["status"], attempt["changed"]) == ("changed-meanwhile", [path])
    assert f"{path} changed while the check ran" in project.refusal("accept", "fix")


def test_a_check_may_write_files_that_git_ignores(project):
    project.write(".gitignore", "*.log\n")
    project.commit()

    assert verify(project, command=writing("src/run.log"))["status"] == "passed"


def test_only_the_last_attempt_can_be_accepted(project):
    verify(project)
    verify(project, command=FAIL, status=1)
    assert "last attempt at fix failed" in project.refusal("accept", "fix")

    last = verify(project)
    assert project.json("accept", "fix")["written"]["attemptId"] == last["id"]


def test_damage_to_the_last_attempt_does_not_let_an_earlier_one_be_accepted(project):
    verify(project)
    failed = verify(project, command=FAIL, status=1)
    project.replace(f".agents/memory/evidence/{failed['id']}.json", '"failed"', '"passed"')

    project.run("accept", "fix", status=1)


@pytest.mark.parametrize("path", ["src/cache.txt", "checks/cache.txt"])
def test_an_outdated_attempt_cannot_be_accepted(project, path):
    verify(project, "--guard", "checks")
    project.write(path, "changed\n")

    assert f"outdated: {path} changed" in project.refusal("accept", "fix")


def test_runs_are_kept_apart(project):
    verify(project, "--run", "nightly")

    assert "has not been verified" in project.refusal("accept", "fix")
    assert project.json("accept", "fix", "--run", "nightly")["written"]["runId"] == "nightly"


def test_accepting_twice_stores_one_acceptance(project):
    verify(project)

    assert project.json("accept", "fix") == project.json("accept", "fix")
    assert len(records(project)) == 2


def test_records_are_versioned_named_by_their_id_and_never_rewritten(project):
    entry = project.remember("Copy cached values")
    Memory(project.root).prove(entry, PASS, scope=["src"])
    first = records(project)
    Memory(project.root).prove(entry, PASS, scope=["src"])

    stored = {name: json.loads(data) for name, data in first.items()}
    assert sorted(record["kind"] for record in stored.values()) == ["receipt"]
    assert all(name == f"{record['id']}.json" for name, record in stored.items())
    assert {record["schemaVersion"] for record in stored.values()} == {2}
    assert first.items() < records(project).items()


def test_a_failed_proof_leaves_its_entry_unverified(project):
    entry = project.remember("Copy cached values")

    assert "exit status 3" in project.refusal("prove", entry, "--scope", "src", "--", *FAIL)
    assert project.standing("cached") == {entry: "unverified"}


@pytest.mark.parametrize("typed", ["./src/deep", "src/deep/", "src\\deep"])
def test_a_scope_has_one_stored_spelling(project, typed):
    project.write("src/deep/keys.txt", "tenant first\n")

    assert verify(project, scope=typed)["scope"] == ["src/deep"]


def test_a_scope_is_read_from_where_the_user_stands(project):
    project.remember("Copy cached values")

    assert verify(project, scope="cache.txt", cwd="src")["scope"] == ["src/cache.txt"]


@pytest.mark.parametrize("role", ["scope", "guards"])
@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("../outside/notes.txt", "outside the project"),
        ("src/../../outside", "outside the project"),
        ("{outside}/notes.txt", "absolute"),
        ("C:\\outside", "absolute"),
        ("link", "leads outside the project"),
        ("link/notes.txt", "leads outside the project"),
        ("absent.txt", "does not exist"),
        (".agents/memory/lessons.md", "is not code"),
        ("empty", "holds no file"),
    ],
)
def test_a_bad_target_is_refused_before_the_check_runs(project, role, target, message):
    outside = project.write("../outside/notes.txt", "not ours\n").parent.resolve()
    (project.root / "link").symlink_to(outside, target_is_directory=True)
    (project.root / "empty").mkdir()
    entry = project.remember("Copy cached values")
    targets = {"scope": ["src"], role: [target.format(outside=outside)]}

    with pytest.raises(MemError, match=message):
        Memory(project.root).prove(entry, writing("ran.txt"), **targets)
    assert not (project.root / "ran.txt").exists()
    assert records(project) == {}


def test_a_task_name_cannot_be_a_path(project):
    assert "cannot name" in project.refusal("verify", "../fix", "--scope", "src", "--", *PASS)
