"""Pattern scores, by BMAD+'s arithmetic. No ranking reads them."""

from collections.abc import Mapping, Sequence

from indexer.base.data import Json, parse_object
from indexer.base.errors import MemError
from indexer.base.storage import read_text, write_atomic
from indexer.secrets import refuse_secrets
from recall.entries.view import View
from recall.journal.promotions import propose_if_due
from recall.project.shapes import fits
from recall.project.times import seconds_of, timestamp
from recall.stores.bmad.files import SCORES, limit_warnings
from recall.stores.bmad.javascript import stringify
from recall.stores.bmad.locks import memory_lock
from recall.stores.bmad.signals import Signal, reward

_FIRST_SCORE: Json = {"elo": 1200, "alpha": 1, "beta": 1, "mean": 0.5, "updates": 0, "lastTs": None}
_SCORE_SHAPE = {"elo": (int, float), "alpha": (int, float), "beta": (int, float), "updates": int}
_HALF_LIFE_DAYS = 90
_DISCOUNT = 0.98


def reinforce(view: View, pattern: str, signals: Mapping[str, Signal], evidence: Sequence[str]) -> Json:
    earned = reward(signals)
    refuse_secrets(*evidence)
    project = view.project
    if pattern not in read_scores(view):
        pattern = _pattern_heading(view, pattern)
    with memory_lock(project):
        scores = read_scores(view)
        previous = scores.get(pattern)
        if previous is not None and not _is_score(previous):
            raise _corrupt(f"The score of {pattern!r} in {SCORES} is not one.")
        scores[pattern] = updated(previous or _FIRST_SCORE, earned, timestamp())
        data = (stringify(scores, "  ") + "\n").encode()
        write_atomic(project.path(SCORES), data)
        try:
            promotion, warnings = propose_if_due(project, pattern, scores[pattern], evidence)
        except MemError as error:  # The score is stored. After an error, a retry would count it twice.
            promotion, warnings = None, [f"The score is stored, but its proposal waits for the next one. {error.cause}"]
    return {
        "patternId": pattern,
        "reward": earned,
        "previous": previous,
        "next": scores[pattern],
        "promotion": promotion,
        "evidenceStatus": "self-reported",
        "rankingEligible": False,
        "warnings": warnings + limit_warnings(SCORES, len(data)),
    }


def updated(score: Json, earned: float, now: str) -> Json:
    alpha, beta, elo = score["alpha"], score["beta"], score["elo"]
    last = seconds_of(score.get("lastTs"))
    if last and (elapsed := round((seconds_of(now) - last) * 1000)) > 0:
        kept = 0.5 ** (elapsed / 86_400_000 / _HALF_LIFE_DAYS)
        alpha, beta = 1 + (alpha - 1) * kept, 1 + (beta - 1) * kept
    alpha = 1 + (alpha - 1) * _DISCOUNT + earned
    beta = 1 + (beta - 1) * _DISCOUNT + (1 - earned)
    elo += 32 * (earned - 1 / (1 + 10 ** ((1200 - elo) / 400)))
    mean = alpha / (alpha + beta)
    return {"elo": elo, "alpha": alpha, "beta": beta, "mean": mean, "updates": score["updates"] + 1, "lastTs": now}


def _is_score(score: Json) -> bool:
    return fits(score, _SCORE_SHAPE) and abs(score["elo"]) < 1e5 and all(0 < score[k] < 1e9 for k in ("alpha", "beta"))


def read_scores(view: View) -> Json:
    text = read_text(view.project.path(SCORES))
    try:
        return parse_object(text, SCORES) if text.strip() else {}
    except MemError as error:
        raise _corrupt(error.cause) from error


def _corrupt(cause: str) -> MemError:
    return MemError(cause, "It was left as it is. Correct it, or move it away to start the scores afresh.")


def _pattern_heading(view: View, reference: str) -> str:
    if any(entry.type == "pattern" for entry in view.corpus.find("title", [reference])):
        return reference
    try:
        entry = view.entry(reference)
    except MemError:
        entry = None
    if entry is None or entry.type != "pattern":
        raise MemError(f"Unknown pattern {reference!r}.", "See their headings with: mem list --type pattern")
    return entry.title
