"""What several commands do or show alike."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from recall.cli.parser import Arguments
from recall.cli.progress import ProgressBar
from recall.cli.reply import Line, Reply
from recall.entries.view import View, open_view
from recall.project.wording import list_some

if TYPE_CHECKING:
    from recall.project.budget import Briefing

_STATUS_STYLES = {"accepted-current": ("verified", "green"), "unverified": ("unverified", "dim")}


def view_of(arguments: Arguments, *, no_index: bool = False, rebuild: bool = False) -> View:
    with ProgressBar("Indexing") as progress:
        return open_view(arguments.project, no_index=no_index, rebuild=rebuild, progress=progress)


def absent_types(view: View, types: Sequence[str]) -> list[str]:
    """A line on types that were asked for and that no entry has, which is often a slip of the hand."""
    absent = [name for name in types if not view.entries([name])]
    if not absent or not view.corpus.size:
        return []
    present = sorted({entry.type for entry in view.entries()})
    return [f"No entry has the type {list_some(absent)}. The types here: {list_some(present, 12)}."]


def briefing_reply(briefing: "Briefing", warnings: Sequence[str]) -> Reply:
    data = {"text": briefing.text, "sections": briefing.shown, "leftOut": briefing.left_out, "warnings": warnings}
    return Reply(data, [briefing.text or "Nothing has been recorded yet."], warnings)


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
