"""A quick answer to "may this edit have taken away a line of a past fix?"."""

from recall.code.line_keys import keys_of
from recall.hooks.conversation import Conversation
from recall.hooks.patches import FileEdit
from recall.hooks.undoing import text_before

_STRIDE = 4096


def may_undo_a_fix(watched: list[bytes], edit: FileEdit, after: bytes, conversation: Conversation) -> bool:
    """`watched` has the keys of the lines that fixes added to the file, and `after` is its text now."""
    if (before := text_before(edit, after)) is None:  # Then each state of those lines is looked into once.
        return conversation.claim(f"fixes {edit.path} {list(_counts(watched, after).values())}")
    was, now = (_counts(watched, part) for part in _differing(before.replace(b"\r\n", b"\n"), after))
    return any(now[key] < count for key, count in was.items())


def _differing(before: bytes, after: bytes) -> list[bytes]:
    """Both texts, without most of the lines with which both start and end."""
    shortest, start, end = min(len(before), len(after)), 0, 0
    while start + _STRIDE < shortest and before[start : start + _STRIDE] == after[start : start + _STRIDE]:
        start += _STRIDE
    while start + end + _STRIDE < shortest and before[-end - _STRIDE :][:_STRIDE] == after[-end - _STRIDE :][:_STRIDE]:
        end += _STRIDE
    start = before.rfind(b"\n", 0, start) + 1
    end = len(before[len(before) - end :].partition(b"\n")[2])
    return [text[start : len(text) - end] for text in (before, after)]


def _counts(watched: list[bytes], text: bytes) -> dict[bytes, int]:
    counts = dict.fromkeys(watched, 0)
    for key in filter(counts.__contains__, keys_of(text)):
        counts[key] += 1
    return counts
