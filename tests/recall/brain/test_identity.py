import subprocess
import sys

import pytest

from recall.brain.identity import read_preferences
from recall.project.root import Project


@pytest.fixture
def preferences(project, home):
    def read(text):
        project.write(home / ".bmad-plus/brain/identity.yaml", text)
        return read_preferences(Project(project.root))

    return read


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("style: terse  # for now\n", ["style: terse"]),
        ("version: 1\nname:\npreferences:\n#  - Be brief\n", []),
        ("name: 'Visitor #1'\nemoji: no\npython: 3.10\n", ["name: Visitor #1", "emoji: no", "python: 3.10"]),
        ("preferences: [Ask first, Be brief]\n", ["Ask first", "Be brief"]),
        ("about: >-\n  Works on\n  tills\n", ["about: Works on tills"]),
        ("code:\n  avoid:\n    - globals\n", ["code: avoid: globals"]),
        ("\ufeff```yaml\r\nname: Visitor\r\n```\r\n", ["name: Visitor"]),
        ("key: ghp_" + "a1B2" * 9, ["key: [masked]"]),
    ],
)
def test_it_is_read_as_yaml(preferences, text, lines):
    assert preferences(text) == (lines, [])


def test_a_slip_in_the_syntax_is_named_and_loses_nothing(preferences):
    lines, [warning] = preferences("# Mine\nstyle: terse: always\n- Ask first\n")
    assert lines == ["style: terse: always", "Ask first"]
    assert "identity.yaml is not valid YAML" in warning


def test_aliases_are_followed_only_so_far(preferences):
    _, [warning] = preferences("a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 99)))
    assert warning.startswith("Only the first 2,000 values")


def test_an_unchanged_file_needs_no_parser_and_an_edit_shows(preferences, project, monkeypatch):
    monkeypatch.setattr("indexer.base.storage.is_settled", lambda signature: True)
    preferences("style: terse\n")
    probe = "import sys, recall; print(recall.Memory('.').brief().text, 'yaml' in sys.modules)"
    said = subprocess.check_output([sys.executable, "-c", probe], cwd=project.root, text=True)
    assert "- style: terse" in said and said.endswith(" False\n")
    assert preferences("style: thorough\n") == (["style: thorough"], [])
