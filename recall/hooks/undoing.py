"""A hook runs after the edit. This works out how the file was before it."""

from recall.hooks.patches import FileEdit, Replacement

_MOST_STEPS = 200  # Each costs a pass over the file.


def text_before(edit: FileEdit, after: bytes | None) -> bytes | None:
    """None if the client has told too little to be sure."""
    if edit.original is not None:
        return edit.original.encode(errors="replace")
    if after is None or not 0 < len(edit.steps) <= _MOST_STEPS:
        return None
    text = after.decode(errors="surrogateescape").replace("\r\n", "\n").removeprefix("\ufeff")
    text += "" if text.endswith("\n") else "\n"
    for step in reversed(edit.steps):
        earlier = _undone(step, text)
        if earlier is None:
            return None
        text = earlier
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeError:
        return None


def _undone(step: Replacement, text: str) -> str | None:
    old, new = (part.replace("\r\n", "\n") for part in (step.old, step.new))
    if step.line and new:
        start = sum(len(line) + 1 for line in text.split("\n")[: step.line - 1])
        if text.startswith(new, start):
            return text[:start] + old + text[start + len(new) :]
    start = max(text.find(step.below), 0)
    count = text.count(new, start) if new else 0
    if count == 1 or (count and step.below):
        return text[:start] + text[start:].replace(new, old, 1)
    return None
