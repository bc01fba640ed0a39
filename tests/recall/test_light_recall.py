"""With nothing changed, a recall and the hooks load no library that they can do without."""

import subprocess
import sys
import time

import pytest

from recall import Memory
from tests.support import PASS

HEAVY = {"charset_normalizer", "yaml", "pydantic", "jinja2", "dulwich", "typer", "tomli", "hashlib", "dataclasses"}
HEAVY |= {"indexer.vectors"}  # It sets up the models, reranking ones too.
PROBE = "import sys, recall.cli; recall.cli.main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"


def run(project, words, session):
    payload = f'{{"prompt": "webhook retries", "session_id": "{session}"}}'
    command = [sys.executable, "-c", PROBE, *words.split()]
    done = subprocess.run(command, cwd=project.root, input=payload, capture_output=True, text=True, check=True)
    return done.stdout, HEAVY.intersection(done.stderr.split())


@pytest.mark.parametrize(
    "words", ["recall webhook", "recall webhook --ranking evidence", "hook prompt", "hook session-start"]
)
def test_nothing_heavy_is_loaded_when_nothing_changed(project, home, words):
    project.write("app.py", "RETRIES = 3\n")
    project.commit()
    project.run("init")
    project.write(".agents/memory/config.toml", 'version = 1\r\nsources = ["docs"]\r\n'.encode("utf-16"))
    project.write(".agents/memory/context.md", "A billing service.\n")
    project.write("_bmad/core/config.yaml", "output_folder: '{project-root}/out'\n")
    project.write("_bmad/custom/bmad-party-mode.toml", "[workflow]\nparty_memory = true\n")
    project.write(".agents/memory/sessions/2026-01-05-billing.md", "## Next steps\n- Ship it.\n")
    project.write("docs/hooks.md", '---\ntitle: "Webhook retries back off"\nstatus: accepted\n---\nUse jitter.\n')
    project.run("remember", "lesson", "Webhook retries are signed", "--global")
    entry = Memory(project.root).remember("lesson", "Webhook retries need a limit")
    project.run("prove", entry, "--scope", "app.py", "--", *PASS)
    time.sleep(0.05)  # A file is cached only once its clock has ticked.
    assert "Webhook retries back off" in project.run("recall", "jitter").stdout
    run(project, words, "first")

    output, loaded = run(project, words, "second")
    assert "Webhook retries need a limit" in output
    assert loaded == set()
