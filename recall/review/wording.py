"""The sentences that every form of a review shares."""

from collections import Counter

from recall.project.wording import counted, list_some
from recall.review.results import Reviewed, ReviewedFix, ReviewedHit

PAST_FIX = "past fix"


def summary(reviewed: Reviewed) -> str:
    if not reviewed.files:
        return "Nothing has changed. To review a branch's commits, name the branch that it left: mem review main"
    states = ", ".join(f"{count:,} {state}" for state, count in Counter(h.state for h in reviewed.results).items())
    entries = f"{counted(reviewed.count, 'entry', 'entries')}: {states}" if states else "no entry"
    sentence = f"The change to {counted(reviewed.files, 'file')} touches {entries}."
    if reviewed.fixes:
        sentence += f" It removes or rewrites lines of {counted(len(reviewed.fixes), 'past fix', 'past fixes')}."
    if left_out := [f"{row.id} ({row.status})" for row in reviewed.withheld]:
        return f"{sentence} Left out: {list_some(left_out)}."
    return sentence


def facts(hit: ReviewedHit) -> list[tuple[str, str]]:
    """What the change touches, the guards and the command to run, each under its label."""
    step = ("next", hit.remedy) if hit.remedy else ("check", hit.command or "")
    labelled = [("touches", list_some(hit.targets)), ("guards", list_some(hit.guards)), step]
    return [(label, text) for label, text in labelled if text]


def fix_facts(fix: ReviewedFix) -> list[tuple[str, str]]:
    labelled = [
        ("loses lines in", list_some(fix.files)),
        ("tests", list_some(fix.guards)),
        ("see", f"git show {short_commit(fix)}"),
    ]
    return [(label, text) for label, text in labelled if text]


def short_commit(fix: ReviewedFix) -> str:
    return fix.commit[:10]
