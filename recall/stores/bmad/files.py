"""Where BMAD+ keeps things, and how much it can read."""

from collections.abc import Iterator
from pathlib import Path

from indexer.base.data import Json, parse_object
from indexer.base.errors import MemError, describe
from indexer.base.storage import MIB, read_bytes, read_text, remove_drafts, write_atomic
from recall.project.root import BMAD_MEMORY, MEMORY, OUTCOMES, Project

PROMOTIONS = f"{BMAD_MEMORY}/promotions.ndjson"
SCORES = f"{BMAD_MEMORY}/pattern-scores.json"
NEXUS = ".bmad-plus/nexus"
NOTES = tuple(
    f"{folder}/{name}.md" for folder in (BMAD_MEMORY, MEMORY) for name in ("decisions", "lessons", "patterns")
)

MAX_BYTES = 2 * MIB
MAX_RECEIPTS = 1000


def limit_warnings(label: str, amount: int, limit: int = MAX_BYTES, unit: str = "bytes") -> list[str]:
    """Said from nine tenths of a limit on, while there is still time to act."""
    if amount < limit * 0.9:
        return []
    state = "past" if amount > limit else "near"
    return [
        f"{label} now holds {amount:,} {unit}, {state} BMAD+'s limit of {limit:,}. mem reads on beyond it; "
        "to keep using BMAD+, move the oldest part to another file."
    ]


def records_in(text: str) -> Iterator[tuple[int, str, Json | None]]:
    """Each line of an `.ndjson` file that is not blank: its number, its text, and its object if it parses."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, line, parse_object(line, "line")
            except MemError:
                yield number, line, None


def is_named_by_a_receipt(project: Project, file: str, heading: str) -> bool:
    named = (record.get("memory") for _, _, record in records_in(read_text(project.path(OUTCOMES))) if record)
    return any(
        isinstance(memory, dict) and (memory.get("file"), memory.get("heading")) == (file, heading) for memory in named
    )


def append_line(path: Path, label: str, line: str) -> list[str]:
    """Returns warnings. A torn last line is ended and kept. The caller holds BMAD+'s lock."""
    try:
        data = read_bytes(path) if path.exists() else b""
    except (OSError, MemError) as error:
        raise MemError(f"Cannot append to {label}: {describe(error)}") from error
    if b"\0" in data[:64]:
        raise MemError(f"{label} is not UTF-8, so BMAD+ cannot read it.", "Save it as UTF-8 and try again.")
    if data and not data.endswith(b"\n"):
        data += b"\n"
    data += line.encode() + b"\n"
    remove_drafts(path.parent)
    write_atomic(path, data)
    return limit_warnings(label, len(data))
