"""The short form of the fault run, proof that it can fail, and the faults that it found."""

import os
import signal
import subprocess
import sys

import pytest

from indexer.base.storage import remove_drafts, write_atomic
from tests.support import MEM, PASS, REPOSITORY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Needs fork, signals and /dev/full.")

UNSAFE_WRITER = """
import sys, tempfile, time
from pathlib import Path
from benchmarks.faults.crowd import crowd
from benchmarks.faults.kills import kill_writer
from benchmarks.faults.refusals import fill_disk
from benchmarks.faults.trial import Trial
from benchmarks.faults.world import RefusedError
from benchmarks.faults.writers import Writer, text_of

class Unsafe(Writer):
    "It takes no lock, and rewrites its file in place."

    def prepare(self, world):
        world.put("log.md", "")

    def write(self, world, number):
        text = (world.project / "log.md").read_text() + text_of(number) + "\\n"
        time.sleep(0.05)
        try:
            with open(world.project / "log.md", "wb", buffering=0) as file:
                file.write(text[:-20].encode())
                file.write(text[-20:].encode())
        except OSError as error:
            raise RefusedError(error)

    def texts(self, world, warnings):
        return (world.project / "log.md").read_text().splitlines()

trial = Trial(Path(sys.argv[1]), "1")
{}
print(*trial.faults, sep="\\n")
"""

KILLED_AT_A_FILE = """
import os, recall.cli

def replace(draft, path, rename=os.replace):
    if path.name != {!r}:
        return rename(draft, path)
    if {}:
        rename(draft, path)
    os.kill(os.getpid(), 9)

os.replace = replace
recall.cli.main()
"""


def python(*words):
    return subprocess.run([sys.executable, *map(str, words)], cwd=REPOSITORY, capture_output=True, text=True)


@pytest.mark.parametrize("part", ["kills", "full-disk", "read-only", "crowd", "caches", "endings"])
def test_the_short_fault_run_finds_nothing(part):
    done = python("-m", "benchmarks.faults", "--short", "--part", part)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert done.stdout.splitlines()[-1].startswith("0 faults")


@pytest.mark.parametrize(
    ("trial", "fault"),
    [
        ("kill_writer(trial, Unsafe(), 10)", "torn"),
        ("fill_disk(trial, Unsafe(), None, [0])", "changed by a failed write"),
        ("crowd(trial, Unsafe(), 10)", "lost"),
    ],
)
def test_an_unsafe_writer_is_caught(tmp_path, trial, fault):
    done = python("-c", UNSAFE_WRITER.format(trial), tmp_path)
    assert any(line.startswith(fault) for line in done.stdout.splitlines()), done.stdout + done.stderr


@pytest.mark.parametrize("has_unnamed_files", [True, False])
def test_a_write_clears_a_dead_draft_and_a_sweep_spares_a_living_one(project, monkeypatch, has_unnamed_files):
    project.write(".other.json.0123abcd.tmp", "half")
    project.write(".mine.tmp", "a person's")
    if not has_unnamed_files:
        monkeypatch.delattr(os, "O_TMPFILE")
    rename = os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: (remove_drafts(project.root), rename(*paths)))
    write_atomic(project.root / "new.json", b"whole")
    assert (sorted(os.listdir(project.root)), project.read("new.json")) == ([".mine.tmp", "new.json"], "whole")


def test_a_killed_writers_lock_is_recovered_before_it_is_reaped(project):
    die = "import os, sys, recall.cli; os.replace = lambda *_: os.kill(os.getpid(), 9); recall.cli.main()"
    with subprocess.Popen([sys.executable, "-B", "-c", die, "write", "--agent", "a"], cwd=project.root) as killed:
        os.waitid(os.P_PID, killed.pid, os.WEXITED | os.WNOWAIT)
        assert (project.root / ".bmad/memory/writer.lock").exists()
        project.run("write", "--agent", "b")
    assert os.listdir(project.root / ".bmad/memory") == ["journal.ndjson"]


@pytest.mark.parametrize(("file", "is_renamed"), [("identity.yaml", False), ("config.toml", True)])
def test_a_killed_init_is_completed_by_the_next(project, file, is_renamed):
    project.write("package.json", '{"devDependencies": {"jest": "29"}}')
    project.write(".agents/memory/config.toml", "version = 1\n")
    command = [sys.executable, "-B", "-c", KILLED_AT_A_FILE.format(file, is_renamed), "init", "--add-check"]
    assert subprocess.call(command, cwd=project.root) == -signal.SIGKILL

    brain = project.json("init", "--add-check")["brain"]

    assert os.listdir(brain) == ["identity.yaml"]
    assert [check["trusted"] for check in project.json("trust", "--list")["results"]] == [True]


@pytest.mark.parametrize(
    ("error", "is_ctrl_c"),
    [
        ("ImportError(\"Failed to import 'zlib.decompress' - cannot initialise module strings.\")", True),
        ("RuntimeError('in __set_name__') from KeyboardInterrupt()", True),
        ("ImportError('A damaged library')", False),
    ],
)
def test_ctrl_c_is_quiet_when_a_library_being_imported_disguises_it(project, error, is_ctrl_c):
    project.write("Stemmer.py", f"raise {error}\n")
    start = "import sys, recall.cli; sys.exit(recall.cli.main())"
    done = subprocess.run([sys.executable, "-B", "-c", start, "list"], cwd=project.root, capture_output=True)
    assert (done.returncode, bool(done.stderr)) == ((130, False) if is_ctrl_c else (1, True))


def test_a_stored_score_is_no_failure_when_its_proposal_cannot_be_written(project):
    project.write(".agents/memory/patterns.md", "### Lift slowly\n")
    project.write(".bmad/memory/promotions.ndjson", "\n".encode("utf-16"))
    replies = [project.json("reinforce", "--pattern", "Lift slowly", "--ci", "pass") for _ in range(3)]
    assert (replies[-1]["next"]["updates"], replies[-1]["promotion"]) == (3, None)
    assert replies[-1]["warnings"][0].startswith("The score is stored, but its proposal waits")


def test_a_closed_pipe_neither_stops_the_work_nor_hides_a_failure(project):
    project.write("crane.py", "LOAD = 1\n")
    entry = project.remember("Lift slowly")
    reader, writer = os.pipe()
    os.close(reader)
    commands = ["prove", entry, "--scope", "crane.py", "--", *PASS], ["show", "nothing"]
    statuses = [subprocess.call([MEM, *words], cwd=project.root, stdout=writer, stderr=writer) for words in commands]
    os.close(writer)
    assert (statuses, project.standing("lift")) == ([0, 1], {entry: "accepted-current"})


def test_a_command_runs_with_no_output_streams_at_all(project):
    assert subprocess.call(["sh", "-c", '"$0" remember lesson Lift >&- 2>&-', MEM], cwd=project.root) == 0
    assert project.recall("lift").count == 1


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_check_ends_with_the_command_that_ran_it(project, name):
    project.write("crane.py", "LOAD = 1\n")
    # More than a pipe holds, so the check goes on only once `mem` is reading from it.
    check = "head -c 200000 /dev/zero; exec sleep 60 > ../alive"
    os.mkfifo(project.root.parent / "alive")
    with subprocess.Popen(
        [MEM, "verify", "lift", "--json", "--scope", "crane.py", "--", "sh", "-c", check],
        cwd=project.root,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    ) as process:
        with open(project.root.parent / "alive") as alive:
            process.send_signal(getattr(signal, name))
            assert alive.read() == ""
        assert (process.stderr.read(), process.wait()) == (b"", 130)
