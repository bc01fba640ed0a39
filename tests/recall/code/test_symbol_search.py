"""Finding the files that define a symbol, without parsing or even reading the rest."""

import random

import pytest

from recall.code.symbols import finder
from recall.code.symbols.finder import SymbolFinder
from recall.project.root import Project
from tests.recall.code.test_symbol_hashes import SAMPLES, hashes

ODD_PYTHON = "def  spaced(): pass\nclass\tTabbed: pass\n(A,\n B\n) = [C] = 1\nD: int\nE -= 1\ngröße = 1; F = 2\n"


def find(project, symbol):
    return SymbolFinder(Project(project.root), [file.name for file in project.root.iterdir()]).of(symbol)


@pytest.fixture(autouse=True)
def settled_at_once(monkeypatch):
    monkeypatch.setattr(finder, "is_settled", lambda _: True)


@pytest.mark.parametrize(("suffix", "source"), [*((key, both[0]) for key, both in SAMPLES.items()), ("py", ODD_PYTHON)])
def test_every_symbol_of_an_outline_is_found_and_no_mention(project, suffix, source):
    project.write(f"a.{suffix}", source)
    names = list(hashes(suffix, source))
    project.write("mentions.py", "".join(f"# def {name} = 1\n" for name in names))

    assert names
    assert {name: find(project, name) for name in names} == {name: [f"a.{suffix}"] for name in names}


def test_asking_again_reads_only_what_changed(project, monkeypatch):
    project.write("a.py", "def get(): pass")
    project.write("b.py", "def put(): pass")
    assert find(project, "get") == ["a.py"]
    read, read_bytes = [], finder.read_bytes
    monkeypatch.setattr(finder, "read_bytes", lambda path, limit: read.append(path[-4:]) or read_bytes(path, limit))

    project.write("b.py", "def get(): return 1")

    assert find(project, "get") == find(project, "get") == ["a.py", "b.py"]
    assert read == ["b.py"]


def test_cached_answers_follow_any_run_of_edits(project):
    chance, defined = random.Random(1), {}
    for step in range(200):
        file, names = chance.choice(["a.py", "b.py", "c.py"]), chance.sample("XYZ", chance.randrange(3))
        defined[file] = names
        if names:
            project.write(file, "#" * step + "".join(f"\n{name} = 1" for name in names))
        else:
            (project.root / file).unlink(missing_ok=True)
        for name in chance.sample("XYZ", chance.randrange(3)):
            assert find(project, name) == sorted(file for file in defined if name in defined[file])
