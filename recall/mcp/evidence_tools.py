"""The tools that make and list receipts."""

from typing import Annotated

from indexer.base.text import clip
from recall.mcp.arguments import Text, Texts
from recall.mcp.replies import Answer, explained, line, listed
from recall.mcp.tool import ContextScope, EntryId, Offset, tool
from recall.memory.served import ServedMemory
from recall.memory.values import Outcome
from recall.project.wording import counted, list_some
from recall.proving.attempts import AttemptFailedError
from recall.proving.trust import UntrustedError

_OUTPUT_SHOWN = 3000


@tool(
    "Prove an entry",
    "Run a check that the project names and the user has trusted. If it passes, the entry has a grade for as "
    "long as the code in scope stays unchanged. No other command can be run.",
    writes=True,
    runs_checks=True,
)
def prove(
    memory: ServedMemory,
    id: EntryId,
    check: Annotated[Text, "A name under [checks] in .agents/memory/config.toml."],
    scope: Annotated[
        Texts, "The code that the entry is about: files, folders or FILE::Symbol. Default: changed code."
    ] = (),
    guards: Annotated[Texts, "The tests that prove it: files or FILE::test_name."] = (),
    supersedes: Annotated[Texts, "Ids of receipts that the new one replaces."] = (),
    contradicts: Annotated[Texts, "Ids of receipts that disagree. Both entries are then withheld."] = (),
    since: Annotated[Text, "The change is all since the branch left this commit. Default: what is uncommitted."] = "",
    commit: Annotated[Text, "The past commit that made the fix, in place of `since`."] = "",
) -> Answer:
    try:
        receipt = memory.add_receipt(
            id,
            check=check,
            scope=scope,
            guards=guards,
            supersedes=supersedes,
            contradicts=contradicts,
            since=since or None,
            commit=commit or None,
        )
    except UntrustedError as error:
        raise UntrustedError(error.cause, "Ask the user to read it, and to approve it with: mem trust") from error
    except AttemptFailedError as error:
        error.details["output"] = error.attempt["output"][-_OUTPUT_SHOWN:]
        raise
    lines = [
        f"[{receipt.grade}] {receipt.record['memory']['entryId']} has the receipt {receipt.id[:8]}.",
        line(f"scope: {list_some(receipt.scope, 20)}"),
    ]
    if receipt.guards:
        lines.append(line(f"guards: {list_some(receipt.guards, 20)}"))
    return Answer([*lines, line(str(receipt.grade_reason))], receipt.warnings)


@tool(
    "List receipts",
    "List the receipts that back entries: whether each still counts and, if not, what changed and what mends "
    "it. Those that do not count come first.",
)
def outcomes(memory: ServedMemory, context_scope: ContextScope = (), offset: Offset = 0) -> Answer:
    rows = memory.outcomes(context_scope=context_scope)
    heading = f"{sum(row.eligible for row in rows):,} of {counted(len(rows), 'receipt')} eligible."
    # A long list is cut, so it starts with what needs attention.
    newest_first = rows[::-1]
    lines = [_outcome_line(memory, row) for row in sorted(newest_first, key=lambda row: row.eligible)]
    return Answer([heading if rows else "No receipts yet.", *listed(lines, offset)], rows.warnings)


def _outcome_line(memory: ServedMemory, row: Outcome) -> str:
    about = f"receipt {row.id[:8]} for {row.entry_id or ''} {clip(row.ref, 160)} | scope: {list_some(row.scope)}"
    if row.reason is None:
        return line(f"[{row.grade}] {about}")
    why = memory.redact(explained(row))
    return line(f"[{row.status}] {about}{why}")
