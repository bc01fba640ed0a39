import shutil
import subprocess

import pytest

from tests.release.surface import REFERENCE, SNAPSHOT, actions_of, all_commands, reference, surface
from tests.support import MEM


def test_the_public_surface_is_as_promised(tmp_path):
    promised, present = set(SNAPSHOT.read_text().splitlines()), set(surface(tmp_path / "shop"))

    assert sorted(promised - present) == [], "These were released, so they must stay."
    assert sorted(present - promised) == [], "If these are to be public for good, run: make surface"


def test_the_tour_takes_in_every_command():
    toured = {line[5:].partition(":")[0] for line in SNAPSHOT.read_text().splitlines() if line.startswith("json ")}

    commands = {name for name, command in all_commands().items() if not actions_of(command)}

    assert commands - toured == {"hook", "mcp", "serve", "ui"}


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == reference(), "Run: make surface"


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
    ask = f'COMP_WORDS=({typed}); COMP_CWORD={typed.count(" ")}; _mem_completion {MEM}; echo "${{COMPREPLY[*]}}"'

    assert subprocess.check_output(["bash", "-c", f"{script}\n{ask}"], text=True).strip() == offered
