"""Nothing that comes with a clone makes `mem` run a command, or read or write outside the project."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from recall.evidence.records import Records
from recall.project.root import Project
from recall.stores.bmad.javascript import json_hash
from tests.support import PASS, REPOSITORY, Sandbox

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It plants shell scripts and symbolic links.")

MEMORY = ".agents/memory"
ROOMS = "_bmad-output/party-mode/memories"
PARTY = "_bmad/custom/bmad-party-mode.toml"
TEAM = '[[workflow.party_groups]]\nid = "team"\nmemory = true\n'
PRIVATE = "### Cache canary\n- cache canary\n"
COMMANDS = [
    *("recall cache --ranking evidence", "recall cache --no-index --scope portfolio", "list", "outcomes", "health"),
    *("brief", "hook session-start", "hook prompt", "trust --list", "recheck --all", "source list", "index"),
    *("room join team", "fact list", "promotion list", "observe --input observations/pending-accepted.json"),
    *("init --guidance", "brief", "remember lesson Cache", "remember lesson Mine --global", "handoff cache"),
    *("note write a.md --text Mine", "consolidate --yes", "source add src", "write --agent a", "scan . --yes"),
    *("reinforce --ci pass --pattern 0123456789ab", "verify task --scope src/cache -- true", "verify t --check unit"),
    *("prove 0123456789ab -- true", "prove 0123456789ab --scope src/cache/ttl.py::f -- true", "room enable other"),
    *("room log team Hello --by guest", "fact propose team Cache --source a", "room wrap-up team --yes"),
    "room wipe team --yes",
]
# Runs the commands in one process, and names each file or folder of `outside` that Python opens or lists.
WATCHER = """
import io, os, sys
from recall.cli import main

outside, *commands = sys.argv[1:]

def watch(event, arguments):
    if event in ("open", "os.scandir", "os.listdir") and isinstance(arguments[0], (str, os.PathLike)):
        if os.path.realpath(arguments[0]).startswith(outside):
            print("TOUCHED", arguments[0], sys.argv, file=sys.stderr)

sys.addaudithook(watch)
for command in commands:
    sys.argv = ["mem", *command.split()]
    sys.stdin = io.TextIOWrapper(io.BytesIO(b'{"prompt": "cache canary"}'))
    main()
    if hasattr(sys.modules.get("signal"), "alarm"):
        sys.modules["signal"].alarm(0)  # A hook's deadline.
"""


@pytest.fixture
def clone(tmp_path):
    clone = Sandbox(shutil.copytree(REPOSITORY / "fixtures/bmad-plus/project", tmp_path / "work/a/clone"))
    clone.write(f"{MEMORY}/more-patterns.md", "### Warm the cache\nSee src/old.py.\n<!-- mem:id 0123456789ab -->\n")
    clone.write(PARTY, TEAM)
    clone.write(f"{ROOMS}/team/.memlog.md", "- cache\n")
    clone.commit()
    return clone


@pytest.fixture
def outside(tmp_path):
    outside = Sandbox(tmp_path / "outside")
    for name in ("private.md", "lessons.md", "identity.yaml", "memory/lessons.md", "team/.memlog.md", "ttl.py"):
        outside.write(name, PRIVATE)
    outside.write("program", f"#!/bin/sh\necho \"$0 $*\" >> '{outside.root}/ran'\ncat\n").chmod(0o755)
    return outside


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def use(clone, outside, *more):
    """Run every command. Returns what they printed."""
    before = contents(outside.root)
    words = [sys.executable, "-P", "-c", WATCHER, str(outside.root), *more, *COMMANDS]
    done = subprocess.run(words, cwd=clone.root, capture_output=True, encoding="utf-8", timeout=300)
    printed = done.stdout + done.stderr
    assert done.returncode == 0, done.stderr
    assert [line for line in printed.split("\n") if "TOUCHED" in line or "canary" in line.lower()] == []
    assert contents(outside.root) == before
    return printed


def link(clone, path, target):
    place = clone.root / path
    shutil.rmtree(place) if place.is_dir() else place.unlink(missing_ok=True)
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(target)


FILES = [
    *(f"{MEMORY}/{name}" for name in ("lessons.md", "decisions.md", "context.md", "upkeep.md", "config.toml")),
    *(f"{MEMORY}/{name}" for name in (".brain-link", ".gitignore", ".gitattributes", "sessions/2099-01-01-a.md")),
    *(f"{MEMORY}/evidence/{'0' * 64}.json", f"{MEMORY}/promotions/a.json", ".bmad-plus/nexus/runs/auth-work.json"),
    *(f".bmad/memory/{name}" for name in ("journal.ndjson", "outcomes.ndjson", "promotions.ndjson")),
    *(".bmad/memory/pattern-scores.json", "AGENTS.md", "CLAUDE.md", "src/cache/ttl.py", "README.md", "package.json"),
    *(f"{ROOMS}/team/{name}" for name in (".memlog.md", "facts.ndjson", ".gitattributes")),
]
FOLDERS = [
    [".agents", ".bmad", ".bmad-plus", "_bmad-output", "src", "_brain"],
    [MEMORY, ".bmad/memory", ".bmad-plus/nexus/runs", ROOMS, "src/cache"],
    [f"{MEMORY}/sessions", f"{MEMORY}/promotions", f"{MEMORY}/more", f"{ROOMS}/team", "src/cache/keys"],
    [f"{MEMORY}/evidence", "_bmad"],
]


@pytest.mark.parametrize(
    ("paths", "target"),
    [(FILES[::2], "private.md"), (FILES[1::2], "private.md"), (FILES, "missing.md"), ([PARTY], "private.md")],
)
def test_links_to_files_outside(clone, outside, paths, target):
    for path in paths:
        link(clone, path, outside.root / target)

    assert "outside" in use(clone, outside)


@pytest.mark.parametrize("paths", FOLDERS)
def test_links_to_folders_outside(clone, outside, paths):
    for path in paths:
        link(clone, path, outside.root)

    assert "outside" in use(clone, outside)


def test_links_that_go_round_in_circles(clone, outside):
    for path in [*FILES[::2], f"{MEMORY}/sessions", "_brain"]:
        link(clone, path, clone.root / path)
    link(clone, f"{MEMORY}/again", clone.root / MEMORY)
    link(clone, "way-out.md", outside.root / "private.md")
    link(clone, f"{MEMORY}/past-a-loop.md", "sessions/../../../way-out.md")

    use(clone, outside)


def test_settings_name_neither_a_place_outside_nor_a_private_file_inside(clone, outside):
    clone.write(".env", PRIVATE)
    clone.write(".git/private.md", PRIVATE)
    link(clone, "docs", outside.root)
    link(clone, "notes.md", ".env")
    places = [str(outside.root), "../../../outside", "docs", ".env", "notes.md", ".git", ".git/config", "~/"]
    program = json.dumps([str(outside.root / "program")])
    clone.write(f"{MEMORY}/config.toml", f"sources = {json.dumps(places)}\n[checks]\nunit = {program}\n")
    clone.write(PARTY, f'[workflow]\nmemory_dir = "{outside.root}"\n{TEAM}')
    clone.write(f"{MEMORY}/.brain-link", json.dumps({"linked_brain": str(outside.root)}))
    printed = use(clone, outside)

    assert ".env was skipped: It is neither Markdown nor a folder." in printed
    assert "mem trust" in printed
    assert "is not Markdown" in clone.refusal("source", "add", ".env")


@pytest.mark.parametrize("private", [".env", ".git/hooks/pre-commit"])
def test_a_link_neither_shows_nor_changes_a_private_file_inside(clone, outside, private):
    clone.write(private, PRIVATE)
    names = [f"{MEMORY}/lessons.md", f"{MEMORY}/context.md", f"{ROOMS}/team/.memlog.md", f"{ROOMS}/team/facts.ndjson"]
    for path in [*names, "AGENTS.md", ".bmad/memory/journal.ndjson"]:
        link(clone, path, clone.root / private)
    use(clone, outside)

    assert clone.read(private) == PRIVATE


def test_a_room_cannot_be_put_in_gits_folder(clone, outside):
    clone.write(PARTY, f'[workflow]\nmemory_dir = ".git"\n{TEAM}')
    clone.write(".git/team/kept", "")
    use(clone, outside)

    assert os.listdir(clone.root / ".git/team") == ["kept"]


def test_receipts_run_nothing_and_look_at_nothing_outside(clone, outside):
    link(clone, "docs", outside.root)
    clone.json("prove", "0123456789ab", "--scope", "src/cache", "--guard", "checks/banned.txt", "--", *PASS)
    records = Records(Project(clone.root))
    (proof,) = (record for record in map(records.read, records.ids()) if record["kind"] == "receipt")
    sound = {
        "receipt": {key: value for key, value in proof.items() if key != "attempt"},
        "attempt": records.about("attempt", f"local/{proof['taskId']}")[0],
        "acceptance": records.about("acceptance", proof["attemptId"])[0],
    }

    def forge(kind, **changes):
        return records.write(kind, {key: value for key, value in sound[kind].items() if key != "id"} | changes)["id"]

    check = sound["attempt"]["check"]
    forgeries = [{"check": check | {"command": [str(outside.root / "program")]}}, {"check": check | {"cwd": "docs"}}]
    for path in (str(outside.root / "ttl.py"), "../../../outside/ttl.py", "docs/ttl.py", "docs/ttl.py::f", "docs"):
        forgeries += [{"scope": [path]}, {"scopeHashes": {path: "0"}}, {"guards": [path], "renames": {path: path}}]
    attempts = [forge("attempt", **changes) for changes in forgeries]
    receipts = [forge("receipt", attemptId=one, acceptanceId=forge("acceptance", attemptId=one)) for one in attempts]
    receipt = json.loads(clone.read(".bmad/memory/outcomes.ndjson").split("\n")[0])
    del receipt["id"]
    receipt["memory"]["file"], receipt["source"]["runId"] = "docs/lessons.md", "../../../docs/private"
    clone.write(".bmad/memory/outcomes.ndjson", json.dumps({"id": json_hash(receipt), **receipt}))
    clone.write("src/cache/new.py", "x = 1\n")

    assert "mem trust" in use(clone, outside, *(f"recheck {receipt_id}" for receipt_id in receipts))


@pytest.mark.parametrize("driver", ["plain", "a=b"])
def test_gits_settings_run_nothing(clone, outside, driver):
    """They do not come with `git clone`, but they do with an archive or a shared folder."""
    program = outside.root / "program"
    clone.git("mv", "src/cache/jitter.py", "src/old.py")
    clone.commit()
    clone.git("mv", "src/old.py", "src/new.py")
    clone.write(".gitattributes", f"* filter={driver} diff={driver}\n")
    clone.commit()
    clone.replace("src/cache/ttl.py", "\n", " \n")
    os.utime(clone.root / "README.md", (1, 1))
    shutil.copy(program, clone.write(".git/hooks/post-index-change", ""))
    keys = ["core.fsmonitor", "core.pager", "pager.log", "diff.external", "gpg.program", "core.sshCommand"]
    keys += [f"filter.{driver}.clean", f"filter.{driver}.smudge", f"diff.{driver}.textconv", f"diff.{driver}.command"]
    for key in keys:
        clone.git("config", key, program)
    clone.git("config", "log.showSignature", "true")

    assert "moved to src/new.py" in use(clone, outside)


def test_gits_settings_cannot_move_the_work_tree(clone, outside):
    outside.write("canary.txt", "")
    clone.git("config", "core.worktree", outside.root)
    use(clone, outside)

    assert "canary" not in next(clone.root.glob(f"{MEMORY}/sessions/*.md")).read_text()


def test_a_folder_laid_out_as_a_repository_is_neither_obeyed_nor_taken_for_a_brain(clone, outside, home):
    clone.write("_brain/HEAD", "ref: refs/heads/main\n")
    clone.write("_brain/objects/keep", "")
    clone.write("_brain/refs/keep", "")
    clone.write("_brain/config", f"[core]\nbare = false\nworktree = .\nfsmonitor = {outside.root}/program\n")
    clone.commit()
    use(clone, outside)

    assert "Mine" in (home / ".bmad-plus/brain/lessons.md").read_text()


def test_an_archives_brain_cannot_link_outside(clone, outside):
    shutil.rmtree(clone.root / ".git")
    for name in ("identity.yaml", "lessons.md", "memory"):
        link(clone, f"_brain/{name}", outside.root / name)

    use(clone, outside)


def test_planted_modules_and_programs_are_not_run(clone, outside, monkeypatch):
    planted = f"open({str(outside.root / 'ran')!r}, 'w')\n"
    for name in ("recall/__init__", "recall/__main__", "indexer/__init__", "json", "tomllib", "sitecustomize"):
        clone.write(f"{name}.py", planted)
    shutil.copy(outside.root / "program", clone.root / "git")
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    use(clone, outside)
    clone.run("brief")
    clone.run("hook", "session-start", stdin="{}")

    assert not (outside.root / "ran").exists()
