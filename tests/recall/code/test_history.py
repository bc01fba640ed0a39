import pytest

from indexer.base.errors import BusyError, MemError
from recall import Memory
from recall.code.history import FixHistory
from recall.memory.guest import GuestMemory, SharedEntries
from recall.project.root import Project
from tests.support import Sandbox

SOURCE = "class Cache:\n    def put(self):\n        pass\n\n    def get(self):\n        return find(1)\n"
SCOPE, GUARDS = ("cache.py::Cache.get",), ("test_cache.py::test_expiry",)


@pytest.fixture
def repo(tmp_path):
    box = Sandbox(tmp_path / "repo")
    box.write("cache.py", SOURCE)
    box.commit("Start")
    return box


def fix(repo, message="Fix stale reads"):
    repo.replace("cache.py", "find(1)", "find(2)")
    repo.write("test_cache.py", "def test_expiry():\n    assert True\n")
    repo.commit(message)
    return repo.git("rev-parse", "HEAD").strip()


def history(repo, **options):
    return FixHistory(Project(repo.root), **options)


def test_a_fix_is_hinted_at_found_shown_and_counted(repo):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    commit = fix(repo, f"Fix stale reads\n\nSeen with {token}")
    assert "history has 1 past fix" in repo.recall("stale").warnings[-1]
    assert not any("--history" in warning for warning in repo.recall("zebra").warnings)
    (hit,) = repo.json("recall", "stale", "--history")["results"]
    assert (hit["type"], hit["commit"], hit["about"]) == ("commit", commit, list(SCOPE))
    assert token not in hit["text"]
    assert "+        return find(2)" in Memory(repo.root).show(hit["id"], diff=True).text
    assert repo.run("init").stdout.endswith("Found 1 past fix in the history.\nNext: mem learn\n")


def test_a_merge_is_its_branchs_change(repo):
    repo.git("checkout", "-qb", "topic")
    fix(repo, "wip")
    repo.write("CHANGES.md", "- Reads are fresh.\n")
    repo.commit("Note it")
    repo.git("checkout", "-q", "main")
    assert history(repo).fixes == []
    repo.git("merge", "--no-ff", "topic", "-m", "Merge pull request #1 from a/topic\n\nFix stale reads")
    (found,) = history(repo).fixes
    assert (found.pull_request, found.changelog) == ("Fix stale reads", ("- Reads are fresh.",))
    assert (found.commit, found.scope, found.guards) == (repo.git("rev-parse", "HEAD").strip(), SCOPE, GUARDS)


def test_moves_reverts_and_rewritten_history(repo):
    commit = fix(repo)
    repo.git("revert", "--no-edit", "HEAD")
    assert [(one.is_revert, one.is_reverted) for one in history(repo).fixes] == [(True, False), (False, True)]
    repo.git("reset", "--hard", commit)
    repo.git("mv", "cache.py", "store.py")
    repo.commit("Move")
    (found,) = (now := history(repo)).in_files(["store.py"])
    assert not found.is_reverted
    assert now.today(found) == (["store.py::Cache.get"], list(GUARDS))
    assert now.added_lines(found, "store.py") == ["return find(2)"]
    assert repo.titles("", path="store.py::Cache.get", history=True) == ["Fix stale reads"]
    assert repo.titles("", path="store.py::Cache.put", history=True) == []


@pytest.mark.parametrize("message", ["Fix typos", "Add expiry", "Fix stale reads everywhere"])
def test_wide_and_mechanical_commits_and_features_are_left_out(repo, message):
    for number in range(6 if "everywhere" in message else 0):
        repo.write(f"part{number}.py", f"SIZE = {number}\n")
    fix(repo, message)
    assert history(repo).fixes == []


def test_what_is_missing_is_said(repo, tmp_path):
    fix(repo)
    shallow = repo.clone("shallow", "--depth=1", "--no-local")
    assert (history(shallow).fixes, "shallow" in history(shallow).warnings[0]) == ([], True)
    shallow.git("fetch", "--unshallow")
    assert (len(history(shallow).fixes), history(shallow).warnings) == (1, [])
    empty = Sandbox(tmp_path / "empty")
    assert "no git repository" in history(empty).warnings[0]
    empty.git("init")
    assert "no commits" in history(empty).warnings[0]


def test_a_hurried_caller_reads_few_commits(repo, monkeypatch):
    fix(repo)
    monkeypatch.setattr("recall.code.history.index.HURRIED_COMMITS", 1)
    with pytest.raises(BusyError):
        history(repo, hurried=True)
    assert history(repo).fixes == history(repo, hurried=True).fixes


@pytest.mark.parametrize(
    ("path", "source", "test_path", "test", "symbols"),
    [
        (
            "a.py",
            SOURCE.replace("pass", "pass\n" + "        step()\n" * 50),
            "test_a.py",
            "def test_x(): pass\n",
            ("Cache.get", "test_x"),
        ),
        (
            "a.ts",
            "class C {\n  get() {\n    return find(1);\n  }\n}\n",
            "a.test.ts",
            "test('is fresh', () => {});\n",
            ("C.get", "is fresh"),
        ),
        (
            "a.go",
            "package a\n\nfunc (c *C) Get() {\n\tfind(1)\n}\n",
            "a_test.go",
            "package a\n\nfunc TestX() {}\n",
            ("C.Get", "TestX"),
        ),
        (
            "a.rs",
            "impl C {\n    fn get() {\n        find(1)\n    }\n}\n",
            "a.rs",
            "\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn x() {}\n}\n",
            ("C.get", "tests.x"),
        ),
    ],
)
def test_symbols_in_each_language_in_a_subfolder(repo, path, source, test_path, test, symbols):
    inner = Sandbox(repo.root / "inner")
    inner.write(path, source)
    repo.commit("More")
    inner.replace(path, "find(1)", "find(2)")
    inner.write(test_path, inner.read(path) + test if test_path == path else test)
    repo.commit("fix: stale reads")
    (found,) = history(inner).fixes
    assert (found.scope, found.guards) == ((f"{path}::{symbols[0]}",), (f"{test_path}::{symbols[1]}",))


def test_members_are_told_nothing_of_history(repo, tmp_path):
    fix(repo)
    guest = GuestMemory(SharedEntries(Project(repo.root)), "member", tmp_path / "notes")
    assert not any("--history" in warning for warning in guest.recall("stale").warnings)
    with pytest.raises(MemError, match="members"):
        guest.recall("stale", history=True)


@pytest.mark.parametrize(
    ("commits", "count"),
    [
        (["Test stale reads", "Fix the expiry", "Tidy"], 1),
        (["Let reads expire", "Document it", "Fix the expiry"], 0),
        (["Let reads expire", "Fix tests"], 0),
    ],
)
@pytest.mark.parametrize("is_squashed", [False, True])
def test_a_branch_that_only_fixes_its_own_commits_is_no_fix(repo, commits, count, is_squashed):
    if is_squashed:
        fix(repo, "\n\n* ".join(["Expiring reads (#7)", *commits]))
    else:
        repo.git("checkout", "-qb", "topic")
        fix(repo, commits[0])
        for subject in commits[1:]:
            repo.commit(subject)
        repo.git("checkout", "-q", "main")
        repo.git("merge", "--no-ff", "--no-edit", "topic")
    assert len(history(repo).fixes) == count


def test_a_test_that_was_put_into_a_group_is_still_the_guard(repo):
    fix(repo)
    repo.write("test_cache.py", "class TestCache:\n    def test_expiry(self):\n        assert True\n")
    found = history(repo)
    assert found.today(found.fixes[0]) == (list(SCOPE), ["test_cache.py::TestCache.test_expiry"])


def test_a_stub_is_not_where_code_went(repo):
    fix(repo)
    repo.write("store.py", repo.read("cache.py"))
    repo.write("store.pyi", "class Cache:\n    def get(self) -> int: ...\n")
    repo.write("cache.py", "")
    found = history(repo)
    assert found.today(found.fixes[0])[0] == ["store.py::Cache.get"]
