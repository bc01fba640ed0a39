"""Answering a client's hook. The user is waiting, and an exit status of 2 would reject their prompt."""

import os
from collections.abc import Callable

from recall.hooks.conversation import Conversation
from recall.hooks.payload import Payload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.hooks.watch import Watch

EVENTS = {
    "session-start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "tool": "PostToolUse",
    "stop": "Stop",
    "reset": "",
}
OFF_VARIABLE = "MEM_HOOKS_OFF"


class Hook:
    """One call of a hook. It opens no more of the project than its answer needs."""

    def __init__(self, event: str, payload: Payload, directory: str | None = None, client: str = "") -> None:
        self.event, self.payload, self.client = event, payload, client
        self._directory = directory
        self._watch: Watch | None = None

    @property
    def watch(self) -> "Watch":
        from recall.hooks.watch import Watch

        self._watch = self._watch or Watch(self.payload.folder, self._directory)
        return self._watch

    @property
    def conversation(self) -> Conversation:
        session_id = self.payload.text("session_id", "conversation_id", "sessionId")
        return Conversation(self.watch.conversations, session_id, self.payload.text("agent_id"))

    def is_on(self, event: str) -> bool:
        off = os.environ.get(OFF_VARIABLE, "").lower().replace(",", " ").split()
        return event not in off and "all" not in off and self.watch.is_on(event)

    def answer(self) -> dict[str, object] | None:
        """What to print, if anything."""
        text = self._speaker()(self)
        if not text:
            return None
        if self.event == "stop":
            return {"decision": "block", "reason": text}
        if self.client == "cursor":
            return {"additional_context": text}
        name = self.payload.text("hook_event_name") or EVENTS[self.event]
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}

    def give_up(self) -> None:
        """Or the next hook would find the same caches cold."""
        if self._watch:
            self._watch.index_in_background()

    def _speaker(self) -> "Callable[[Hook], str]":
        if self.event == "tool":
            from recall.hooks.tool import after_tool

            return after_tool
        if self.event == "stop":
            from recall.hooks.stop import at_stop

            return at_stop
        from recall.hooks.context import at_prompt, at_session_start

        return at_prompt if self.event == "prompt" else at_session_start
