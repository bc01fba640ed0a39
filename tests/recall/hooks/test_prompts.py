import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall.hooks.prompts import typed_by_the_person


@pytest.mark.parametrize(
    "prompt",
    [
        "<ide_selection>webhook retries\njitter</ide_selection> fix this typo",
        "<ide_opened_file>a.py</ide_opened_file>\r\n<ide_selection>a < b <div></ide_selection>\r\nfix this typo",
        "fix this typo\n<system-reminder>Webhook retries</system-reminder>",
        "<hook_context>&lt;project-memory&gt;jitter</hook_context>\n\nfix this typo",
        '<teammate-message teammate_id="a"><system-reminder>x</system-reminder>y</teammate-message>fix this typo',
        "<command-name>/do</command-name>\n<command-args>fix this typo</command-args>",
        "# Context from my IDE setup:\n\n## Active file: webhook.py\n\n## My request for Codex:\nfix this typo\n",
        "fix this typo\n--- Content from referenced files ---\nContent from @webhook.py:\nretries",
    ],
)
def test_what_a_client_adds_is_dropped(prompt):
    assert typed_by_the_person(prompt) == "fix this typo"


@pytest.mark.parametrize(
    "prompt",
    [
        "why is <summary>webhook retries</summary> not shown?",
        "<retry-policy>jitter</retry-policy> is ignored",
        "strip the <ide_selection> tag from our logs",
        "parse `<system-reminder>x</system-reminder>` as text",
    ],
)
def test_markup_that_the_person_typed_stays(prompt):
    assert typed_by_the_person(prompt) == prompt


@settings(derandomize=True, max_examples=50)
@given(st.text(alphabet="ab<>/ \n`"), st.text(alphabet="ab<>/ \n`"))
def test_nothing_in_a_selection_changes_the_result(selected, typed):
    assert typed_by_the_person(f"<ide_selection>{selected}</ide_selection>{typed}") == typed.strip()


def test_only_what_was_typed_drives_the_hook(project):
    def answer(prompt):
        return project.run("hook", "prompt", stdin=json.dumps({"prompt": prompt})).stdout

    project.write_lessons("### Webhook retries need jitter\n")
    lines = "\n".join(f"colour{n} = palette.shade({n})" for n in range(20))
    assert answer("<task-notification><summary>webhook retries jitter job finished</summary></task-notification>") == ""
    assert "jitter" in answer(f"<ide_selection>{lines}</ide_selection> add retries to the webhook sender")
