"""A large build shares its files with a second process, which changes nothing and never outlives it."""

import os
import select
import signal
import subprocess
import sys
from functools import partial

import pytest

from indexer.base.storage import signature
from indexer.lexical import helper, update
from indexer.lexical.index import LexicalIndex
from indexer.sources import SourceFile
from recall.entries.catalog import read_markdown


@pytest.fixture(autouse=True)
def every_build_is_large(monkeypatch):
    monkeypatch.setattr(update, "_BYTES_WORTH_HELP", 0)
    monkeypatch.setattr(helper, "_cores", lambda: 2)


def write_files(folder, reader, entries=20):
    texts = [
        "".join(f"### Rule {at} of {n}\nSee `src/m{n}.py`, café. token: a1b2c3d4e5f6g7h8\n" for at in range(entries))
        for n in range(10)
    ]
    texts[2], texts[3] = "\0binary", "<<<<<<< ours\n" + texts[3]
    for number, text in enumerate(texts):
        (folder / f"{number}.md").write_text(text, encoding="utf-8")
    return [SourceFile(p.name, str(p), signature(p.stat()), reader) for p in sorted(folder.glob("*.md"))]


def contents(folder, files):
    snapshot = LexicalIndex(folder).sync(files)
    return (
        [(snapshot.analysed_in(file.label), snapshot.lengths_by_fingerprint(file.label)) for file in files],
        {label: state[1:] for label, state in snapshot.manifest.files.items()},
        (snapshot.total_length, snapshot.warnings, snapshot.values("mention")),
    )


def noting_process(log, label, text, warnings):
    with open(log, "a") as file:
        file.write(f"{os.getpid()}\n")
    return read_markdown(label, text, warnings, shape="sections")


def dying_in_helper(build, label, text, warnings):
    if os.getpid() != build and label == "6.md":
        os._exit(9)
    return read_markdown(label, text, warnings)


def test_a_shared_build_equals_one_alone(tmp_path, monkeypatch):
    log = tmp_path / "processes"
    files = write_files(tmp_path, partial(noting_process, log))
    shared = contents(tmp_path / "shared", files)
    processes = log.read_text().split()
    assert (len(processes), len(set(processes))) == (9, 2)
    monkeypatch.setattr(helper, "_cores", lambda: 1)
    assert contents(tmp_path / "alone", files) == shared


@pytest.mark.parametrize("fault", ["death", "another version", "no program", "a reader that cannot be sent"])
def test_the_build_does_what_its_helper_cannot(tmp_path, monkeypatch, fault):
    files = write_files(tmp_path, read_markdown)
    expected = contents(tmp_path / "sound", files)
    if fault == "death":
        files = [file._replace(reader=partial(dying_in_helper, os.getpid())) for file in files]
    elif fault == "another version":
        monkeypatch.setattr(helper, "_GREETING", b"0\n")
    elif fault == "no program":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    else:
        files = [file._replace(reader=lambda *given: read_markdown(*given)) for file in files]
    assert contents(tmp_path / "faulty", files) == expected


def holding_open(pipe, label, text, warnings):
    """The helper keeps the pipe open for as long as it lives, and the build waits to be ended."""
    if label == "0.md":
        signal.pause()
    os.write(os.open(pipe, os.O_WRONLY), b".")
    return read_markdown(label, text, warnings, shape="sections")


# It has no `__main__` guard, like many a script that uses the library.
BUILD = """
import sys
from functools import partial
from pathlib import Path
from tests.indexer import test_helper as test

test.signal.signal(test.signal.SIGINT, test.signal.default_int_handler)  # A background job inherits it ignored.
folder = Path(sys.argv[1])
test.update._BYTES_WORTH_HELP, test.helper._cores = 0, lambda: 2
test.contents(folder / "index", test.write_files(folder, partial(test.holding_open, folder / "pipe"), 1000))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It needs signals and a named pipe.")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_the_helper_ends_with_the_build(tmp_path, name):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "build.py").write_text(BUILD)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, tmp_path / "build.py", tmp_path]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as build:
        try:
            with open(tmp_path / "pipe", "rb", buffering=0) as pipe:
                assert pipe.read(1) == b"."
                build.send_signal(getattr(signal, name))
                while select.select([pipe], [], [], 60)[0]:
                    if not pipe.read(100):
                        break
                else:
                    pytest.fail("The helper is still running.")
        finally:
            build.kill()
