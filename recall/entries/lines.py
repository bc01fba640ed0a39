"""An entry on one line, for a briefing or an agent."""

import re
from collections.abc import Sequence

from indexer.base.text import clip, one_line
from recall.project.wording import list_some

_LONGEST_TEXT = 2000
_GOOD_LABEL = r"\[\s*(proved|tested|checked|verified|accepted-current)\s*(?:\]|(?=[;,:]))"


def label_text(word: str, failing: Sequence[Sequence[str]] = ()) -> str:
    """What stands between a label's brackets: a grade or a status, then the guards of each refuted receipt."""
    return f"{word}; failing: {', '.join(map(failing_guards, failing))}" if failing else word


def failing_guards(guards: Sequence[str]) -> str:
    return one_line(list_some(guards)) if guards else "a check with no guard"


def without_labels(text: str, *, after: str = r"(?<!\w)") -> str:
    """Stored text in which nothing that follows the pattern `after` can pass for a label of good standing."""
    return re.sub(after + _GOOD_LABEL, r"‹\1›", text, flags=re.IGNORECASE | re.MULTILINE)


def flattened(title: str, text: str) -> str:
    text = clip(text, _LONGEST_TEXT).replace("**", "")
    body = text.removeprefix(f"{title}\n")
    return one_line(text if body == text and title.rstrip("…")[:40] in text else f"{title}: {body}")
