import os
import shutil
import time

import pytest

from scanner import folders, survey
from tests.scanner.disk import DAY

REACT = '{"name": "web", "dependencies": {"react": "18"}}'


def test_a_monorepo_is_one_project_with_its_members_stacks(disk):
    disk.write("shop/package.json", '{"workspaces": ["apps/*", "tools/build", "examples/*"]}')
    disk.add({"shop/apps/web/package.json": REACT, "shop/services/api/requirements.txt": "fastapi"})
    disk.add({"shop/tools/build/package.json": "{}", "shop/examples/one/package.json": "{}"})
    row = disk.only()
    assert row["members"] == ["apps/web", "examples/one", "services/api", "tools/build"]
    assert row["frameworks"] == ["FastAPI", "React"]
    assert row["shownBy"]["FastAPI"] == "services/api/requirements.txt"


def test_a_bare_dot_git_counts_and_so_does_the_scanned_folder(disk):
    (disk.root / "notes/.git").mkdir(parents=True)
    disk.repository("old", days_ago=400).git("clone", "-q", "--bare", ".", "../served.git")
    found = disk.found()
    assert {path: row["status"] for path, row in found.items()} == {
        "notes": "active",
        "old": "archived",
        "served.git": "archived",
    }
    assert list(disk.found("--depth", 0, under="notes")) == ["notes"]


def test_a_worktree_is_not_a_second_project(disk):
    disk.write("shop/package.json", REACT)
    shop = disk.repository("shop", days_ago=400)
    shop.git("worktree", "add", "-q", "../a-fix")
    shop.git("-C", "../a-fix", "commit", "-q", "--allow-empty", "-m", "Fix")
    row = disk.only()
    assert (row["name"], row["status"], row["worktrees"]) == ("shop", "active", [str(disk.root / "a-fix")])
    assert list(disk.found(under="a-fix")) == ["shop"]


def test_a_bare_repository_takes_its_stack_from_its_worktree(disk):
    disk.write("seed/package.json", REACT)
    disk.repository("seed").git("clone", "-q", "--bare", ".", "../shop.git")
    shutil.rmtree(disk.root / "seed")
    disk.git("-C", "shop.git", "worktree", "add", "-q", "../main", "main")
    row = disk.only()
    assert (row["name"], row["frameworks"]) == ("shop", ["React"])


def test_a_submodule_is_a_member_and_a_nested_repository_is_a_project(disk):
    disk.write("web/package.json", REACT)
    disk.repository("web")
    shop = disk.repository("shop")
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(disk.root / "web"), "front")
    disk.repository("shop/other")
    found = disk.found(under="shop")
    assert {path: row["members"] for path, row in found.items()} == {"shop": ["front"], "shop/other": []}


@pytest.mark.parametrize("is_home", [True, False])
def test_a_stray_package_json_hides_nothing(disk, monkeypatch, is_home):
    if is_home:
        monkeypatch.setenv("HOME", str(disk.root))
    disk.add({"package.json": REACT, "work/api/go.mod": "module api", "site/Gemfile": ""})
    assert list(disk.found()) == ["site", "work/api"]


def test_a_dotfiles_repository_hides_nothing_and_takes_no_stack_from_below(disk):
    disk.write(".zshrc", "")
    disk.repository(".")
    disk.write("work/api/go.mod", "module api")
    assert {path: row["languages"] for path, row in disk.found().items()} == {".": [], "work/api": ["Go"]}


def test_dependency_build_and_system_folders_are_skipped(disk, monkeypatch):
    disk.repository("build")
    monkeypatch.setenv("HOME", str(disk.root))
    for folder in ("node_modules/a", ".cache/a", "Library/a", "go/pkg/mod/a", "x/vendor/a", "py/lib/a", "shop/dist"):
        disk.write(f"{folder}/package.json", REACT)
    disk.add({"py/pyvenv.cfg": "", "shop/go.mod": ""})
    assert {path: row["frameworks"] for path, row in disk.found().items()} == {"build": [], "shop": []}
    assert folders.is_passed_over("/proc", "proc", at_home=True)


def test_depth_is_a_limit_that_is_reported(disk):
    disk.add({"a/b/c/d/go.mod": "", "a/b/c/e/f/go.mod": ""})
    result = disk.scan()
    assert (result["count"], result["foldersTooDeep"]) == (1, 1)
    assert disk.scan("--depth", 5)["count"] == 2


def test_a_project_too_large_to_finish_says_so(disk, monkeypatch):
    monkeypatch.setattr(survey, "MAX_FOLDERS", 2)
    disk.add({"shop/go.mod": "", "shop/a/x": "", "shop/b/x": ""})
    assert disk.warnings() == ["Only the first 2 folders of shop were looked at."]


def test_links_and_unreadable_folders_give_warnings(disk, home, monkeypatch):
    disk.add({"shop/go.mod": "", "locked/go.mod": ""})
    for link, target in {"self": "self", "shop/up": "..", "away": home, "alias": "shop", "broken": "nothing"}.items():
        (disk.root / link).symlink_to(target)
    scandir = os.scandir

    def refusing(path):  # Permissions do not stop root.
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert list(disk.found()) == ["shop"]
    assert disk.warnings() == [
        f"Did not follow away: it leads to {home}. Scan that folder by name.",
        "Did not follow self: it is a link loop.",
        "Cannot read the folder locked: Permission denied.",
        "Did not follow shop/up: it is a link loop.",
    ]


def test_status_follows_the_last_commit_not_the_clone(disk):
    for days in (29, 31, 179, 181):
        disk.repository(f"{days}", days_ago=days)
    disk.git("clone", "-q", "--no-local", "181", "clone")
    statuses = {path: row["status"] for path, row in disk.found().items()}
    assert statuses == {"29": "active", "31": "paused", "179": "paused", "181": "archived", "clone": "archived"}
    found = disk.found("--active-days", 40, "--paused-days", 100)
    assert (found["31"]["status"], found["179"]["status"]) == ("active", "archived")


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
@pytest.mark.parametrize("then", [("status",), ("gc", "-q"), ("checkout", "-q", "--detach")])
def test_commits_are_read_without_git(disk, monkeypatch, hashing, then):
    disk.add({f"{number}.txt": str(number) for number in range(40)})
    disk.repository(".", days_ago=400, init=[f"--object-format={hashing}"]).git(*then)
    monkeypatch.setenv("PATH", "")
    row = disk.only()
    assert (row["status"], row["activityFrom"]) == ("archived", "commit")


def test_git_is_asked_for_a_commit_that_is_kept_elsewhere(disk):
    disk.repository("old", days_ago=400).git("clone", "-q", "--shared", ".", "../borrower")
    assert disk.found()["borrower"]["status"] == "archived"


def test_without_commits_the_newest_file_gives_the_status(disk):
    for name, days in {"go.mod": 400, "a/b/main.go": 90, "node_modules/x.js": 0, "wrong-clock.go": -900}.items():
        os.utime(disk.write(name, ""), (time.time() - days * DAY,) * 2)
    row = disk.only()
    assert (row["status"], row["activityFrom"]) == ("paused", "files")
    disk.write("a/b/main.go", "package main")
    assert disk.only()["status"] == "active"


def test_a_rescan_reads_only_what_changed(disk, monkeypatch):
    monkeypatch.setattr("scanner.watch.is_settled", lambda signature: True)
    disk.add({"web/package.json": REACT, "web/src/a.js": "", "api/go.mod": ""})
    web = disk.repository("web", days_ago=400)
    first = disk.found()
    with monkeypatch.context() as patch:
        patch.delattr(survey.Surveyor, "survey")
        assert disk.found() == first
    time.sleep(0.02)  # One tick of the file clock.
    disk.replace("web/package.json", "react", "astro")
    assert disk.found()["web"]["frameworks"] == ["Astro"]
    disk.write("web/src/Gemfile", "gem 'rails'")
    assert disk.found()["web"]["frameworks"] == ["Rails", "Astro"]
    web.commit()
    assert disk.found()["web"]["status"] == "active"


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        (("--depth", "-1"), "--depth is -1. Give 0 or more."),
        (("--active-days", "9", "--paused-days", "3"), "--paused-days is less than --active-days."),
    ],
)
def test_wrong_limits_are_refused(disk, flags, error):
    assert disk.scan(*flags, status=2)["error"].startswith(error)


def test_a_missing_folder_is_refused(disk):
    assert disk.scan(under="nothing", status=1)["error"].startswith("There is no folder")
