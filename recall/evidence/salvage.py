"""What can still be made out of a damaged record. Damage must set no entry free."""

import re
from typing import NamedTuple

from recall.evidence.kinds import Kind

_ID = "[0-9a-f]{64}"


class Salvaged(NamedTuple):
    task: str = ""  # That it was an attempt at.
    refutes: tuple[str, ...] = ()
    entry_id: str = ""  # That it was a receipt for.
    supersedes: tuple[str, ...] = ()
    contradicts: tuple[str, ...] = ()


def salvage(text: str) -> Salvaged:
    if '"refutes"' in text or '"steps"' in text:
        # A recheck names what it refutes twice, so that damage to one place loses nothing.
        in_steps = re.findall(rf'"kind":\s*"{Kind.REFUTATION}",\s*"receiptId":\s*"({_ID})"', text)
        return Salvaged(refutes=(*salvage_ids(text, "refutes"), *in_steps))
    if about := re.search(rf'"receiptId":\s*"({_ID})"', text):
        return Salvaged(refutes=(about[1],) if f'"{Kind.REFUTATION}"' in text else ())
    if entry := re.search(r'"entryId":\s*"([0-9a-f]{12})"', text):
        return Salvaged("", (), entry[1], salvage_ids(text, "supersedes"), salvage_ids(text, "contradicts"))
    task = re.search(r'"runId":\s*"([^"\n]*+)",\s*"taskId":\s*"([^"\n]*+)"', text)
    return Salvaged(f"{task[1]}/{task[2]}" if task and f'"{Kind.ATTEMPT}"' in text else "")


def salvage_ids(text: str, key: str) -> tuple[str, ...]:
    """The receipt ids listed under `key` in JSON that may not parse."""
    listed = re.search(rf'"{key}":\s*\[([^\]]*)', text)
    return tuple(re.findall(_ID, listed[1])) if listed else ()
