"""Answering a client's hook. The user is waiting, and an exit status of 2 would reject their prompt."""

import os
import sys
import time
from pathlib import Path

from indexer.base.data import Json
from indexer.base.errors import BusyError, MemError
from indexer.base.storage import write_atomic
from indexer.base.text import well_formed
from indexer.lexical.index import is_little_work
from recall.entries.catalog import memory_files
from recall.entries.view import View, open_view
from recall.hooks.context import Conversation, prompt_context, session_context
from recall.project.root import Project

EVENTS = {"session-start": "SessionStart", "prompt": "UserPromptSubmit", "reset": ""}
_SECONDS_BETWEEN_BUILDS = 30


def answer_hook(event: str, payload: Json, directory: str | None = None, client: str = "") -> Json | None:
    """What to print, if anything."""
    roots = payload.get("workspace_roots")
    folder = _text(payload, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else ".")
    project = Project(directory) if directory else Project.around(Path(folder))
    conversation = Conversation(project, _text(payload, "session_id", "conversation_id", "sessionId"))
    if event != "prompt" and _text(payload, "source") != "resume":
        conversation.forget()
    prompt = _text(payload, "prompt")
    if event == "reset" or (event == "prompt" and not prompt.strip()):
        return None
    view = _view_at_once(project)
    if view is None:
        context = "" if event == "prompt" else "The project's memory is being indexed. `mem brief` gives its summary."
    else:
        context = prompt_context(view, prompt, conversation) if event == "prompt" else session_context(view)
    if not context:
        return None
    if client == "cursor":
        return {"additional_context": context}
    name = _text(payload, "hook_event_name") or EVENTS[event]
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}


def _view_at_once(project: Project) -> View | None:
    try:
        return open_view(project, hurried=True)
    except BusyError:
        if is_little_work(memory_files(project, [])):
            return open_view(project, no_index=True, hurried=True)
    _index_in_background(project)
    return None


def _index_in_background(project: Project) -> None:
    import subprocess

    stamp = project.cache / "indexing"
    if stamp.exists() and time.time() - stamp.stat().st_mtime < _SECONDS_BETWEEN_BUILDS:
        return
    try:
        write_atomic(stamp, b"", durable=False, private=True)
    except MemError:
        return  # There is nowhere to keep an index.
    subprocess.Popen(
        # -P, or a folder called `recall` in the project would be run in our place.
        [sys.executable, "-P", "-m", "recall", "index", "-d", os.fspath(project.root)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _text(payload: Json, *keys: str) -> str:
    return next((well_formed(payload[key]) for key in keys if isinstance(payload.get(key), str)), "")
