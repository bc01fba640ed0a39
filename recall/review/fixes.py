"""The past fixes that a change may undo, where no entry of the review tells of them."""

from indexer.secrets import mask
from recall.code.history import FixHistory
from recall.code.undone import FixedLines, Undone
from recall.project.git import git
from recall.project.root import Project
from recall.review.change import ChangeUnderReview
from recall.review.results import ReviewedFix, ReviewedHit


def fixes_at_stake(
    project: Project, change: ChangeUnderReview, history: FixHistory, shown: list[ReviewedHit], *, locate: bool
) -> list[ReviewedFix]:
    fixed = FixedLines(project, history)
    if not fixed.may_lie_in(change.code_paths):
        return []
    own = (git(project.root, "rev-list", f"{change.base}..HEAD", "--") or "").split() if change.is_of_branch else []
    found = []
    for undone in fixed.undone_by(change.texts, without=own):
        if not any(undone.is_told_by(hit.text, hit.guards) for hit in shown):
            found.append(_to_result(undone))
            if locate:
                found[-1].places = [change.place_of(path, lines[0]) for path, lines in undone.lines.items()]
    return found


def _to_result(undone: Undone) -> ReviewedFix:
    fix = undone.fix
    return ReviewedFix(
        commit=fix.commit,
        date=fix.date,
        subject=fix.subject,
        files=[mask(path) for path in undone.lines],
        guards=[mask(guard) for guard in undone.guards],
    )
