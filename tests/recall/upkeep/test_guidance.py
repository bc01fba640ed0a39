"""What `mem init` offers to agents: guidance, and a check."""

import pytest

from recall import Memory
from tests.support import REPOSITORY

OLD = (REPOSITORY / "fixtures/release-1.0/shop/AGENTS.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_guidance_of_1_0_is_updated_only_when_asked(project, newline):
    before, after = "# Ours\n\nKeep this.\n\n", "\n## More of ours\n\nAnd this.\n"
    project.write("AGENTS.md", (before + OLD + after).replace("\n", newline))
    memory = Memory(project.root)
    assert memory.init().outdated_guidance == ["AGENTS.md"]
    assert "withheld one" in project.read("AGENTS.md")

    done = memory.init(guidance=True)
    text = project.read("AGENTS.md")
    assert (done.guidance, done.outdated_guidance) == (["AGENTS.md"], [])
    assert text.startswith(before.replace("\n", newline))
    assert text.endswith(after.replace("\n", newline))
    assert (text.count("## Memory"), text.count("## Working habits"), "withheld one" in text) == (1, 1, False)
    assert memory.init(guidance=True).guidance == []


def test_edited_guidance_is_left_alone(project):
    edited = OLD.replace("- **Hand off**", "- Ask first.\n- **Hand off**")
    project.write("AGENTS.md", edited)
    assert "has been edited" in Memory(project.root).init(guidance=True).warnings[0]
    assert project.read("AGENTS.md") == edited


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"pyproject.toml": '[project]\nname = "a"\ndependencies = ["pytest"]\n'}, "-m pytest {guards}"),
        ({"setup.py": "", "tests/test_a.py": "class A(TestCase): pass\n"}, "-m unittest {guards}"),
        ({"package.json": '{"devDependencies": {"vitest": "3"}}'}, "npx --no vitest run {guards}"),
        ({"package.json": '{"devDependencies": {"jest": "29"}}'}, "npx --no jest {guards}"),
        ({"go.mod": "module a\n", "a_test.go": "package a\n"}, "go test {guards}"),
        ({"Cargo.toml": '[package]\nname = "a"\n'}, "cargo test {guards}"),
    ],
)
def test_a_check_is_proposed_from_the_stack_and_trusted_only_on_request(project, files, words):
    for path, text in files.items():
        project.write(path, text)
    memory = Memory(project.root)
    assert " ".join(memory.init().check).endswith(words)
    assert memory.checks.list() == []
    memory.init(add_check=True)
    assert [(check.name, check.trusted) for check in memory.checks.list()] == [("test", True)]
    assert memory.init().check is None
