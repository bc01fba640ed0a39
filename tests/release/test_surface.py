import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from recall.cli.dispatch import all_parsers
from tests.release.surface import REFERENCE, SNAPSHOT, reference, surface
from tests.support import MEM, REPOSITORY, Sandbox

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def test_the_public_surface_is_as_promised(tmp_path):
    promised, present = set(SNAPSHOT.read_text().splitlines()), set(surface(tmp_path / "shop"))

    assert sorted(promised - present) == [], "These were released, so they must stay."
    assert sorted(present - promised) == [], "If these are to be public for good, run: make surface"


def test_the_tour_takes_in_every_command():
    toured = {line[5:].partition(":")[0] for line in SNAPSHOT.read_text().splitlines() if line.startswith("json ")}

    assert {name for name, parser in all_parsers().items() if not parser.actions} - toured == {"hook", "mcp", "serve"}


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == reference(), "Run: make surface"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readmes_examples_run_and_print_what_it_shows(tmp_path, monkeypatch):
    def without_ids(text):
        return re.sub(r"\b(?:[0-9a-f]{12}|[0-9a-f]{8}|\d{4}-\d\d-\d\d)\b", "…", text).strip()

    readme = PAGES[0].read_text(encoding="utf-8")
    shop = Sandbox(shutil.copytree(REPOSITORY / "fixtures/shop", tmp_path / "shop"))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    examples = [step for block in re.findall(r"(?s)```console\n(.*?)```", readme) for step in block.split("$ ")[1:]]
    assert len(examples) >= 4
    for example in examples:
        line, _, shown = example.partition("\n")
        done = subprocess.run(shlex.split(line), cwd=shop.root, capture_output=True, encoding="utf-8")
        assert without_ids(done.stdout) == without_ids(shown), done.stderr

    (code,) = re.findall(r"(?s)```python\n(.*?)```", readme)
    assert ".agents/memory/" in subprocess.check_output([sys.executable, "-c", code], cwd=shop.root, text=True)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("mem rec", "recall recheck"),
        ("mem recall x --ranking e", "evidence"),
        ("mem room w", "wrap-up wipe"),
        ("mem room log crew --su", "--supersedes"),
        ("mem connect c", "claude-code cursor codex"),
    ],
)
def test_bash_completes(typed, offered):
    script = subprocess.check_output([MEM, "completion", "bash"], text=True)
    ask = f'COMP_WORDS=({typed}); COMP_CWORD={typed.count(" ")}; _mem; echo "${{COMPREPLY[*]}}"'

    assert subprocess.check_output(["bash", "-c", f"{script}\n{ask}"], text=True).strip() == offered
