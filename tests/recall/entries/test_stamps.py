"""A `Memory` that is kept sees every change in its very next answer."""

import gc
import mmap
import os
import shutil
import time

import pytest

from recall import Memory
from recall.entries.stamps import Stamps
from recall.project.root import Project

LESSONS = ".agents/memory/lessons.md"
SETTINGS = ".agents/memory/config.toml"
NEW = "### Zebra crossings\nWait for the zebra.\n"


def edit_keeping_size_and_time(project):
    path = project.root / LESSONS
    before = path.stat()
    path.write_text(path.read_text().replace("Horse", "Zebra"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def swap_the_folder(project):
    (project.root / ".agents").rename(project.root / "old")
    project.write(LESSONS, NEW)


def edit_through_a_hard_link(project):
    os.link(project.root / LESSONS, project.root / "twin")
    (project.root / "twin").write_text(NEW)


def add_an_outside_source(project):
    outside = project.root.parent / "outside.md"
    outside.write_text(NEW)
    project.run("source", "add", str(outside), "--external")


CHANGES = {
    "edit": edit_keeping_size_and_time,
    "swap": swap_the_folder,
    "hard link": edit_through_a_hard_link,
    "outside source": add_an_outside_source,
    "new file": lambda project: project.write(".agents/memory/more.md", NEW),
    "new file in an empty folder": lambda project: project.write("docs/deep/empty/new.md", NEW),
    "new folder": lambda project: project.write(".bmad/memory/lessons.md", NEW),
    "source that was gone": lambda project: project.write("later/new.md", NEW),
    "source that is a file": lambda project: project.write("NOTES.md", NEW),
    "settings": lambda project: project.write(SETTINGS, 'sources = ["unlisted"]\n'),
    "no longer an environment": lambda project: (project.root / "docs/tools/pyvenv.cfg").unlink(),
    "link": lambda project: (project.root / "docs/linked").symlink_to("../unlisted"),
}


@pytest.fixture(params=[4, 10], ids=["looking", "with a tripwire"])
def asked_often(project, request):
    gc.collect()  # A process lays only a few tripwires at once.
    project.write(LESSONS, "### Horse crossings\nWait.\n")
    project.write(SETTINGS, 'sources = ["docs", "later", "NOTES.md"]\n')
    project.write("NOTES.md", "# Notes\nNone yet.\n")
    project.write("unlisted/a.md", NEW)
    project.write("docs/tools/a.md", NEW)
    project.write("docs/tools/pyvenv.cfg", "")
    (project.root / "docs/deep/empty").mkdir(parents=True)
    time.sleep(0.05)  # A signature counts only once its clock has ticked.
    memory = Memory(project.root)
    for _ in range(request.param):
        assert not memory.recall("zebra").results
    return memory


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_shows_at_once(project, asked_often, change):
    stamps = Stamps.take(Project(project.root))
    assert stamps.hold()
    change(project)
    assert not stamps.hold()
    assert asked_often.recall("zebra").results


def test_a_write_through_a_memory_map_shows_within_a_second(project, asked_often):
    with (project.root / LESSONS).open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        before = os.fstat(file.fileno()).st_ctime_ns
        mapped[4:9] = b"Zebra"
        if os.fstat(file.fileno()).st_ctime_ns == before:
            pytest.skip("This file system gives such a write no time of its own.")
        time.sleep(1.05)
        assert asked_often.recall("zebra").results


def test_a_deleted_file_is_gone_at_once(project, asked_often):
    (project.root / LESSONS).unlink()
    assert not asked_often.recall("horse").results


def test_a_deleted_index_is_built_again(project, asked_often):
    cache = Project(project.root).cache
    shutil.rmtree(cache)
    assert asked_often.recall("horse").results
    assert (cache / "lexical/memory").is_dir()


def test_what_a_link_leads_to_is_never_taken_as_known(project, asked_often):
    (project.root / "docs/linked").symlink_to("../not-yet")
    time.sleep(0.05)
    asked_often.recall("zebra")
    project.write("not-yet/a.md", NEW)
    assert asked_often.recall("zebra").results


def test_warnings_are_given_again_and_do_not_pile_up(asked_often):
    warnings = [asked_often.recall("horse").warnings for _ in range(2)]
    assert warnings == [["The source later is gone. Restore it, or run: mem source remove later"]] * 2
