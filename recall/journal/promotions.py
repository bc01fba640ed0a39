"""Proposals to call a pattern validated, and what people decided about them.

Proposals are BMAD+'s records. Decisions are ours, so they are kept apart from its files.
"""

from collections.abc import Sequence
from enum import StrEnum

from indexer.base.data import Json, parse_object, pretty_json
from indexer.base.errors import MemError
from indexer.base.storage import MIB, read_text, write_atomic
from indexer.entries import digest, short_id
from recall.project.root import MEMORY, Project
from recall.project.shapes import check_version, fits
from recall.project.times import timestamp
from recall.stores.bmad.files import PROMOTIONS, append_line, records_in
from recall.stores.bmad.javascript import stringify

DECISIONS = f"{MEMORY}/promotions"
VERSION = 1
_MIN_MEAN = 0.7
_MIN_UPDATES = 3
_DECISION_SHAPE = {"proposalIds": [str], "status": str, "by": str, "ts": str}


class PromotionStatus(StrEnum):
    PROPOSED = "PROPOSED"
    APPROVED = "APPROVED"
    REJECTED = "REJECTED"


def list_promotions(project: Project) -> tuple[list[Json], list[str]]:
    """Each proposal with its present status, and warnings."""
    decisions, warnings = _read_decisions(project)
    rows = []
    for number, _, proposal in records_in(read_text(project.path(PROMOTIONS))):
        if proposal is None or not fits(proposal, {"id": str, "patternId": str, "status": str}):
            warnings.append(f"{PROMOTIONS}:{number} is not a whole proposal, and was skipped.")
        elif decision := decisions.get(proposal["id"]):
            verb = decision["status"].lower()
            decided = {f"{verb}By": decision["by"], f"{verb}At": decision["ts"], "note": decision.get("note")}
            rows.append({**proposal, "status": decision["status"], **decided})
        else:
            rows.append(proposal)
    return rows, warnings


def propose_if_due(
    project: Project, pattern: str, score: Json, evidence: Sequence[str]
) -> tuple[Json | None, list[str]]:
    """The new proposal, if any, and warnings. The caller holds BMAD+'s lock."""
    if score["mean"] < _MIN_MEAN or score["updates"] < _MIN_UPDATES:
        return None, []
    rows, warnings = list_promotions(project)
    if any(row["patternId"] == pattern and row["status"] != PromotionStatus.REJECTED for row in rows):
        return None, warnings
    proposal = {
        "id": short_id(pattern, score["lastTs"], "validated"),
        "patternId": pattern,
        "fromStatus": "candidate",
        "toStatus": "validated",
        "reason": f"mean {score['mean']:.3f} after {score['updates']} updates; {_MIN_MEAN} is enough",
        "evidence": list(evidence),
        "score": score,
        "ts": score["lastTs"],
        "status": PromotionStatus.PROPOSED,
        "governedBy": "shield",
        "approvedBy": None,
        "approvedAt": None,
    }
    return proposal, warnings + append_line(project.path(PROMOTIONS), PROMOTIONS, stringify(proposal))


def decide(project: Project, reference: str, status: str, by: str, note: str | None = None) -> Json:
    """Settle a proposal, and with it any repeats that BMAD+ made for the same pattern."""
    from indexer.base.lock import locked
    from indexer.secrets import refuse_secrets

    refuse_secrets(by, note or "")
    with locked(project.path(MEMORY)):
        rows, _ = list_promotions(project)
        named = [
            row for row in rows if reference and (row["id"].startswith(reference) or row["patternId"] == reference)
        ]
        if len({row["patternId"] for row in named}) != 1:
            raise MemError(f"{reference!r} names no single proposal.", "See them with: mem promotion list")
        chosen = named[-1]
        if chosen["status"] != PromotionStatus.PROPOSED:
            raise MemError(f"The proposal {chosen['id']} is already {chosen['status'].lower()}.")
        pending = [
            row["id"]
            for row in rows
            if (row["patternId"], row["status"]) == (chosen["patternId"], PromotionStatus.PROPOSED)
        ]
        decision = {"schemaVersion": VERSION, "proposalIds": pending, "status": status, "by": by, "note": note}
        text = pretty_json({**decision, "patternId": chosen["patternId"], "ts": timestamp()})
        write_atomic(project.path(DECISIONS) / f"{digest(text)[:32]}.json", text.encode())
    return next(row for row in list_promotions(project)[0] if row["id"] == chosen["id"])


def _read_decisions(project: Project) -> tuple[dict[str, Json], list[str]]:
    decisions, warnings = [], []
    for path in project.path(DECISIONS).glob("*.json"):
        label = f"{DECISIONS}/{path.name}"
        try:
            decision = parse_object(read_text(project.path(label), MIB), label)
            check_version(decision.get("schemaVersion"), VERSION, label)
            if not fits(decision, _DECISION_SHAPE):
                raise MemError(f"{label} is not a decision.", "Restore it from git, or delete it.")
            decisions.append(decision)
        except MemError as error:
            warnings.append(str(error))
    decisions.sort(key=lambda decision: decision["ts"])
    return {proposal_id: decision for decision in decisions for proposal_id in decision["proposalIds"]}, warnings
