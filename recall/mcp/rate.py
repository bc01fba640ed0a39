"""The one limit on agents' writes. It is counted on disk, so servers share it and a restart does not reset it."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from indexer.base.data import parse_object
from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.storage import read_text, write_atomic
from recall.project.folders import state_folder
from recall.project.settings import read_toml
from recall.project.shapes import check_version, fits
from recall.project.wording import counted
from recall.proving.attempts import AttemptFailedError

VERSION = 1
DEFAULT_WRITES = 60
_SETTING = "writes_per_minute"
_MINUTE = 60


def writes_per_minute() -> int:
    """From the user's own settings. A flag or a variable could come with a clone, in a client's settings."""
    path = state_folder() / "config.toml"
    settings = read_toml(path)
    check_version(settings.get("version", VERSION), VERSION, str(path))
    limit = settings.get(_SETTING, DEFAULT_WRITES)
    if type(limit) is not int or limit < 0:
        raise MemError(f"`{_SETTING}` in {path} is not a whole number of 0 or more.", f"Write: {_SETTING} = 60")
    return limit


class WriteRate:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "writes.json"

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Take a turn before the write, so that parallel ones cannot overshoot. A refused write gives it back."""
        limit = writes_per_minute()
        with self._recent() as times:
            now = time.time()
            if len(times) >= limit:
                wait = math.ceil(sorted(times)[-limit] + _MINUTE - now) if limit else 0
                raise MemError(
                    f"The rate limit of {counted(limit, 'write')} a minute is reached, so nothing was stored.",
                    f"Try again in {counted(max(wait, 1), 'second')}." if limit else "The memory can only be read.",
                )
            times.append(now)
        try:
            yield
        except AttemptFailedError:  # The attempt was stored.
            raise
        except MemError:
            with suppress(MemError, ValueError), self._recent() as times:
                times.remove(now)
            raise

    @contextmanager
    def _recent(self) -> Iterator[list[float]]:
        with locked(self._file.parent, private=True):
            stored, now = self._stored(), time.time()
            # After the clock is put back, old writes lie in the future, and must not count for hours.
            times = [at for at in stored if abs(now - at) < _MINUTE]
            yield times
            record = {"version": VERSION, "times": times}
            write_atomic(self._file, json.dumps(record).encode(), durable=False, private=True)

    def _stored(self) -> list[float]:
        try:
            record = parse_object(read_text(self._file), self._file.name)
        except MemError:  # Missing or damaged. At worst one minute's count is lost.
            return []
        is_sound = record.get("version") == VERSION and fits(record, {"times": [(int, float)]})
        return record["times"] if is_sound else []
