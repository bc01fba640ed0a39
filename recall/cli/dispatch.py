"""Parse, call the library, render. Every failure is translated here, once."""

import os

from indexer.base.errors import MemError, describe
from indexer.base.text import well_formed
from recall.cli.reply import OutputError, Reply, UsageError, print_failure, print_reply, use_utf8
from recall.cli.session import Session

COMPLETION_VARIABLE = "_MEM_COMPLETE"


def dispatch(words: list[str]) -> int:
    use_utf8()
    if not words and (instruction := os.environ.get(COMPLETION_VARIABLE)):
        from recall.cli.completing import complete

        return complete(instruction)
    options = words[: words.index("--")] if "--" in words else words
    try:
        return _answer(Session(as_json="--json" in options), [_as_typed(word) for word in words])
    except OutputError as error:
        print_failure(error, as_json=False)
        return 1


def _answer(session: Session, words: list[str]) -> int:
    try:
        reply = _run(session, words)
        print_reply(reply.with_notices(session.take_notices()), as_json=session.as_json)
        return reply.status
    except OutputError:
        raise
    except Exception as error:
        from recall.cli.causes import met_read_only_folder, was_interrupted

        if was_interrupted(error):
            raise KeyboardInterrupt from None
        if os.environ.get("MEM_DEBUG") and not isinstance(error, MemError):
            raise
        failure = error if isinstance(error, MemError) else _unforeseen(error)
        if met_read_only_folder(error):
            failure.extend("In an agent's sandbox, use mem's MCP tools instead: their server runs outside it.")
        print_failure(failure, session.take_notices(), as_json=session.as_json)
        return 2 if isinstance(error, UsageError) else 1


def _run(session: Session, words: list[str]) -> Reply:
    if words[:1] == ["recall"]:
        from recall.cli.recalling import recall_reply
        from recall.cli.shortcut import read_plain_recall

        if plain := read_plain_recall(words[1:]):
            session.directory = plain.directory
            return recall_reply(session, plain.query, **plain.options)
    if words == ["mcp"] or (words[:2] == ["mcp", "-d"] and len(words) == 3 and os.path.isdir(words[2])):
        from recall.cli.serving import serve

        session.directory = words[2] if words[1:] else None
        return serve(session)
    if words[:1] == ["review"]:
        from recall.cli.reviews.reply import review_reply
        from recall.cli.reviews.shortcut import read_plain_review

        if review := read_plain_review(words[1:]):
            session.directory = review.directory
            return review_reply(session, **review.options)
    from recall.cli.app import run

    return run(session, words)


def _as_typed(word: str) -> str:
    """Under `LC_ALL=C`, UTF-8 arguments arrive as escaped bytes. Paths need those; text does not."""
    return word if os.path.lexists(word) else well_formed(word)


def _unforeseen(error: Exception) -> MemError:
    if isinstance(error, OSError):
        return MemError(f"{error.filename or 'The system refused'}: {describe(error)}")
    return MemError(
        f"Something unforeseen went wrong ({type(error).__name__}: {error}).",
        "Run it again with MEM_DEBUG=1, and report the trace.",
    )
