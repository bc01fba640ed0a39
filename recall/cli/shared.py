"""What several commands show alike."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from recall.cli.reply import Line, Reply
from recall.project.wording import list_some

if TYPE_CHECKING:
    from recall.entries.remember import Remembered
    from recall.memory.values import Brief

_STATUS_STYLES = {"accepted-current": ("verified", "green"), "unverified": ("unverified", "dim")}


def brief_reply(brief: "Brief") -> Reply:
    return Reply(brief, [brief.text or "Nothing has been recorded yet."], brief.warnings)


def remembered_reply(result: "Remembered") -> Reply:
    entry = result.written
    verb = "Already remembered as" if result.duplicate else "Remembered"
    lines: list[Line] = [[f"{verb} ", (entry.id, "cyan"), f" in {entry.source_file}:{entry.line}"]]
    if result.similar:
        lines.append("Similar entries (if one is now wrong, replace it with --supersedes ID):")
        lines += [["  ", (other.id, "cyan"), f"  {other.ref}"] for other in result.similar]
    return Reply(result, lines, result.warnings)


def status_label(status: str) -> tuple[str, str]:
    text, style = _STATUS_STYLES.get(status, (status, "red"))
    return f"[{text}]", style


def explain_verdict(reason: str, changed: Sequence[str], remedy: str | None) -> Iterator[Line]:
    if detail := reason.partition(": ")[2]:
        yield f"    {detail}"
    elif changed:
        yield f"    changed: {list_some(changed)}"
    if remedy:
        yield ["    next: ", (remedy, "cyan")]
