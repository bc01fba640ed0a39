"""Which fixes could not be proved, and with what command. It is a cache: without it they are only tried again."""

from indexer.base.storage import load_cached, save_cached
from recall.project.root import Project
from recall.proving.checks import Check

_VERSION = 1


class Failures:
    def __init__(self, project: Project) -> None:
        self._file = project.cache / "unproved-fixes"
        self._reasons = self._load()

    def with_check(self, commit: str, check: Check) -> str | None:
        return self._reasons.get(commit, {}).get(check.identity)

    def latest(self, commit: str) -> str | None:
        return next(reversed(self._reasons.get(commit, {}).values()), None)

    def add(self, commit: str, check: Check, reason: str) -> None:
        self._reasons = self._load()  # Another run may have added some.
        self._reasons.setdefault(commit, {})[check.identity] = reason
        save_cached(self._file, _VERSION, self._reasons)

    def _load(self) -> dict[str, dict[str, str]]:
        return load_cached(self._file, _VERSION) or {}
