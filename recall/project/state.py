"""What a user has chosen, kept where no clone can reach it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from indexer.base.data import parse_object, pretty_json
from indexer.base.errors import MemError
from indexer.base.storage import read_text, write_atomic
from recall.project.shapes import check_version, fits

VERSION = 1
_SHAPES = {"sources": [str], "trusted": {str: str}, "commands": {str: [str]}, "setAside": [str]}


def read_state(path: Path) -> dict[str, Any]:
    text = read_text(path, is_json=True)
    try:
        state = parse_object(text, str(path)) if text else {"version": VERSION}
    except MemError as error:
        raise MemError(error.cause, "Correct it, or delete it to start afresh.") from error
    check_version(state.get("version"), VERSION, str(path))
    for key, shape in _SHAPES.items():
        if key in state and not fits(state[key], shape):
            raise MemError(f"`{key}` in {path} is of the wrong type.", "Correct it, or delete it to start afresh.")
    return state


@contextmanager
def editing_state(path: Path) -> Iterator[dict[str, Any]]:
    from indexer.base.lock import locked

    with locked(path.parent, private=True):
        state = read_state(path)
        before = pretty_json(state)
        yield state
        if (after := pretty_json(state)) != before:
            write_atomic(path, after.encode(), private=True)
