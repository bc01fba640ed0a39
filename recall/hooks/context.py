"""What an agent is given as a session starts, and with a prompt."""

import re
from typing import TYPE_CHECKING

from indexer.base.text import clip, well_formed
from recall.entries.lines import without_labels
from recall.evidence.verdicts import Reason
from recall.hooks.conversation import Conversation, Depth
from recall.hooks.lines import FRAME, depth_of, entry_lines, framed, harmless, unframed
from recall.hooks.prompts import typed_by_the_person
from recall.memory.hurried import HurriedMemory, StillIndexingError

if TYPE_CHECKING:
    from recall.hooks.answer import Hook

_SESSION_CHARACTERS = 4000
_PROMPT_CHARACTERS = 1500
_LONGEST_NOTICE = 1000
_BRIEFED, _BRIEF_IS_OWED = "brief", "brief is owed"


def at_session_start(hook: "Hook") -> str:
    """Also for `reset`."""
    conversation, source = hook.conversation, hook.payload.text("source")
    if source != "resume":
        conversation.forget()
    if hook.event == "reset" or not hook.is_on("session-start") or conversation.has(_BRIEFED):
        return ""
    is_gemini = hook.client == "gemini" or bool(hook.payload.text("timestamp"))
    if source == "clear" and is_gemini and hook.is_on("prompt") and conversation.claim(_BRIEF_IS_OWED):
        return ""  # Gemini would drop it, so it comes with the next prompt.
    return _brief(hook.watch.memory, conversation)


def at_prompt(hook: "Hook") -> str:
    if not hook.is_on("prompt"):
        return ""
    memory, conversation = hook.watch.memory, hook.conversation
    is_owed = conversation.has(_BRIEF_IS_OWED) and not conversation.has(_BRIEFED)
    brief = _brief(memory, conversation) if is_owed else ""
    prompt = typed_by_the_person(well_formed(hook.payload.text("prompt")))
    relevant = _relevant(memory, prompt, conversation) if prompt.strip() else ""
    return "\n".join(filter(None, [brief, relevant]))


def _brief(memory: HurriedMemory, conversation: Conversation) -> str:
    # Before the frame, so that no stored text can pass for one.
    notices = [clip(harmless(f"mem: {notice}"), _LONGEST_NOTICE) for notice in memory.notices]
    try:
        text = memory.brief_text(_SESSION_CHARACTERS - FRAME - _room_for(notices))
    except StillIndexingError as error:
        return "\n".join([*notices, f"{error} `mem brief` gives its summary."])
    conversation.claim(_BRIEFED)
    text = without_labels(unframed(text), after=r"(?<!^- )(?<!\w)")  # Our own labels start the bullets.
    for label, entry_id, rest in re.findall(r"(?m)^- \[([^\]\n]+)\] ([0-9a-f]{12}) (.*)$", text):
        conversation.tell(entry_id, _depth_in_brief(label, rest))
    return "\n".join([*notices, framed(text)] if text else notices)


def _depth_in_brief(label: str, text: str) -> Depth:
    if text.endswith("…"):
        return Depth.TITLE
    if label == Reason.REFUTED or "; failing" in label:
        return Depth.FAILING
    return Depth.CHANGED if label in list(Reason) else Depth.TEXT


def _relevant(memory: HurriedMemory, prompt: str, conversation: Conversation) -> str:
    try:
        entries = [advice for advice in memory.relevant_to(prompt) if conversation.tell(advice.id, depth_of(advice))]
    except StillIndexingError:
        return ""
    notices = [notice for notice in memory.pause_notices if conversation.claim(notice) or entries]
    lines = entry_lines(entries, _PROMPT_CHARACTERS - FRAME - _room_for(notices), with_guards=False)
    return framed("\n".join([*lines, *notices])) if lines or notices else ""


def _room_for(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)
