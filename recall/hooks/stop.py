"""`mem hook stop`: ask the agent to go on, at most once, where its deeds leave one of two things undone."""

from recall.hooks.conversation import Deed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.hooks.answer import Hook

ASKED = "asked to go on"


def at_stop(hook: "Hook") -> str:
    if hook.payload.get("stop_hook_active") is True or not hook.is_on("stop"):
        return ""
    if not hook.watch.prepare():
        return ""
    conversation = hook.conversation
    deeds = conversation.deeds()
    kinds = {deed for deed, _, _ in deeds}
    may_have_fixed = {Deed.FAILED, Deed.EDITED, Deed.PASSED} <= kinds
    if not (may_have_fixed or Deed.TOUCHED in kinds) or conversation.has_for_good(ASKED):
        return ""
    from recall.hooks.stopping import what_is_left

    request = what_is_left(hook.watch.memory, deeds)
    return request if request and conversation.claim_for_good(ASKED) else ""
