"""Choosing past fixes at a terminal, and rewording them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from indexer.base.errors import MemError
from indexer.base.words import split_words
from recall.cli.prompts import ask
from recall.cli.reply import tell
from recall.cli.session import Session
from recall.entries.remember import format_section
from recall.upkeep.learn.candidates import Candidate


def pick(fixes: Sequence[Candidate]) -> list[Candidate]:
    while True:
        answer = ask("Learn which? Give numbers (1 3 5-7) or all, or press Enter for none:")
        numbers = _numbers(answer, len(fixes))
        if numbers is not None:
            return [fixes[number - 1] for number in numbers]
        tell(f"Give numbers from 1 to {len(fixes)}. For every one, type: all")


def reword(session: Session, fixes: list[Candidate]) -> list[Candidate]:
    if not session.confirm("Edit the wording first?"):
        return fixes
    tell("Enter keeps a text as it is.")
    return [_reworded(fix) for fix in fixes]


def ask_for_command() -> list[str]:
    while True:
        try:
            if words := split_words(ask("Which command runs the tests? For example, python -m pytest {guards}:")):
                return words
        except ValueError as error:
            tell(f"That cannot be split into words: {error}.")


def _reworded(fix: Candidate) -> Candidate:
    tell("\n", (fix.commit[:10], "cyan"), " ", (fix.title, "bold"), f"\n{fix.body}".rstrip())
    while True:
        edited = replace(fix, title=ask("Title:") or fix.title, body=ask("Cause:") or fix.body)
        try:
            format_section("lesson", edited.title, edited.body, [], [])
        except MemError as error:
            tell(str(error))
        else:
            return edited


def _numbers(answer: str, highest: int) -> list[int] | None:
    """None if the answer cannot be understood."""
    if answer.lower() in ("a", "all"):
        return list(range(1, highest + 1))
    if answer.lower() in ("n", "no", "none", "q"):
        return []
    numbers: list[int] = []
    for word in answer.replace(",", " ").split():
        span = re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", word)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= highest:
            return None
        numbers += range(int(span[1]), int(span[2] or span[1]) + 1)
    return list(dict.fromkeys(numbers))
