"""Red, then green, in the layouts that real projects have."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest

from indexer.base.errors import MemError
from recall.project.root import Project
from recall.proving.planning import plan_task
from recall.proving.scratch import scratch_copy
from recall.proving.trust import typed_check
from recall.proving.undoing import try_undoing
from tests.support import Sandbox

UNITTEST = [sys.executable, "-m", "unittest", "{guards}"]
PRICE = "def total():\n    return 1\n\n\ndef label():\n    return 'old'\n"
RUSTUP_HOME = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))  # Read before a test moves HOME.


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def source_of_test(module="price", body="assert price.total() == 2"):
    head = f"import os, unittest\nimport {module} as price\n\n\n"
    return f"{head}class TestPrice(unittest.TestCase):\n    def test_total(self):\n        {body}\n"


def fix(project, path="price.py", test="test_price.py", **options):
    project.write(path, PRICE)
    project.commit()
    project.replace(path, "1", "2")
    project.write(test, source_of_test(**options))


def plan(project, command=UNITTEST, scope=(), root=".", here=".", **options):
    opened = Project(project.root / root, here)
    return opened, plan_task(opened, "fix", typed_check(opened, list(map(str, command))), scope, **options)


def undo(project, *arguments, **options):
    return try_undoing(*plan(project, *arguments, **options), lambda words, stage: None)


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def environment(folder):
    """Its Python, and its site-packages."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    return shutil.which("python", path=paths["scripts"]), Path(paths["purelib"])


def test_a_fix_is_proved_and_nothing_of_the_users_is_touched(project, temporary):
    fix(project)
    project.git("add", "price.py")
    before = everything_in(project.root)
    result = undo(project)
    assert result.is_proved
    assert "test_total" in result.failed[0]
    assert everything_in(project.root) == before
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("assert price.total()", "also pass with the change to price.py undone"),
        ("os.mkdir('left-behind')", "also pass"),
        ("assert os.path.exists('.git')", "does not pass in a scratch copy"),
        ("price.total() == 2 or self.skipTest('old')", "did not run"),
    ],
)
def test_what_shows_nothing_is_explained(project, body, why):
    fix(project, body=body)
    result = undo(project)
    assert not result.is_proved
    assert why in result.why


def test_a_test_that_cannot_be_loaded_shows_nothing(project):
    fix(project, module="added")
    project.write("added.py", "def total():\n    return 2\n")
    assert "shows nothing" in undo(project).why


def test_a_scope_is_proved_only_by_its_own_part_of_the_change(project):
    fix(project)
    project.replace("price.py", "old", "new")
    assert undo(project, scope=["price.py::total"]).is_proved
    assert "also pass" in undo(project, scope=["price.py::label"]).why
    project.commit()
    assert "--since REF or --commit REV" in undo(project, scope=["price.py"], guards=["test_price.py"]).why
    assert undo(project, scope=["price.py"], since="HEAD~1").is_proved


def test_a_past_fix_is_undone_at_its_commit_and_followed_to_today(project):
    fix(project)
    project.commit()
    project.git("mv", "test_price.py", "test_cost.py")
    project.git("mv", "price.py", "cost.py")
    project.replace("test_cost.py", "import price as", "import cost as")
    project.commit()
    _, task = plan(project, commit="HEAD~1")
    assert (task.scope, task.guards) == (["cost.py::total"], ["test_cost.py::TestPrice"])
    assert undo(project, commit="HEAD~1").is_proved
    project.git("rm", "-q", "test_cost.py")
    with pytest.raises(MemError, match="Nothing is left today of the tests"):
        plan(project, commit="HEAD~1")


FINDER = """import sys
from importlib.util import spec_from_file_location

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, {!r}) if name == "shop" else None

sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("by_hook", [False, True])
@pytest.mark.parametrize("place", [".venv", "not-ignored", "../outside"])
def test_an_editable_install_imports_the_copy(project, by_hook, place):
    project.write(".gitignore", ".venv\n_version.py\n")
    package = project.write("packages/shop/src/shop/__init__.py", "from shop import _version\n")
    project.write("packages/shop/src/shop/_version.py", "")
    fix(project, "packages/shop/src/shop/price.py", module="shop.price")
    python, site = environment((project.root / place).resolve())
    (site / "__editable___shop_finder.py").write_text(FINDER.format(str(package)))
    (site / "shop.pth").write_text("import __editable___shop_finder" if by_hook else str(package.parent.parent))
    assert undo(project, [os.path.relpath(python, project.root), *UNITTEST[1:]]).is_proved


def test_a_project_in_a_subfolder_keeps_its_neighbours_and_absolute_paths_are_rerooted(project, monkeypatch):
    project.write("shared/rate.txt", "2")
    body = "assert price.total() == int(open('../../shared/rate.txt').read())"
    fix(project, "app/price.py", "app/tests/test_price.py", body=body)
    monkeypatch.setenv("PYTHONPATH", str(project.root / "app"))
    command = [*UNITTEST[:3], "discover", "-s", project.root / "app/tests"]
    assert undo(project, command, root="app", here="tests").is_proved


def test_a_fix_in_a_submodule_is_undone(project):
    library = Sandbox(project.root.parent / "library")
    library.write("price.py", PRICE)
    library.commit()
    project.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    project.commit()
    project.replace("lib/price.py", "1", "2")
    project.write("test_price.py", source_of_test("lib.price"))
    assert undo(project).is_proved
    Sandbox(project.root / "lib").commit()
    project.commit()
    assert undo(project, commit="HEAD").is_proved


def test_no_link_leads_a_write_out_of_the_copy(project, tmp_path):
    outside = Sandbox(tmp_path / "outside")
    outside.write("a.py", "theirs")
    project.write("src/a.py", "ours")
    project.write("node_modules/left/index.js", "ours")
    project.write(".gitignore", "node_modules\n")
    links = {"in.py": "src/a.py", "in": "src", "node_modules/own": "src", "out": outside.root}
    for name, target in links.items():
        (project.root / name).symlink_to(project.root / target)
    project.commit()
    project.git("worktree", "add", "-q", "nested")
    before = everything_in(project.root)
    with scratch_copy(Project(project.root)) as scratch:
        scratch.write("in.py", b"undone")
        scratch.write("in/a.py", b"undone")
        for path in ("out/a.py", "node_modules/left/index.js", "../../outside/a.py"):
            for data in (b"undone", None):
                with pytest.raises(MemError):
                    scratch.write(path, data)
        assert (scratch.root / "node_modules/own/a.py").read_text() == "undone"
        assert (scratch.root / "node_modules/left/index.js").read_text() == "ours"
        assert not (scratch.root / "nested").exists()
    assert (everything_in(project.root), outside.read("a.py")) == (before, "theirs")


def test_a_copy_left_by_a_kill_is_swept_but_one_in_use_is_not(project, temporary):
    project.write("a.py", "")
    holder = (
        "import sys; from recall.project.root import Project; from recall.proving.scratch import scratch_copy\n"
        "with scratch_copy(Project(sys.argv[1])): print(flush=True); input()"
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(temporary)}}
    with subprocess.Popen([sys.executable, "-c", holder, project.root], **options) as process:
        process.stdout.readline()
        (left,) = temporary.iterdir()
        os.utime(left, (0, 0))
        with scratch_copy(Project(project.root)):
            assert left.exists()
        process.kill()
    with scratch_copy(Project(project.root)):
        assert not left.exists()


@pytest.mark.skipif(not (shutil.which("cargo") or os.environ.get("CI")), reason="cargo is not installed")
def test_cargo_builds_each_copy_anew_and_elsewhere(project, monkeypatch):
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    project.write("Cargo.toml", '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n')
    project.write("src/lib.rs", "pub fn total() -> u8 { 1 }\n")
    project.commit()
    tests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_two() { assert_eq!(super::total(), 2) }\n}\n"
    project.write("src/lib.rs", "pub fn total() -> u8 { 2 }\n" + tests)
    for _ in range(2):  # The second time, the build folder holds the undone code.
        result = undo(project, ["cargo", "test", "--offline", "{guards}"])
        assert result.is_proved, result.why
    assert not (project.root / "target").exists()
