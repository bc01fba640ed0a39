"""What the person typed, out of all that a client sends as the prompt."""

import re

# Only these names are dropped, so that HTML or XML in a question stays.
_WRAPPERS = frozenset(
    """
    ide_selection ide_opened_file ide_opened_file_message ide_diagnostics system-reminder system_reminder
    task-notification teammate-message agent-message cross-session-message scheduled-task github-webhook-activity
    command-name command-message local-command-caveat local-command-stdout local-command-stderr
    bash-input bash-stdout bash-stderr user-prompt-submit-hook session-start-hook
    environment_context user_instructions user_shell_command turn_aborted subagent_notification hook_prompt
    codex_delegation in-app-browser-context hook_context session_context
    additional_data attached_files environment_details project-memory
    """.split()  # noqa: SIM905
)
_ARGUMENTS = ("<command-args>", "</command-args>")  # Around what was typed after a slash command.
_OPENING_TAG = r"(?<!`)<([a-z_-]++)(?:\s[^<>]*+)?>"
# Codex's editor extension describes the open files first, and Gemini adds the files that an @ names.
_EDITOR_CONTEXT, _REQUEST = "# Context from my IDE setup:", "## My request for Codex:"
_REFERENCED_FILES = "--- Content from referenced files ---"


def typed_by_the_person(prompt: str) -> str:
    typed = _without_wrappers(prompt).strip() if "<" in prompt else prompt.strip()
    if typed.startswith(_EDITOR_CONTEXT):
        typed = typed.rpartition(_REQUEST)[2]
    return typed.partition(_REFERENCED_FILES)[0].strip()


def _without_wrappers(prompt: str) -> str:
    """A wrapper's tag that is in backticks, or is never closed, is one that the person is talking about."""
    kept = []
    position = 0
    unclosed = set()  # Each is searched for only once, however often it opens.
    for tag in re.finditer(_OPENING_TAG, prompt):
        name = tag[1]
        if tag.start() < position or name not in _WRAPPERS or name in unclosed:
            continue
        closing = f"</{name}>"
        end = prompt.find(closing, tag.end())
        if end < 0:
            unclosed.add(name)
        else:
            kept.append(prompt[position : tag.start()])
            position = end + len(closing)
    typed = " ".join([*kept, prompt[position:]])
    for mark in _ARGUMENTS:
        typed = typed.replace(mark, " ")
    return typed
