"""Whether an entry still says what a step of its proof vouched for, though its layout may have changed."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from indexer.base.storage import load_cached, save_cached
from indexer.base.text import decode
from indexer.entries import Entry, content_hash
from recall.project.root import Project

if TYPE_CHECKING:
    from recall.evidence.history import Step

_CACHE_VERSION = 1
_LONGEST_GUESSED = 20_000


class Wordings:
    """Nothing is parsed while the hashes agree, and each pair that differs is compared once."""

    def __init__(self, project: Project, *, hurried: bool) -> None:
        self._project, self._hurried = project, hurried
        self._known: dict[tuple[str, str], bool] = {}
        self._past: dict[bytes, dict[str, str]] = {}

    def agree(self, step: "Step", entry: Entry) -> bool:
        if step.text_hash in ("", entry.text_hash):
            return bool(step.text_hash)
        pair = (step.text_hash, entry.text_hash)
        if pair not in self._known:
            self._known[pair] = self._look_up(step, entry)
        return self._known[pair]

    def _look_up(self, step: "Step", entry: Entry) -> bool:
        path = self._project.cache / "wordings" / content_hash(step.text_hash + entry.text_hash)[:32]
        if (cached := load_cached(path, _CACHE_VERSION)) is not None:
            return bool(cached)
        from indexer.markdown.layout import differ_only_in_layout

        if content_hash(entry.text) != entry.text_hash:
            return False  # A credential in it is masked, and a change to that would not show.
        proved = next((text for text in self._candidates(step, entry) if content_hash(text) == step.text_hash), None)
        agrees = proved is not None and differ_only_in_layout(proved, entry.text)
        if proved is not None or not self._hurried:
            save_cached(path, _CACHE_VERSION, agrees)
        return agrees

    def _candidates(self, step: "Step", entry: Entry) -> Iterator[str]:
        """Texts that the step may have hashed, cheapest first. Release 1.0 recorded only the hash."""
        from indexer.markdown.layout import earlier_layouts

        with suppress(MemError, AttributeError, TypeError):  # `sources` may hold anything.
            yield "\n".join((step.sources or {}).get("entry", ()))
        if len(entry.text) <= _LONGEST_GUESSED:
            yield from earlier_layouts(entry.text)
        if not self._hurried:
            yield from self._in_history(step, entry.file)

    def _in_history(self, step: "Step", file: str) -> Iterator[str]:
        from recall.code.versions import versions_of
        from recall.entries.catalog import in_any_cut
        from recall.project.times import seconds_of

        for data in versions_of(self._project, file, seconds_of(step.ts)):
            if data not in self._past:
                self._past[data] = {}
                with suppress(MemError):
                    entries = in_any_cut(file, decode(data).text)
                    self._past[data] = {entry.text_hash: entry.text for entry in entries}
            yield self._past[data].get(step.text_hash, "")
