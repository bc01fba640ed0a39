import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recall import MemError, Memory, Reviewed, ReviewedHit
from recall.cli.reviews.github import as_annotations
from recall.cli.reviews.markdown import as_markdown
from recall.mcp.callers import Caller
from recall.mcp.tools import call
from recall.memory.guest import GuestMemory, SharedEntries
from recall.project.root import Project
from recall.review.results import Place, State
from tests.recall.shop import PRICE
from tests.support import MEM, REPOSITORY, Sandbox

PIECES = [
    "`",
    "``",
    "\n",
    "\r",
    "\n\n",
    "|",
    "<img src=x>",
    "[a](http://b)",
    "@team",
    "#1",
    "**",
    "\\",
    " ",
    "::error::",
    "%0A",
    ",",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def reviewed_with(text, copies=1):
    own = dict.fromkeys(["ref", "text", "source_file", "detail", "remedy"], text)
    plain = {"id": "0" * 12, "score": 0, "lexical_score": 0, "kind": "note", "type": "lesson", "source": ""}
    hit = ReviewedHit(**own, **plain, line=1, end_line=1, state=State.UNCHECKED, targets=[text], guards=[text])
    hit.places = [Place(file=f"a{text}", line=1, end_line=2)]
    return Reviewed(base=None, files=1, count=copies, results=[hit] * copies, withheld=[], warnings=[text], fixes=[])


@given(TEXTS)
def test_markdown_keeps_users_text_in_code_spans(text):
    blocks = MarkdownIt().enable("table").parse("\n".join(as_markdown(reviewed_with(text))))
    inline = [child for block in blocks for child in block.children or ()]

    assert {token.type for token in inline} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert not re.search(r"[@#<|`]|http", "".join(token.content for token in inline if token.type == "text"))
    assert not {"html_block", "fence", "table_open"} & {block.type for block in blocks}


def test_markdown_fits_a_comment_and_counts_the_rest():
    page = "\n".join(as_markdown(reviewed_with("word " * 200, copies=100)))

    assert len(page) < 65_536
    assert re.search(r"\d+ more entries did not fit", page)


@given(TEXTS)
def test_users_text_cannot_start_or_alter_a_workflow_command(text):
    annotation, _warning, _summary = re.split("[\r\n]", "\n".join(as_annotations(reviewed_with(text), strict=False)))
    properties = dict(part.split("=", 1) for part in annotation.split("::")[1].removeprefix("warning ").split(","))

    assert list(properties) == ["file", "line", "endLine", "title"]
    assert re.sub("%(..)", lambda code: chr(int(code[1], 16)), properties["file"]) == f"a{text}"


@pytest.mark.parametrize("form", ["--json", "--format=text", "--format=markdown", "--format=github"])
def test_credentials_are_masked(proved, form):
    token = "ghp_" + "a1B2" * 9
    proved.write(".agents/memory/old.md", f"### Use {token}\nIn src/price.py, send {token}.\n")
    proved.replace(PRICE, "/ 5", "/ 4")

    printed = proved.run("review", form, "--strict").stdout

    assert "Use " in printed
    assert token not in printed


def test_annotations_are_on_the_changed_lines_and_from_the_repositorys_root(proved, tmp_path):
    outer = Sandbox(tmp_path / "outer")
    shutil.copytree(proved.root, outer.root / "apps/shop", ignore=shutil.ignore_patterns(".git"))
    outer.commit()
    outer.replace(f"apps/shop/{PRICE}", ", 2)", ", 20)")
    outer.write("elsewhere.py", "")

    printed = outer.run("review", "--format", "github", "--strict", cwd="apps/shop/src", status=1).stdout.splitlines()

    assert printed[0].startswith("::error file=apps/shop/src/price.py,line=2,endLine=2,title=[unchecked] ")
    assert printed[1:] == ["The change to 1 file touches 1 entry: 1 unchecked."]


def test_only_the_local_user_can_run_guards_over_mcp(proved, tmp_path):
    proved.undo_fix()
    caller = Caller.owner(Project(proved.root))
    guest = GuestMemory(SharedEntries(Project(proved.root)), "guest", tmp_path / "notes")

    assert f"[unchecked] {proved.entry}" in call(caller, "review", {}).text
    assert "Floats drift." in call(caller, "review", {}).text
    assert f"[failing] {proved.entry}" in call(caller, "review", {"run": True}).text
    assert [hit.state for hit in guest.review().results] == ["unchecked"]
    with pytest.raises(MemError, match="No check runs over HTTP"):
        guest.review(run=True)


def commit_with_the_hook(shop):
    (hook,) = re.findall(r"(?s)```sh\n(#!/bin/sh\n.*?)```", (REPOSITORY / "docs/review.md").read_text(encoding="utf-8"))
    shipped = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))[0]
    assert shlex.split(hook, comments=True) == ["exec", *shipped["entry"].split()]
    shop.write("../hooks/pre-commit", hook).chmod(0o755)
    environment = os.environ | {"PATH": os.pathsep.join([os.path.dirname(MEM), os.environ["PATH"]])}
    command = ["git", "-c", f"core.hooksPath={shop.root.parent / 'hooks'}", "commit", "-qam", "Edit"]
    return subprocess.run(command, cwd=shop.root, env=environment, capture_output=True, encoding="utf-8")


def test_the_git_hook_stops_a_commit_that_undoes_a_fix(proved):
    proved.undo_fix()

    done = commit_with_the_hook(proved)

    assert done.returncode == 1
    assert "[failing]" in done.stderr
    assert "fix was undone" in done.stderr


def test_a_guard_that_uses_git_leaves_the_commit_alone(shop):
    shop.write("check.py", "import os\nassert 'GIT_INDEX_FILE' not in os.environ\n")
    Memory(shop.root).prove(shop.entry, [sys.executable, "check.py"], scope=[f"{PRICE}::total"], undo=False)
    shop.commit()
    shop.refactor()

    done = commit_with_the_hook(shop)

    assert (done.returncode, shop.git("status", "--porcelain")) == (0, "")
    assert "[holds]" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_changed_file_whose_name_is_not_utf_8_is_reviewed(project):
    project.write("a.py", "def f():\n    return 1\n")
    entry = project.remember("Keep a.py small")
    project.commit()
    project.replace("a.py", "1", "2")
    project.write(os.fsdecode(b"\xff.py"), "def g():\n    return 1\n")

    assert [hit["id"] for hit in project.json("review")["results"]] == [entry]


def test_a_review_asks_git_for_the_change_once_and_loads_nothing_slow(proved, tmp_path):
    proved.undo_fix()
    trace = tmp_path / "git.log"

    done = proved.run("review", env=os.environ | {"GIT_TRACE": str(trace), "PYTHONPROFILEIMPORTTIME": "1"})

    assert "unchecked" in done.stdout
    assert trace.read_text().count("git ls-tree ") == 1
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.partition(" site\n")[2].splitlines()}
    assert "recall.review.engine" in loaded
    assert loaded.isdisjoint({"typer", "dataclasses", "difflib"})
