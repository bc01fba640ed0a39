"""Files and locks between real processes. Each test means the same on Linux, macOS and Windows."""

import os
import subprocess
import sys
import threading

import pytest

from indexer.base import storage
from indexer.base.errors import BusyError, MemError
from indexer.base.lock import locked
from indexer.base.storage import once_free, read_text, remove_file, signature, signatures_in, write_atomic

HOLD = """
import pathlib, sys
from indexer.base.lock import locked
with locked(pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()
"""


@pytest.mark.parametrize(
    ("change", "after"), [(lambda path: write_atomic(path, b"new"), "new"), (remove_file, "")], ids=["write", "remove"]
)
def test_a_file_is_changed_although_a_reader_has_it_open(project, change, after):
    path = project.write("lessons.md", "old")
    with open(path, "rb") as reader:
        closing = threading.Timer(0.2, reader.close)
        closing.start()
        change(path)
        closing.join()

    assert read_text(path) == after
    assert not list(project.root.glob("*.tmp"))


def test_a_refusal_is_tried_again_only_for_a_while(monkeypatch):
    refusals = [PermissionError(), PermissionError()]

    def action():
        if refusals:
            raise refusals.pop()
        return "done"

    monkeypatch.setattr(storage, "SECONDS_IN_USE", 60)
    assert once_free(action) == "done"

    refusals += [PermissionError()] * 1000
    monkeypatch.setattr(storage, "SECONDS_IN_USE", 0.05)
    with pytest.raises(PermissionError):
        once_free(action)


def test_a_listing_signs_a_file_as_stat_does(project):
    path = project.write("a.json", "{}")

    assert signatures_in(project.root) == {"a.json": signature(os.stat(path))}


def test_a_folder_is_not_read_as_a_file(project):
    with pytest.raises(MemError, match="not a regular file"):
        read_text(project.root)


def test_a_lock_holds_whatever_the_temporary_folder_and_ends_with_its_process(project, home):
    elsewhere = os.environ | dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(home))
    command = [sys.executable, "-c", HOLD, project.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=elsewhere) as holder:
        assert holder.stdout.readline()
        with pytest.raises(BusyError), locked(project.root, timeout=0):
            pass
        holder.kill()

    with locked(project.root, timeout=30), pytest.raises(BusyError), locked(project.root, timeout=0):
        pass
    assert not os.listdir(project.root)
