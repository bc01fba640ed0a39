"""The markers that git leaves in a file when a merge fails."""

import re

from .blocks import CODE, scan

MARKER_LINE = re.compile(r"(<{7}|\|{7}|>{7})(?: |$)|={7}\s*$")


def without_conflicts(text: str) -> tuple[str, list[range]]:
    """The text with both sides kept and the markers' lines emptied, and the line numbers of each conflict."""
    lines = text.split("\n")
    signs = {index: line[0] for index, line in enumerate(lines) if MARKER_LINE.match(line)}
    kinds = scan(lines)
    fenced = {index for index in signs if kinds[index] == CODE}
    conflicts = []
    start = 0
    order = list(signs)
    while start < len(order):
        if signs[order[start]] not in "<>" or order[start] in fenced:
            start += 1
            continue
        own, start = _markers_from(start, order, signs, fenced)
        if "\\=======" in lines[own[0] : own[-1]]:
            continue  # Release 1.0 escaped only this line of an example that it was given.
        conflicts.append(range(own[0] + 1, own[-1] + 2))
        for index, following in zip(own, [*own[1:], own[-1] + 1], strict=True):
            stop = following if signs[index] == "|" else index + 1  # What both sides started from is neither's text.
            lines[index:stop] = [""] * (stop - index)
    return "\n".join(lines), conflicts


def _markers_from(start: int, order: list[int], signs: dict[int, str], fenced: set[int]) -> tuple[list[int], int]:
    """The lines of the markers of one conflict, and the position in `order` at which to go on."""
    own = [order[start]]
    if signs[own[0]] == ">":
        return own, start + 1
    in_example = False  # A side may hold a lesson about merges. It may also end inside a fence.
    for position in range(start + 1, len(order)):
        index, sign = order[position], signs[order[position]]
        if sign == "<" and index not in fenced:
            return own[:1], position
        if sign == "<" or in_example:
            in_example = sign != ">"
            continue
        own.append(index)
        if sign == ">":
            return own, position + 1
    return own[:1], len(order)
