"""The tools that make and list receipts."""

from typing import Annotated

from indexer.base.text import clip
from indexer.base.words import join_words
from recall.mcp.arguments import Text, Texts
from recall.mcp.proofs import OUTPUT_SHOWN, Commit, Guards, ProofScope, Since, explaining_failure, proof_lines
from recall.mcp.replies import MAX_BODY, Answer, explained, fitting, line, listed, quoted
from recall.mcp.tool import ContextScope, EntryId, Offset, tool
from recall.memory.served import ServedMemory
from recall.memory.values import Outcome
from recall.project.wording import counted, list_some
from recall.proving.recheck_plan import Rechecked, Result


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
    scope: ProofScope = (),
    guards: Guards = (),
    supersedes: Annotated[Texts, "Ids of receipts that the new one replaces."] = (),
    contradicts: Annotated[Texts, "Ids of receipts that disagree. Both entries are then withheld."] = (),
    since: Since = "",
    commit: Commit = "",
) -> Answer:
    with explaining_failure():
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
    return Answer(proof_lines(receipt), receipt.warnings)


@tool(
    "Recheck receipts",
    "Run the trusted checks of entries whose code has changed, to renew or refute them. Use it after you changed "
    "guarded code. It cannot reaffirm an edited entry or test: that is for a person.",
    writes=True,
    runs_checks=True,
)
def recheck(
    memory: ServedMemory,
    ids: Annotated[Texts, "Ids of entries or receipts. Default: all whose code has changed."] = (),
    dry_run: Annotated[bool, "Only say what would run."] = False,
) -> Answer:
    rows = memory.recheck(ids, dry_run=dry_run)
    lines = [_rechecked_line(row) for row in sorted(rows, key=lambda row: row.holds)]
    shown = fitting(lines, MAX_BODY - OUTPUT_SHOWN)
    if len(shown) < len(lines):
        shown.append(f"Left out: {len(lines) - len(shown):,} more. See `outcomes`.")
    if output := next((row.output for row in rows if row.output), None):
        shown += ["The end of the first failed check's output:", quoted(output[-OUTPUT_SHOWN:])]
    return Answer(shown or ["No receipt needs a recheck."], rows.warnings)


def _rechecked_line(row: Rechecked) -> str:
    parts = [f"[{row.result}] receipt {row.id[:8]} {clip(row.ref, 160)}", row.detail]
    if row.command:
        parts.append(f"would run: {join_words(row.command)}")
    if row.remedy:
        is_for_user = row.result in (Result.UNTRUSTED, Result.NEEDS_REVIEW)
        parts.append(f"{'for the user' if is_for_user else 'next'}: {row.remedy}")
    return line(" | ".join(filter(None, parts)))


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
