"""How much a past fix is worth a lesson, from its words and its size alone."""

import math
import re

from recall.code.history.fixes import PastFix

_FIX = re.compile(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|regression|correct(?:ed|ly)?)\b")
_FAULT = re.compile(
    r"(?i)\b(?:crash\w*|panic\w*|hang(?:s|ing)?|deadlock\w*|leak\w*|corrupt\w*|broken?|wrong\w*|incorrect\w*|silently"
    r"|overflow\w*|race|regression|fail(?:s|ed|ing)|lost|ignored|no longer|(?:do|does|did)(?: not|n't)|prevent\w*"
    r"|avoid\w*|(?-i:[A-Z]\w+(?:Error|Exception)))\b"
)
_CAUSE = re.compile(
    r"(?i)\b(?:because|since|caus(?:e[sd]?|ing)|due to|previously|used to|instead of|rather than|otherwise|so|which"
    r"|result(?:s|ed|ing) in|led to|meant|when|if)\b"
)
# Work that leaves behaviour as it was, though it is often called a fix.
_UPKEEP = re.compile(
    r"(?i)\b(?:typos?|spelling|grammar|docs?|docstrings?|documentation|readme|changelog|comments|lint\w*|ruff|flake8"
    r"|pyflakes|mypy|pyright|clippy|eslint|prettier|rustfmt|gofmt|typing|typings|type (?:hints?|annotations?|checks?)"
    r"|refactor\w*|clean ?up|simplif\w+|tidy|coverage|flak[ey]\w*|tests?|ci|chore|review|deprecat\w+|bump|upgrade"
    r"|speed|faster|performance|perf)\b"
)
_FEATURE = re.compile(
    r"(?i)^(?:\S+: )?(?:add(?:s|ed)?|new|feat(?:ure)?|implement\w*|introduc\w+|support|allow|enable|expose|rename\w*"
    r"|move|drop|remove|improve\w*|release|update|change)\b"
)
_CODE = re.compile(r"`[^`]*`|\S*\w[_./]\w\S*|--\S+")


def worth(fix: PastFix, title: str, cause: str, age: int) -> float:
    """Higher is better. `age` is how many fixes have come since."""
    prose = _CODE.sub(" ", title)
    mends: float = 2 * bool(_FIX.search(f"{prose} {fix.subject.partition(':')[0][:10]}")) + bool(_FAULT.search(prose))
    mends += bool(_FIX.search(cause)) / 2 + bool(_FAULT.search(cause))
    if _UPKEEP.search(prose):
        mends -= 5
    elif _FEATURE.search(prose):
        mends -= 3
    explains = min(len(cause.split()) / 15, 1.5) + bool(_CAUSE.search(f"{prose} {cause}"))
    width = math.log2(max(len(fix.scope), 1)) * 0.7 + max(math.log2(max(fix.lines_changed, 1) / 50), 0) * 0.5
    # The older a commit is, the less likely it runs with today's packages.
    return min(mends, 3) + explains - width - math.log2(1 + age / 30)
