"""Fitting a briefing into a number of characters, and counting what did not fit."""

from collections.abc import Sequence
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.text import clip, one_line

DEFAULT_BUDGET = 4000
MIN_BUDGET = 100
_LONGEST_ITEM = 400


class Part(NamedTuple):
    name: str  # What the count of omissions calls its items.
    heading: str
    items: Sequence[str]  # The most wanted first.
    unlisted: int = 0  # How many more there are, beyond `items`.
    rank: int = 1  # Parts take turns at the budget, the lowest rank first.
    reverse: bool = False  # Show the chosen items last to first.


class Briefing(NamedTuple):
    text: str
    shown: dict[str, list[str]]
    left_out: dict[str, int]


def fit(parts: Sequence[Part], budget: int) -> Briefing:
    if budget < MIN_BUDGET:
        raise MemError(f"A budget of {budget} characters is below the limit of {MIN_BUDGET}.", "Give a larger one.")
    longest = min(_LONGEST_ITEM, max(budget // 3, 60))
    chosen: dict[str, list[str]] = {part.name: [] for part in parts}
    waiting = [part for part in sorted(parts, key=lambda part: part.rank) if part.items]
    # The closing count is reserved at its longest, and one character for the line's end.
    room = budget - len(_closing(_left_out(parts, chosen), budget)) - 1
    while waiting:
        part = waiting.pop(0)
        taken = chosen[part.name]
        room_here = room - 3 - (0 if taken else len(part.heading) + 3)
        is_first = not any(chosen.values())
        # On one line, so that no item can pass for a heading or for another item.
        item = clip(one_line(part.items[len(taken)]), min(longest, room_here) if is_first else longest)
        if 1 < len(item) <= room_here:
            taken.append(item)
            room = room_here - len(item)
            if len(taken) < len(part.items):
                waiting.append(part)
    shown = {part.name: chosen[part.name][:: -1 if part.reverse else 1] for part in parts}
    left_out = _left_out(parts, chosen)
    blocks = [
        f"{part.heading}:" + "".join(f"\n- {item}" for item in shown[part.name]) for part in parts if shown[part.name]
    ]
    return Briefing("\n\n".join(filter(None, [*blocks, _closing(left_out, budget)])), shown, left_out)


def _left_out(parts: Sequence[Part], chosen: dict[str, list[str]]) -> dict[str, int]:
    counts = {part.name: len(part.items) + part.unlisted - len(chosen[part.name]) for part in parts}
    return {name: count for name, count in counts.items() if count}


def _closing(left_out: dict[str, int], budget: int) -> str:
    if not left_out:
        return ""
    if budget < 1000:
        return f"Left out: {sum(left_out.values()):,} more."
    counts = ", ".join(f"{name} {count:,}" for name, count in left_out.items())
    return f"Left out: {counts}. For more, use recall or a larger budget."
