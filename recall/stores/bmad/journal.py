"""The journal: events that are recalled beside entries, and fade."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.text import well_formed
from indexer.entries import Entry, digest, short_id
from indexer.secrets import find_secret, mask, refuse_secrets
from recall.project.root import JOURNAL, Project
from recall.project.times import seconds_of, timestamp
from recall.stores.bmad.files import append_line, records_in
from recall.stores.bmad.javascript import stringify

if TYPE_CHECKING:
    from recall.stores.bmad.signals import Signal

OUTCOME_NAMES = ("success", "failure", "partial", "abandoned")
_MAX_EVENT = 100_000


def write_event(
    project: Project,
    agent: str,
    *,
    cli: str | None,
    model: str | None,
    task: str,
    outcome: str | None,
    signals: Mapping[str, "Signal"],
) -> tuple[Json, list[str]]:
    """The event, and warnings."""
    from recall.stores.bmad.locks import memory_lock

    texts = [agent, cli or "", model or "", task]
    if not agent.strip():
        raise MemError("An event needs an agent.", "Give --agent NAME.")
    if sum(map(len, texts)) > _MAX_EVENT:
        raise MemError(f"The event is longer than the limit of {_MAX_EVENT:,} characters.", "Shorten --task.")
    refuse_secrets(*texts)
    with memory_lock(project):
        ts = timestamp()
        event = {"ts": ts, "agent": agent, "cli": cli or None, "model": model or None, "task": task}
        rest: Json = {"outcome": outcome, "signals": signals, "artifactHashes": [], "id": short_id(ts, agent, task)}
        return event | rest, append_line(project.path(JOURNAL), JOURNAL, stringify(event | rest))


def read_journal(label: str, text: str, warnings: list[str]) -> list[Entry]:
    has_secret = find_secret(text)
    entries, torn = [], []
    for number, _, event in records_in(text):
        if event is None:
            torn.append(number)
        else:
            entries.append(_entry(label, number, _masked(event) if has_secret else event))
    if torn:
        warnings.append(f"{label}:{torn[0]} is not a whole event. Lines skipped: {len(torn):,}. Mend or delete them.")
    return entries


def _entry(label: str, number: int, event: Json) -> Entry:
    words = [str(event[key]) for key in ("agent", "cli", "model", "task", "outcome") if event.get(key)]
    text = well_formed(" ".join([*words, stringify(event.get("signals") or {})]))
    reference = well_formed(str(event.get("id") or event.get("ts") or number))
    event_id = reference if event.get("id") else short_id(label, reference, text)
    time = seconds_of(event.get("ts"))
    date = timestamp(time)[:10] if time else ""
    details = json.dumps(json.loads(stringify(event)))
    return Entry(
        event_id, label, number, number, reference, text, "event", digest(text), date=date, time=time, details=details
    )


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    return mask(value) if isinstance(value, str) else value
