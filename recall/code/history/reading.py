"""Telling which changes are fixes, and what they touched. Each stage asks git more, about fewer of them."""

import re
from collections.abc import Iterator

from indexer.secrets import mask
from recall.code.changes import is_test_path
from recall.code.history.diffs import CHANGELOG, ChangedFile, Diffs, Hunk
from recall.code.history.fixes import PastFix, Reading
from recall.code.history.steps import Step
from recall.code.history.targets import Touched, touched_by
from recall.code.history.wording import Wording, wording_of
from recall.code.symbols.languages import language_of

MAX_FILES = 20
MAX_SOURCE_FILES = 5
MAX_SYMBOLS = 12
MAX_LINES = 300
_MAX_CHANGELOG = 30  # More new lines than this describe a release, and not one change.
_NOT_THE_PRODUCT = re.compile(r"(^|/)(node_modules|vendor|dist)/|^(docs?|examples?)/|\.min\.js$")

_Hunks = dict[tuple[str, str], list[Hunk]]


def read_steps(diffs: Diffs, steps: list[Step]) -> dict[str, Reading]:
    changed = diffs.files([step.commit for step in steps])
    readings, likely = {}, []
    parts: list[Step] = []
    for step in steps:
        files, wording = changed[step.commit.id], wording_of(step)
        is_wide = len(files) > MAX_FILES or len(_sources(files)) > MAX_SOURCE_FILES
        readings[step.commit.id] = Reading(
            moves=tuple((file.old_path, file.path) for file in files if file.old_path != file.path),
            reverts=tuple(map(mask, wording.reverted)),
            branch=tuple(one.id for one in step.branch),
            is_split=is_wide and len(step.branch) > 1,
        )
        if readings[step.commit.id].is_split:
            parts += map(Step, step.branch)
        elif not is_wide and _may_be_a_fix(wording, files):
            likely.append((step, wording, files))
    hunks = diffs.hunks([step.commit for step, _, _ in likely])
    likely = [
        (step, wording, files) for step, wording, files in likely if wording.tells_of_a_fix(_changelog(files, hunks))
    ]
    blobs = diffs.blobs(file.blob for _, _, files in likely for file in _code(files) if _hunks_of(file, hunks))
    for step, wording, files in likely:
        code = [touched_by(file.path, blobs.get(file.blob, b""), _hunks_of(file, hunks)) for file in _code(files)]
        if fix := _fix(step, wording, files, code, _changelog(files, hunks)):
            added = tuple((one.path, one.added) for one in code if one.added)
            readings[fix.commit] = readings[fix.commit]._replace(fix=tuple(fix), added=added)
    return readings | (read_steps(diffs, parts) if parts else {})


def _may_be_a_fix(wording: Wording, files: list[ChangedFile]) -> bool:
    if wording.rules_out_a_fix or not _sources(files):
        return False
    may_have_test = any(is_test_path(file.path) or file.path.endswith(".rs") for file in files)
    may_say_so = wording.tells_of_a_fix() or any(CHANGELOG.search(file.path) for file in files)
    return wording.is_revert or (may_have_test and may_say_so)


def _fix(
    step: Step, wording: Wording, files: list[ChangedFile], code: list[Touched], changelog: tuple[str, ...]
) -> PastFix | None:
    scope = [target for one in code for target in one.scope]
    guards = [target for one in code for target in one.guards] or list(_test_data(files))
    if wording.is_revert:
        scope = scope or [file.path for file in _sources(files) if not file.is_there]
    lines = sum(one.lines_changed for one in code)
    if not 0 < len(scope) <= MAX_SYMBOLS or lines > MAX_LINES or not (guards or wording.is_revert):
        return None
    return PastFix(
        commit=step.commit.id,
        parent=step.commit.parents[0],
        date=step.commit.date,
        subject=mask(wording.subject),
        message=mask(wording.message),
        pull_request=mask(wording.pull_request),
        changelog=changelog,
        scope=tuple(map(mask, scope)),
        guards=tuple(map(mask, guards)),
        is_revert=wording.is_revert,
        is_reverted=False,
        lines_changed=lines,
    )


def _is_code(path: str) -> bool:
    return language_of(path) is not None and not _NOT_THE_PRODUCT.search(path)


def _code(files: list[ChangedFile]) -> list[ChangedFile]:
    return [file for file in files if file.is_there and _is_code(file.path)]


def _sources(files: list[ChangedFile]) -> list[ChangedFile]:
    return [file for file in files if _is_code(file.path) and not is_test_path(file.path)]


def _test_data(files: list[ChangedFile]) -> Iterator[str]:
    """Where tests are driven by files, a new case is the test."""
    return (file.path for file in files if file.is_there and is_test_path(file.path) and not language_of(file.path))


def _hunks_of(file: ChangedFile, hunks: _Hunks) -> list[Hunk]:
    return hunks.get((file.old_blob, file.blob), [])


def _changelog(files: list[ChangedFile], hunks: _Hunks) -> tuple[str, ...]:
    logs = (file for file in files if CHANGELOG.search(file.path))
    added = [line.strip() for file in logs for hunk in _hunks_of(file, hunks) for line in hunk.added]
    lines = [line for line in mask(b"\n".join(added).decode(errors="replace")).split("\n") if re.search(r"\w", line)]
    return tuple(lines) if len(lines) <= _MAX_CHANGELOG else ()
