import gc
import os
import sys

import pytest

from indexer.base.tripwire import lay_tripwire

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has inotify.")


@pytest.fixture
def file(tmp_path):
    gc.collect()  # A process lays only a few tripwires at once.
    (tmp_path / "a.md").write_text("a")
    return tmp_path / "a.md"


@pytest.fixture
def tripwire(file):
    return lay_tripwire([bytes(file)]) or pytest.skip("The temporary folder is on no local file system.")


def write_without_closing(file):
    descriptor = os.open(file, os.O_WRONLY)
    os.write(descriptor, b"b")
    return descriptor


def replace(file):
    file.with_name("b.md").write_text("b")
    file.with_name("b.md").replace(file)


@pytest.mark.parametrize(
    "change", [write_without_closing, replace, os.unlink, lambda file: os.truncate(file, 0), lambda file: file.chmod(0)]
)
def test_a_change_trips_it_for_good_and_reading_does_not(file, tripwire, change):
    file.read_text()
    assert not tripwire.is_tripped

    descriptor = change(file)
    assert [tripwire.is_tripped, tripwire.is_tripped] == [True, True]
    if descriptor:
        os.close(descriptor)


def test_none_is_laid_where_a_write_could_go_unseen(file):
    assert lay_tripwire([bytes(file), b"/proc/self/status"]) is None
    assert lay_tripwire([bytes(file.with_name("missing.md"))]) is None


def test_a_process_holds_only_a_few_and_gives_them_back(file, tripwire):
    open_before = len(os.listdir("/proc/self/fd"))
    laid = [lay_tripwire([bytes(file)]) for _ in range(10)]
    assert laid.count(None) >= 7

    del laid
    assert len(os.listdir("/proc/self/fd")) <= open_before
