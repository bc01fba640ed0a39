"""The input of `mem observe`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from indexer.base.data import Json, parse_object
from indexer.base.errors import MemError
from indexer.base.storage import MIB, read_text
from indexer.base.text import well_formed
from indexer.secrets import refuse_secrets
from recall.code.targets import is_inside
from recall.project.shapes import fits
from recall.stores.bmad.javascript import utf16_length

MAX_INTERPRETATION = 2000
VERIFICATION = {"status": "passed", "acceptance": "accepted", "lessonCausality": "unmeasured"}
_FIELDS: dict[str, tuple[Any, str]] = {
    "runId": (str, 'the name of a run, such as "local"'),
    "taskId": (str, "the name of a task"),
    "memory": ({"file": str, "heading": str}, 'an object with "file" and "heading"'),
    "scope": ([str], "a list of paths"),
    "interpretation": (str, "a sentence on what the outcome shows"),
    "supersedes": (([str], None), "a list of receipt ids"),
    "contradicts": (([str], None), "a list of receipt ids"),
}


class Observation(NamedTuple):
    run_id: str
    task_id: str
    file: str
    heading: str
    scope: list[str]
    interpretation: str
    supersedes: list[str]
    contradicts: list[str]


def read_observation(path: Path) -> Observation:
    if not path.exists():
        raise MemError(f"There is no input file {path}.", "Give its path from the project's root.")
    return observation_from(parse_object(read_text(path, 2 * MIB), path.name), path.name)


def observation_from(data: Json, name: str) -> Observation:
    for key, (shape, meaning) in _FIELDS.items():
        value = data.get(key)
        if not fits(value, shape) or (not isinstance(shape, tuple) and not value):
            raise MemError(f'"{key}" in {name} is missing or wrong.', f"It must be {meaning}.")
    return Observation(
        data["runId"],
        data["taskId"],
        data["memory"]["file"],
        well_formed(data["memory"]["heading"]),
        data["scope"],
        checked_interpretation(data["interpretation"]),
        data.get("supersedes") or [],
        data.get("contradicts") or [],
    )


def checked_interpretation(text: str) -> str:
    if not text.strip() or utf16_length(text) > MAX_INTERPRETATION:
        raise MemError(f"An interpretation needs 1 to {MAX_INTERPRETATION:,} characters.")
    refuse_secrets(text)
    return text


def refuse_wider_scope(scope: Sequence[str], task_scope: Sequence[str]) -> None:
    for target in scope:
        if not any(is_inside(target, allowed) for allowed in task_scope):
            raise MemError(f"The scope {target} is wider than the task's.", f"Keep within: {', '.join(task_scope)}")
