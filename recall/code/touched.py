"""The symbols that an edit touches."""

from collections.abc import Iterable

from recall.code.hashes import normalised
from recall.code.symbols.cache import MAX_NAMED_BYTES, WITHOUT_METHODS, Outline, Outlines
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN, is_inside, join_target, split_target


def touched_symbols(path: str, before: bytes | None, after: bytes | None, outlines: Outlines) -> list[str]:
    """The innermost targets that an edit changed, removed or added. Comments and layout count for nothing.

    The file alone stands for what is in no symbol: imports, loose code, or a file that cannot be parsed.
    `Class.@own` stands for a class's heading and attributes.
    """
    if before is not None and after is not None and normalised(before) == normalised(after):
        return []
    if language_of(path) is None or max(len(before or b""), len(after or b"")) > MAX_NAMED_BYTES:
        return [path]
    old, new = ({} if data is None else outlines.of_content(path, data) for data in (before, after))
    return [join_target(path, symbol) for symbol in _differing(old, new)]


def touching(touched: Iterable[str], target: str) -> list[str]:
    """Those of `touched` that bear on `target`. Unlike `overlap`, a file's loose code bears on none of its symbols."""
    return [one for one in touched if is_inside(one, target) or (split_target(one)[1] and is_inside(target, one))]


def _differing(old: Outline, new: Outline) -> list[str]:
    differing = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
    owners = {owner for name in old.keys() | new.keys() for owner in _owners(name)}
    around_a_change = {owner for name in differing for owner in _owners(name)}
    found = []
    for name in sorted(differing):
        if name not in owners or name not in old or name not in new:
            found.append(name)
        elif old[name][WITHOUT_METHODS] != new[name][WITHOUT_METHODS] or name not in around_a_change:
            found.append(name + OWN if name else "")
    return found


def _owners(symbol: str) -> list[str]:
    """The symbols around it, from the file inward."""
    parts = symbol.split(".") if symbol else []
    return [".".join(parts[:length]) for length in range(len(parts))]
