"""A review as GitHub Actions workflow commands, which annotate the changed lines."""

from collections.abc import Iterator

from indexer.secrets import mask
from recall.cli.reviews.text import body_of
from recall.review.results import Place, Reviewed, ReviewedHit, State
from recall.review.wording import PAST_FIX, facts, fix_facts, short_commit, summary

_IN_A_MESSAGE = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_A_PROPERTY = _IN_A_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}


def as_annotations(reviewed: Reviewed, *, strict: bool) -> Iterator[str]:
    """One for each entry, worst first, since GitHub shows only ten of each level from a step."""
    for hit in reviewed.results:
        title = f"[{hit.state}] {hit.ref}"
        message = "\n".join(filter(None, [body_of(hit), hit.detail, *map(": ".join, facts(hit))]))
        yield _command(_level(hit, strict), _properties(hit.places, title), message)
    for fix in reviewed.fixes:
        title = f"[{PAST_FIX}] {short_commit(fix)} {fix.subject}"
        yield _command("notice", _properties(fix.places, title), "\n".join(map(": ".join, fix_facts(fix))))
    for warning in reviewed.warnings:
        yield _command("warning", {"title": "mem review"}, warning)
    yield summary(reviewed)


def _properties(places: list[Place] | None, title: str) -> dict[str, str | int | None]:
    place = min(places or [Place(file="")], key=lambda place: place.line is None)
    return {"file": place.file, "line": place.line, "endLine": place.end_line, "title": title}


def _level(hit: ReviewedHit, strict: bool) -> str:
    if not hit.state.needs_attention:
        return "notice"
    return "error" if strict or hit.state is State.FAILING else "warning"


def _command(level: str, properties: dict[str, str | int | None], message: str) -> str:
    given = (f"{name}={mask(str(value)).translate(_IN_A_PROPERTY)}" for name, value in properties.items() if value)
    return f"::{level} {','.join(given)}::{mask(message).translate(_IN_A_MESSAGE)}"
