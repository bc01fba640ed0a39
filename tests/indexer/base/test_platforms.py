"""Words, programs and read-only files. The rules for Windows are arguments, so they are tried everywhere."""

import os
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.base.programs import find_program
from indexer.base.removal import remove_tree
from indexer.base.words import join_words, quote_word, split_words

ENDINGS = (".exe", ".cmd")


def test_a_backslash_is_part_of_a_path_on_windows():
    line = r'.venv\Scripts\python.exe -m pytest "C:\My Tests\" {guards}'

    assert split_words(line, windows=True) == [
        r".venv\Scripts\python.exe",
        "-m",
        "pytest",
        "C:\\My Tests\\",
        "{guards}",
    ]


@given(st.lists(st.text("a \\'\"#$\n", max_size=5), max_size=4))
def test_elsewhere_words_are_joined_and_split_as_a_shell_would(words):
    line = join_words(words, windows=False)

    assert split_words(line, windows=False) == shlex.split(line) == words


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("tests/test_a.py::test_b", "tests/test_a.py::test_b"),
        (r"C:\O'Neil (x)\docs", '"C:\\O\'Neil (x)\\docs"'),
        ("a,b", '"a,b"'),
        ("", "''"),
        ("$(calc)", "'$(calc)'"),
        ("C:\\docs\\", "'C:\\docs\\'"),
        ("it’s $5, isn't it", "'it’’s $5, isn''t it'"),
        ("a”; calc", "'a”; calc'"),
    ],
)
def test_a_word_is_quoted_for_the_shells_of_windows(word, quoted):
    assert quote_word(word, windows=True) == quoted


def test_a_program_is_found_by_its_ending_and_never_in_the_current_folder(project, monkeypatch):
    for path in ("npm.exe", "tools/npm.exe", "node/npm", "node/npm.cmd"):
        project.write(path, "").chmod(0o755)
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", "tools", f'"{project.root / "node"}"']))

    assert find_program("npm", endings=ENDINGS) == str(project.root / "node/npm.cmd")
    assert find_program("npm.cmd", endings=ENDINGS) == str(project.root / "node/npm.cmd")
    assert find_program("npm.exe", endings=ENDINGS) is None


def test_read_only_files_and_folders_are_removed(project):
    project.write("copy/objects/a", "").chmod(0o444)
    (project.root / "copy/objects").chmod(0o555)
    remove_tree(project.root / "copy")

    assert not os.listdir(project.root)
