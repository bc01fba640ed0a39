"""A receipt's task for today's code, with its scope, its guards and its command pointed at where things have moved."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator

from recall.code.checkout import Checkout
from recall.code.excerpts import Source
from recall.code.targets import clean_target, is_inside, join_target, overlap, split_target
from recall.evidence.history import Step
from recall.project.root import Project
from recall.proving.attempts import LOCAL_RUN, Task
from recall.proving.checks import Check, named_checks
from recall.proving.sources import Recorded
from recall.proving.trust import current_check, trusted_command


def todays_task(checkout: Checkout, receipt_id: str, basis: Step, timeout: float | None) -> Task:
    """Raises `MemError` if the command is not trusted, or cannot be run here."""
    project = checkout.project
    followed = _followed(basis.attempt["scope"], basis)
    scope = sorted(
        {
            place
            for target in followed
            for place in _renamed_symbol(checkout, target, basis) or _surviving(checkout, target)
        }
    )
    guards = _followed(basis.attempt["guards"], basis)
    check = Check.from_stored(basis.attempt["check"])
    check = current_check(check, named_checks(project) if check.name else {})
    check = check._replace(timeout=timeout or check.timeout)
    project.path(check.cwd)  # Refuses a folder outside the project.
    renames = basis.attempt["renames"]
    for old, new in basis.drift.moved.items():
        renames = {typed: new if now == old else now for typed, now in renames.items()} | {old: new}
    for target in (*renames.values(), *guards):  # They come with a clone, and go into a trusted command.
        project.path(split_target(clean_target(target, "moved file"))[0])
    words = trusted_command(project, check)
    command = [new for word in words for new in _renamed(project, word, check.cwd, renames, guards)]
    return Task(LOCAL_RUN, f"recheck-{receipt_id[:12]}", scope, guards, check, command, renames)


def _renamed(project: Project, word: str, cwd: str, renames: dict[str, str], guards: list[str]) -> list[str]:
    """An argument that names a file or test that has moved, pointed at every place that it went to."""
    path, separator, rest = word.partition("::")
    typed = posixpath.normpath(posixpath.join(cwd, path)).removeprefix(f"{project.root.as_posix()}/")
    named = join_target(typed, rest.partition("[")[0].replace("::", "."))
    is_there = os.path.exists(project.root / typed)  # Unlike `Path.exists`, it takes a word of any length.
    places = [
        split_target(new)[0]
        for old, new in renames.items()
        if split_target(old)[0] == typed and overlap([old], [named]) and (new in guards or not is_there)
    ]
    if not places:
        return [word]
    still_guards = is_there and any(is_inside(guard, named) for guard in guards)
    moved = [f"./{posixpath.relpath(place, cwd)}{separator}{rest}" for place in sorted(set(places) - {typed})]
    return [word, *moved] if still_guards or not moved else moved


def _followed(targets: Iterable[str], basis: Step) -> list[str]:
    """The targets where they are now. What has left a folder is named by itself."""
    moved = basis.drift.moved
    stayed = [target for target in targets if target not in moved]
    arrived = [new for old, new in moved.items() if any(is_inside(old, target) for target in targets)]
    return stayed + [new for new in arrived if not any(is_inside(new, target) for target in stayed)]


def _renamed_symbol(checkout: Checkout, target: str, basis: Step) -> list[str]:
    """The one symbol beside it that has its very text under another name, if it is gone."""
    path, symbol = split_target(target)
    recorded_hash, data = basis.attempt["scopeHashes"].get(target), checkout.read(path)
    if not symbol or not recorded_hash or data is None or checkout.hashes([target]):
        return []
    before, source = Recorded(checkout, basis).text(target, recorded_hash), Source(path, data)
    owner, _, old_name = symbol.rpartition(".")

    def is_it(other: str) -> bool:
        other_owner, _, name = other.rpartition(".")
        if not name or other_owner != owner:
            return False
        return re.sub(rf"\b{re.escape(name)}\b", lambda _: old_name, source.text_of(other)) == before

    found = [join_target(path, other) for other in checkout.outlines.of(path) if is_it(other)]
    return found if len(found) == 1 else []


def _surviving(checkout: Checkout, target: str) -> Iterator[str]:
    """What is gone could never change again, so its namesakes and what was around it are watched instead."""
    if not checkout.hashes([target]):
        yield from checkout.namesakes(target)
    while target != "." and not checkout.hashes([target]):
        path, symbol = split_target(target)
        target = join_target(path, symbol.rpartition(".")[0]) if symbol else posixpath.dirname(path) or "."
    yield target
