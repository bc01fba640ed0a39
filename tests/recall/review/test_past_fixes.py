import pytest

from recall import Memory
from recall.mcp.callers import Caller
from recall.mcp.tools import call
from recall.memory.guest import GuestMemory, SharedEntries
from recall.project.root import Project
from tests.recall.past_fix import BEFORE, EMPTY, GUARD, LINE, PATH, SUBJECT, UNDO, commit_a_fix


@pytest.fixture
def fix(project):
    return commit_a_fix(project)


def named(project, ref=None):
    return [fix.commit for fix in Memory(project.root).review(ref).fixes]


def test_a_removed_line_names_its_fix_with_no_memory_and_fails_nothing(project, fix):
    project.replace(*UNDO)

    reviewed = project.json("review", "--strict")

    (found,) = reviewed["fixes"]
    assert (found["commit"], found["subject"], found["files"], found["guards"]) == (fix, SUBJECT, [PATH], [GUARD])
    assert reviewed["results"] == []
    assert not (project.root / ".agents").exists()


@pytest.mark.parametrize(
    "instead", [LINE.replace("double", "single"), LINE.replace(")\n", ").strip()\n"), LINE.replace("    ", "    # ")]
)
def test_a_rewritten_line_counts(project, fix, instead):
    project.replace(PATH, EMPTY + LINE, EMPTY + instead)
    assert named(project) == [fix]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (EMPTY + LINE, f"{EMPTY}    with lock:\n    {LINE}"),
        (EMPTY + LINE, f"{EMPTY}    tokenize = quote(\n        tokenize,\n        style='double',\n    )\n"),
        (EMPTY + LINE, f'{EMPTY}    tokenize = (\n        quote(tokenize, style="double")\n    )\n'),
        (EMPTY + LINE, EMPTY + LINE.replace("\n", "  # Why.\n")),
        (EMPTY + LINE, LINE + EMPTY),
        ("        return None\n", "        raise Empty\n"),
        (f"def rebuild(tokenize):\n{LINE}", "def rebuild(tokenize):\n"),
        ("    log(tokenize)\n", ""),
    ],
    ids=["indented", "split", "wrapped", "commented", "moved", "trivial", "alike", "older"],
)
def test_what_leaves_the_fix_standing_does_not_count(project, fix, old, new):
    project.replace(PATH, old, new)
    assert named(project) == []


def test_a_like_line_does_not_stand_in_for_one_that_went_earlier(project, fix):
    project.replace(*UNDO)
    project.commit()
    project.replace(PATH, LINE, "")
    assert named(project) == []


def test_a_line_is_followed_into_another_function(project, fix):
    project.replace(PATH, "def create(", "def make(")
    project.commit("Rename")
    project.replace(PATH, EMPTY, "")
    project.replace(PATH, "    log(tokenize)\n", "")
    assert named(project) == [fix]


def test_a_file_is_followed_when_it_moves(project, fix):
    project.git("mv", PATH, "src/store.py")
    assert named(project) == []
    project.commit("Rename")
    assert named(project, fix) == []
    project.replace("src/store.py", *UNDO[1:])
    assert named(project) == named(project, fix) == [fix]


def test_a_deleted_file_takes_its_fixes_along(project, fix):
    project.git("rm", PATH)
    assert named(project) == [fix]
    project.commit("Drop the module")
    assert named(project, fix) == [fix]


def test_a_fix_of_the_change_itself_does_not_count(project, fix):
    project.replace(*UNDO)
    assert named(project, f"{fix}~1") == []


def test_a_reverted_fix_does_not_count(project, fix):
    fixed = project.read(PATH)
    project.git("revert", "--no-edit", fix)
    project.write(PATH, fixed)
    project.commit("Quote again")
    project.write(PATH, BEFORE)
    assert fix not in named(project)


def test_a_lesson_that_is_shown_stands_for_its_fix(project, fix):
    project.remember("Another matter", f"See `{PATH}`.")
    project.replace(*UNDO)
    assert named(project) == [fix]
    project.remember("Quote it", f"In `{PATH}`, since {fix[:8]}.")
    assert named(project) == []


def test_each_form_lists_it_as_inert_text(project):
    token = "ghp_" + "a1B2" * 9
    fix = commit_a_fix(project, f"Fix <b>quoting</b>, for @team \x1b[2J {token}")[:10]
    project.replace(*UNDO)

    text, markdown, github = (project.run("review", "--format", form).stdout for form in ("text", "markdown", "github"))
    over_mcp = call(Caller.owner(Project(project.root)), "review", {}).text

    assert f"[past fix] {fix} Fix <b>quoting" in text
    assert "- **past fix** `Fix <b>quoting</b>, for @team " in markdown
    assert github.startswith(f"::notice file={PATH},line=4,endLine=4,title=[past fix] {fix} Fix <b>quoting</b>%2C for")
    assert f"[past fix] {fix} | loses lines in: {PATH} | tests: {GUARD}" in over_mcp
    for printed in (text, markdown, github, over_mcp):
        assert "lines of 1 past fix." in printed
        assert token not in printed
        assert "\x1b" not in printed


def test_a_member_over_http_gets_no_history(project, fix, tmp_path):
    project.replace(*UNDO)
    assert GuestMemory(SharedEntries(Project(project.root)), "guest", tmp_path / "notes").review().fixes == []
