"""The tool that sets a change against the memory."""

from typing import Annotated

from recall.mcp.arguments import Text
from recall.mcp.replies import Answer, excerpt, line, listed
from recall.mcp.tool import Offset, tool
from recall.memory.served import ServedMemory
from recall.review.results import ReviewedFix, ReviewedHit
from recall.review.wording import PAST_FIX, facts, fix_facts, short_commit, summary


@tool(
    "Review a change",
    "List the entries that the change in the project's files touches, and whether each still holds. Call it "
    "before you finish. [failing], [guard-changed] and [unchecked] need attention. It records nothing.",
    may_run_checks=True,
)
def review(
    memory: ServedMemory,
    ref: Annotated[
        Text, "Review all since the branch left this commit. Default: what is uncommitted. Not over HTTP."
    ] = "",
    run: Annotated[bool, "Also run the guards at stake, if the user has trusted their check. Not over HTTP."] = False,
    offset: Offset = 0,
) -> Answer:
    reviewed = memory.review(ref or None, run=run)
    lines = [_hit_line(memory, hit) for hit in reviewed.results] + [_fix_line(fix) for fix in reviewed.fixes]
    return Answer([line(summary(reviewed)), *listed(lines, offset)], reviewed.warnings)


def _hit_line(memory: ServedMemory, hit: ReviewedHit) -> str:
    """The stored text comes last, so that none of it can pass for ours."""
    parts = [f"[{hit.state}] {hit.id}", hit.grade, hit.detail, *map(": ".join, facts(hit))]
    ours = line(memory.redact(" | ".join(filter(None, parts))))
    return f"{ours} | {line(excerpt(hit.ref, hit.text, ''))}"


def _fix_line(fix: ReviewedFix) -> str:
    ours = line(" | ".join([f"[{PAST_FIX}] {short_commit(fix)}", *map(": ".join, fix_facts(fix))]))
    return f"{ours} | {line(fix.subject)}"
