"""Answering a client's hook. The user is waiting, and an exit status of 2 would reject their prompt."""

from indexer.base.data import Json
from indexer.base.text import well_formed
from recall.hooks.context import prompt_context, session_context
from recall.hooks.conversation import Conversation
from recall.hooks.prompts import typed_by_the_person
from recall.memory.hurried import HurriedMemory

EVENTS = {"session-start": "SessionStart", "prompt": "UserPromptSubmit", "reset": ""}


def memory_for(payload: Json, directory: str | None) -> HurriedMemory:
    return HurriedMemory(directory) if directory else HurriedMemory.around(_working_folder(payload))


def answer_hook(memory: HurriedMemory, event: str, payload: Json, client: str = "") -> Json | None:
    """What to print, if anything."""
    context = _context(memory, event, payload)
    if not context:
        return None
    if client == "cursor":
        return {"additional_context": context}
    name = _text(payload, "hook_event_name") or EVENTS[event]
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}


def _context(memory: HurriedMemory, event: str, payload: Json) -> str:
    conversation = Conversation(memory.cache_folder, _text(payload, "session_id", "conversation_id", "sessionId"))
    if event == "prompt":
        prompt = typed_by_the_person(_text(payload, "prompt"))
        return prompt_context(memory, prompt, conversation) if prompt.strip() else ""
    if _text(payload, "source") != "resume":
        conversation.forget()
    return session_context(memory) if event == "session-start" else ""


def _working_folder(payload: Json) -> str:
    roots = payload.get("workspace_roots")
    return _text(payload, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else ".")


def _text(payload: Json, *keys: str) -> str:
    return next((well_formed(payload[key]) for key in keys if isinstance(payload.get(key), str)), "")
