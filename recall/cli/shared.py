"""What several commands show alike."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from recall.cli.reply import Line, Reply
from recall.entries.lines import failing_guards
from recall.evidence.advice import UNDONE
from recall.evidence.verdicts import Reason, Status
from recall.project.wording import list_some

if TYPE_CHECKING:
    from recall.entries.remember import Remembered
    from recall.memory.values import Brief, Outcome
    from recall.search.results import Failing, Withheld

_STATUS_STYLES = {Status.ACCEPTED_CURRENT: "green", Status.UNVERIFIED: "dim", Status.ELSEWHERE: "dim"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_OUTPUT_LINES = 12


def brief_reply(brief: "Brief") -> Reply:
    return Reply(brief, [brief.text or "Nothing has been recorded yet."], brief.warnings)


def remembered_reply(result: "Remembered") -> Reply:
    entry = result.written
    verb = "Already remembered as" if result.duplicate else "Remembered"
    lines: list[Line] = [[f"{verb} ", (entry.id, "cyan"), f" in {entry.source_file}:{entry.line}"]]
    if result.similar:
        lines.append(f"Similar entries (if one is now wrong or says the same: mem retire ID --for {entry.id}):")
        lines += [["  ", (other.id, "cyan"), f"  {other.ref}"] for other in result.similar]
    return Reply(result, lines, result.warnings)


def status_label(status: Status | Reason, grade: str | None = None) -> tuple[str, str]:
    """The grade stands in for the status of what is eligible."""
    text = grade if status is Status.ACCEPTED_CURRENT else status
    return f"[{text}]", "red" if isinstance(status, Reason) else _STATUS_STYLES[status]


def explain_failing(failing: "Sequence[Failing] | None") -> Iterator[Line]:
    for refuted in failing or ():
        yield [(f"    failing: {failing_guards(refuted.guards)}", "red")]


def explain_verdict(verdict: "Withheld | Outcome") -> Iterator[Line]:
    if verdict.status is Reason.REFUTED:
        yield [(f"    Its guard fails: {UNDONE}.", "red")]
    if verdict.detail:
        yield f"    {verdict.detail}"
    elif verdict.changed:
        yield f"    changed: {list_some(verdict.changed)}"
    if verdict.remedy:
        yield ["    next: ", (verdict.remedy, "cyan")]


def diff_lines(diff: str) -> list[Line]:
    return [[(line, _DIFF_STYLES.get(line[:1], ""))] for line in diff.removesuffix("\n").split("\n")]


def end_of_output(output: str | None) -> list[Line]:
    """The last lines that a check printed."""
    return [[(f"    | {line}", "dim")] for line in (output or "").splitlines()[-_OUTPUT_LINES:]]
