"""What a change says about itself, and whether that is the wording of a fix."""

import re
from typing import NamedTuple

from recall.code.history.steps import Step

_MAX_MESSAGE = 20_000
# A longer branch nearly always has a commit that fixes its own earlier ones, so only its first commits speak for it.
_SPEAKING = 2
_SQUASHED_COMMIT = re.compile(r"(?m)^\* ")
_STOCK_MERGE = re.compile(r"Merge (pull request #\d+|(remote-tracking )?branch\b|commit\b|[0-9a-f]{7,})|Merged in ")
_NUMBERED = re.compile(r"(?:Merged PR \d+: (.+)|(.+?)\s*\([#!]\d+\))$")
_TRAILER = re.compile(r"(?im)^([\w-]+-by|change-id):.*\n?")
_REVERT = re.compile(r"(?i)(revert(s|ed|ing)?|back(ed)? out|roll(ed)? ?back)\b")
_REVERTED_COMMIT = re.compile(r"(?i)\breverts? (?:commit )?([0-9a-f]{7,64})\b")
_REVERTED_TITLE = re.compile(r'Revert "(.+)"')
_FIX = re.compile(r"(?i)\b((bug|hot)?fix(e[sd]|ing)?|bugs?|regressions?|crash(e[sd]|ing)?)\b")
_ABOUT_UPKEEP = re.compile(
    r"(?im)\bfix(e[sd])? (up )?(the |some )?(tests?|typos?|imports?|lint\w*( errors?)?|comments?|(\w+ )?docs?)\W*$"
)
_MENDING = re.compile(
    r"(?i)\b(avoid|prevent|correct|handle|preserve|restore|ensure|escape|guard|repair|reject|respect|honou?r|resolve"
    r"|stop|leak|race|deadlock|overflow|panic|hang|broke|broken|wrong|incorrect|properly|mistaken|no longer"
    r"|do(es)?(n't| not)|never|work ?around|fail)(s|d|ed|ing|ly|ure)?\b|(?-i:\b[A-Z]\w+Error\b)"
)
_FEATURE = re.compile(r"(?i)(feat(ure)?|add(s|ed)?|new|implement(s|ed)?|introduce[sd]?|support|deprecate[sd]?)\b")
_MECHANICAL = re.compile(
    r"(?i)^(chore|docs?|style|refactor|tests?|ci|build)(\([^)]*\))?!?:"
    r"|^(bump|upgrade|reformat|refactor|rename|clean ?up|tidy|prepare|(apply|run|ran) (black|prettier|\w*fmt))\b"
    r"|^(release|version) (version )?v?\d|^v?\d+\.\d+\S*$"
    r"|\b(typos?|nits?|wording|rework|spelling|lint(ing|er)?|flake8|mypy|pyright|ruff|eslint|clippy|pre-commit|pyupgrade|codespell)\b"
    r"|\bfix(e[sd])? (the |some )?(typing|type (hints|annotations)|docs|docstrings?|formatting|style|tests?)"
    r"\W*(#\d+\W*)?$"
)


class Wording(NamedTuple):
    subject: str
    message: str
    pull_request: str
    opening: str  # The message, without the later commits of a merged or squashed branch.

    @property
    def is_revert(self) -> bool:
        return bool(_REVERT.match(self.subject))

    @property
    def reverted(self) -> tuple[str, ...]:
        """The commits that it takes back, or else their subject."""
        if not self.is_revert:
            return ()
        return tuple(_REVERTED_COMMIT.findall(self.message) or _REVERTED_TITLE.findall(self.subject))

    @property
    def rules_out_a_fix(self) -> bool:
        is_feature = _FEATURE.match(self.subject) and not _FIX.search(self.subject)
        return not self.is_revert and bool(is_feature or _MECHANICAL.search(self.subject))

    def tells_of_a_fix(self, changelog: tuple[str, ...] = ()) -> bool:
        summary = "\n".join([self.subject, *changelog])
        told = _ABOUT_UPKEEP.sub("", f"{summary}\n{self.opening}")
        return self.is_revert or bool(_MENDING.search(summary) or _FIX.search(told))


def wording_of(step: Step) -> Wording:
    messages = [_TRAILER.sub("", one.message[:_MAX_MESSAGE]).strip() for one in (step.commit, *step.branch)]
    subject, _, body = (part.strip() for part in messages[0].partition("\n"))
    title = ""
    if step.branch and _STOCK_MERGE.match(subject):
        is_request = not subject.startswith("Merge branch") or "See merge request" in body
        title = _first_line(body) if is_request else ""
        subjects = [_first_line(message) for message in messages[1 : 1 + _SPEAKING]]
        subject = title or next(filter(_FIX.search, subjects), subjects[0])
    elif numbered := _NUMBERED.match(subject):
        title = numbered[1] or numbered[2]
    parts = _SQUASHED_COMMIT.split(messages[0]) if title and not step.branch else messages
    opening = "\n".join(parts[: 1 + _SPEAKING])
    return Wording(subject, "\n\n".join(dict.fromkeys(messages))[:_MAX_MESSAGE], title, opening)


def _first_line(text: str) -> str:
    return text.partition("\n")[0].strip()
