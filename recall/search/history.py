"""Past fixes among the hits of a recall."""

from indexer.base.errors import BusyError
from indexer.corpus import Progress
from indexer.entries import Entry
from indexer.scoring import Query, Scored
from indexer.unindexed import UnindexedCorpus
from recall.code.history import FixHistory, PastFix
from recall.code.targets import overlap, split_target
from recall.project.root import Project
from recall.project.wording import counted
from recall.search.hits import to_hit
from recall.search.request import Request
from recall.search.results import Found, Hit

COMMIT = "commit"
_SYMBOL_BOOST, _FILE_BOOST = 0.5, 0.3  # As for entries.


def add_past_fixes(found: Found, project: Project, request: Request, progress: Progress | None) -> None:
    """They follow the entries, which someone chose to keep, and may take half of the places from them."""
    history = FixHistory(project, progress=progress)
    matches = _matches(history, request)
    if found.reranked:
        from recall.search.rerank import rerank, reranker_for

        matches = list(rerank(reranker_for(project), request.query, matches))
    room = max(request.limit - len(found.results), request.limit // 2)
    hits = [_hit(history, fix, scored, request) for fix, scored in matches[:room]]
    if (left_out := len(found.results) + len(matches) - request.limit) > 0:
        found.warnings.append(f"Hits that are not shown: {left_out:,}. Raise the limit, or narrow the query.")
    found.results = found.results[: request.limit - len(hits)] + hits
    found.count = len(found.results)
    found.searched += len(history.fixes)
    found.warnings += history.warnings


def hints_at_past_fixes(project: Project, request: Request) -> list[str]:
    """For a recall that found nothing. It never reads many commits."""
    try:
        count = len(_matches(FixHistory(project, hurried=True), request))
    except BusyError:
        return ["The project's past fixes are not indexed yet. To search them too, add --history."]
    fitting = counted(count, "past fix that fits", "past fixes that fit")
    return [f"The project's history has {fitting}. To search there too, add --history."] if count else []


def as_entry(history: FixHistory, fix: PastFix) -> Entry:
    """It stands at the first source file that it changed."""
    scope = [history.moved(fix, target) for target in fix.scope]
    tests = [history.moved(fix, target) for target in fix.guards]
    parts = [
        "" if fix.message.startswith(fix.subject) else fix.subject,
        fix.message,
        "This change was reverted later." if fix.is_reverted else "",
        "Changelog: " + "\n".join(fix.changelog) if fix.changelog else "",
        "Changed: " + ", ".join(scope),
        "Tests: " + ", ".join(tests) if tests else "",
    ]
    return Entry(
        id=fix.commit[:12],
        file=split_target(scope[0])[0],
        line=1,
        end_line=1,
        title=fix.subject,
        text="\n\n".join(filter(None, parts)),
        type=COMMIT,
        text_hash="",
        date=fix.date,
        status="reverted" if fix.is_reverted else "",
    )


def _matches(history: FixHistory, request: Request) -> list[tuple[PastFix, Scored]]:
    """Best first, and among equals the newest."""
    if request.types and COMMIT not in request.types:
        return []
    if not request.has_words:
        about = [fix for fix in history.fixes if _about(history, fix, request)]
        return [(fix, Scored(as_entry(history, fix), 1, 0, {"path": 1}, {})) for fix in about]
    entries = [as_entry(history, fix) for fix in history.fixes]
    query = Query(request.query, [corpus := UnindexedCorpus(entries)])
    scores = zip(history.fixes, map(query.score, corpus.analysed), strict=True)
    matches = [
        (fix, scored._replace(score=scored.score * (1 + _boost(history, fix, request))))
        for fix, scored in scores
        if scored.score
    ]
    return sorted(matches, key=lambda match: -match[1].score)


def _about(history: FixHistory, fix: PastFix, request: Request) -> list[str]:
    targets = (history.moved(fix, target) for target in (*fix.scope, *fix.guards))
    return [target for target in targets if overlap([target], request.paths)] if request.paths else []


def _boost(history: FixHistory, fix: PastFix, request: Request) -> float:
    if not (request.paths and request.has_words):
        return 0
    symbols = tuple(target for target in request.paths if "::" in target)
    if any("::" in target for target in _about(history, fix, request._replace(paths=symbols))):
        return _SYMBOL_BOOST
    files = tuple(split_target(target)[0] for target in request.paths)
    return _FILE_BOOST if _about(history, fix, request._replace(paths=files)) else 0


def _hit(history: FixHistory, fix: PastFix, scored: Scored, request: Request) -> Hit:
    hit, boost = to_hit(scored, None, explain=request.explain), _boost(history, fix, request)
    hit.commit, hit.kind, hit.lexical_score = fix.commit, COMMIT, hit.score / (1 + boost)
    hit.about = _about(history, fix, request) or [history.moved(fix, target) for target in fix.scope]
    hit.caution = "This change was reverted later." if fix.is_reverted else None
    if hit.explain and boost:
        hit.explain["path"] = boost
    return hit
