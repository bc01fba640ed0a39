"""`mem hook tool`: note what the agent did, and find out cheaply whether there can be anything to say."""

import os

from recall.hooks.calls import ToolCall
from recall.hooks.conversation import Conversation, Deed
from recall.hooks.patches import FileEdit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.hooks.answer import Hook
    from recall.hooks.watch import Watch

_MOST_FILES = 100
_MOST_BYTES = 2 * 1024 * 1024  # No symbol is named in a file of half this size.


def after_tool(hook: "Hook") -> str:
    call = ToolCall(hook.payload)
    if not (call.reads or call.edits or call.failure or call.test_runs or call.remembers):
        return ""
    speaks = hook.is_on("tool")
    if not speaks and not hook.is_on("stop"):
        return ""
    watch, conversation = hook.watch, hook.conversation
    edited = {path: edit for edit in call.edits if (path := watch.inside(edit.path))}
    tests, errors = _failure_in(call)
    _note(conversation, call, list(edited), tests)
    if not watch.prepare():
        return ""
    edits = {path: edit for path, edit in edited.items() if _may_be_news(watch, conversation, path, edit)}
    read = [path for path in map(watch.inside, call.reads[:_MOST_FILES]) if path and watch.may_cover(path)]
    reads = [path for path in read if speaks and conversation.claim(f"{watch.edition} {path}")]
    if not (speaks and errors and conversation.claim(f"{watch.edition} {tests} {errors}")):
        tests, errors = [], []
    undoing = speaks and any(_may_undo_a_fix(watch, conversation, path, edit) for path, edit in edited.items())
    if undoing:
        edits |= edited  # The lines may only have moved to another of the files.
    if not (edits or reads or errors):
        return ""
    from recall.hooks.at_code import news_of

    edits = dict(list(edits.items())[:_MOST_FILES])
    return news_of(watch, conversation, edits, reads, tests, errors, speaks=speaks, with_fixes=undoing)


def _failure_in(call: ToolCall) -> tuple[list[str], list[str]]:
    """The tests that failed, and the lines that tell of an error. Both are empty if no entry could be about it."""
    if not call.failure:
        return [], []
    from recall.hooks.failures import error_lines, failed_tests, plain_lines
    from recall.search.errors import tells_enough

    lines = plain_lines(call.failure)
    tests, errors = failed_tests(lines), error_lines(lines)
    return (tests, errors) if tests or any(map(tells_enough, errors)) else ([], [])


def _note(conversation: Conversation, call: ToolCall, edited: list[str], failed_tests: list[str]) -> None:
    if edited:
        conversation.note(Deed.EDITED, *edited)
    for folder, arguments in call.test_runs:
        if failed_tests or not call.failure:  # Otherwise no test may have run at all.
            conversation.note(Deed.TESTED, folder, *arguments)
            conversation.note(Deed.FAILED if failed_tests else Deed.PASSED, *failed_tests)
    if call.remembers:
        conversation.note(Deed.REMEMBERED)


def _may_be_news(watch: "Watch", conversation: Conversation, path: str, edit: FileEdit) -> bool:
    """Not if the code of every entry that could still be news stands in the file, letter for letter, as it did."""
    if (content := _content(watch, path)) is None:
        return watch.may_cover(path)
    added = "\n".join(step.new for step in edit.steps).encode(errors="replace") if edit.steps else content
    if not watch.may_cover(path, added):
        return False
    if isinstance(own_fence := conversation.kept(f"{watch.edition} {path}"), dict):
        return not _stands(own_fence, content)
    if (fence := watch.fence(path, content)) is None:
        return True
    from recall.hooks.undoing import text_before

    # Another conversation put this fence up, and the file may have been anything since then.
    before = text_before(edit, content)
    return before is None or not (_stands(fence, before.replace(b"\r\n", b"\n")) and _stands(fence, content))


def _stands(fence: dict[str, int], content: bytes) -> bool:
    text = b"\0" + content + b"\0"
    return all(text.count(piece.encode("latin-1")) == count for piece, count in fence.items())


def _may_undo_a_fix(watch: "Watch", conversation: Conversation, path: str, edit: FileEdit) -> bool:
    if not (watched := watch.fixed_lines(path)):
        return False
    from recall.hooks.fix_watch import may_undo_a_fix

    return may_undo_a_fix(watched, edit, _content(watch, path) or b"", conversation)


def _content(watch: "Watch", path: str) -> bytes | None:
    try:
        with open(f"{watch.root}/{path}", "rb", opener=_open_without_waiting) as file:
            return (file.read(_MOST_BYTES) or b"").replace(b"\r\n", b"\n")
    except OSError:
        return None


def _open_without_waiting(path: str, flags: int) -> int:
    """As it would for a named pipe."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))
