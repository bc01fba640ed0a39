"""All that waits for a person, worst first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from indexer.base.errors import MemError
from recall.journal.promotions import PromotionStatus, list_promotions
from recall.proving.checks import named_checks
from recall.proving.trust import is_trusted
from recall.rooms.deciding import list_facts
from recall.stores.rooms.facts import DISPUTE, PROPOSED, Fact
from recall.upkeep.consolidate import Proposal
from recall.upkeep.learn.candidates import Candidate
from recall.upkeep.learn.failures import Failures
from recall.upkeep.overview.paging import Paged, paged
from recall.upkeep.overview.proofs import Need
from recall.upkeep.overview.rivals import Rivals, disputes
from recall.upkeep.overview.survey import MAX_FIXES, Survey

PREVIEW, PAGE = 3, 10  # Rows of a part, beside the other parts and on its own.


class Part(StrEnum):
    FAILING = "failing"
    REVIEW = "review"
    STALE = "stale"
    CONTRADICTIONS = "contradictions"
    DISPUTES = "disputes"
    DUPLICATES = "duplicates"
    FACTS = "facts"
    PROMOTIONS = "promotions"
    FIXES = "fixes"


@dataclass(frozen=True)
class Inbox:
    parts: dict[Part, Paged[Any]]  # Those that hold something, worst first.
    versions: dict[str, str]  # By the id of each entry that is shown.
    entries: int
    receipts: int
    set_aside: int
    has_more_fixes: bool
    has_unread_commits: bool
    checks: dict[str, bool]  # Whether each named check is trusted. A fix is learnt with one that is.
    warnings: list[str]

    @property
    def trusted_checks(self) -> list[str]:
        return [name for name, trusted in self.checks.items() if trusted]

    def versions_of(self, entries: Sequence[str]) -> list[str]:
        return [self.versions[entry] for entry in entries]


def inbox(survey: Survey, duplicates: Mapping[str, Proposal], only: Part | None, page: int) -> Inbox:
    """With `only`, the other parts are counted, and have no rows."""
    ledger = survey.ledger
    warnings = [warning for warning in survey.view.warnings if not warning.startswith(DISPUTE)]  # They have a part.
    facts = _facts(survey, warnings)
    parts: dict[Part, Paged[Any]] = {}

    def add(part: Part, items: Sequence[Any], describe: Callable[[Any], Any] = lambda item: item) -> None:
        if items and only in (None, part):
            parts[part] = (paged(items, page, PAGE) if only else paged(items, 1, PREVIEW)).map(describe)
        elif items:
            parts[part] = Paged([], len(items), 1, 1)

    for need in Need:
        add(Part(need), [troubled for troubled in survey.troubled if troubled.need is need], survey.described)
    add(Part.CONTRADICTIONS, survey.contradictions)
    add(Part.DISPUTES, in_dispute := disputes(facts))
    shown_already = survey.set_aside | {rivals.id for rivals in survey.contradictions}
    alike = [proposal for key, proposal in duplicates.items() if key not in shown_already]
    add(Part.DUPLICATES, alike, lambda proposal: Rivals.of(ledger, proposal.entries, is_exact=proposal.is_exact))
    disputed = {fact.id for pair in in_dispute for fact in pair}
    add(Part.FACTS, [fact for fact in facts if fact.status == PROPOSED and fact.id not in disputed])
    add(Part.PROMOTIONS, _promotions(survey, warnings))
    add(Part.FIXES, _fixes(survey))
    groups = [row for part in parts.values() for row in part.rows if isinstance(row, Rivals)]
    survey.note_versions(entry for group in groups for entry, _ in group.sides)
    return Inbox(
        parts=parts,
        versions=dict(survey.versions),
        entries=survey.view.corpus.size,
        receipts=len(ledger.receipts),
        set_aside=len(survey.set_aside),
        has_more_fixes=len(survey.fixes) == MAX_FIXES,
        has_unread_commits=survey.has_unread_commits,
        checks=_checks(survey, warnings),
        warnings=list(dict.fromkeys(warnings + ledger.warnings)),
    )


def _fixes(survey: Survey) -> list[Candidate]:
    """Those that were tried in vain come last. A failed try changes no file, so the survey may be older than it."""
    failures = Failures(survey.view.project)
    fixes = [replace(fix, failure=failures.latest(fix.commit)) for fix in survey.fixes]
    return sorted(fixes, key=lambda fix: fix.failure is not None)


def _facts(survey: Survey, warnings: list[str]) -> list[Fact]:
    try:
        return list_facts(survey.view.project, None, warnings)
    except MemError as error:
        warnings.append(f"Rooms were skipped: {error}")
        return []


def _promotions(survey: Survey, warnings: list[str]) -> list[dict[str, Any]]:
    """One for each pattern, since a decision settles its repeats too."""
    try:
        rows, problems = list_promotions(survey.view.project)
    except MemError as error:
        rows, problems = [], [str(error)]
    warnings += problems
    return list({row["patternId"]: row for row in rows if row["status"] == PromotionStatus.PROPOSED}.values())


def _checks(survey: Survey, warnings: list[str]) -> dict[str, bool]:
    project = survey.view.project
    try:
        return {name: is_trusted(project, check) for name, check in named_checks(project).items()}
    except MemError as error:
        warnings.append(str(error))
        return {}
