"""Self-reported signals of how a task went. They are never evidence."""

import math
from collections.abc import Mapping

from indexer.base.errors import MemError

Signal = float | bool | str | None  # None stands for one that could not be read.

_WEIGHTS = {"evalScore": 0.5, "acceptance": 0.3, "ci": 0.2}
_FORMS = {
    "evalScore": "--eval takes a number",
    "acceptance": "--accept takes true, yes, false, no or a number",
    "ci": "--ci takes pass, fail or a number",
}
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}


def parse_signals(evaluation: str | None, acceptance: str | None, ci: str | None) -> dict[str, Signal]:
    signals: dict[str, Signal] = {}
    if evaluation is not None:
        signals["evalScore"] = _number(evaluation)
    if acceptance is not None:
        signals["acceptance"] = _ANSWERS.get(acceptance.strip().lower(), _number(acceptance))
    if ci is not None:
        signals["ci"] = ci if ci in ("pass", "fail") else _number(ci)
    return signals


def unreadable(signals: Mapping[str, Signal]) -> list[str]:
    return [f"A signal could not be read: {_FORMS[name]}." for name, value in signals.items() if value is None]


def reward(signals: Mapping[str, Signal]) -> float:
    """The weighted mean of the signals, from 0 to 1."""
    if problems := unreadable(signals):
        raise MemError(problems[0], "Nothing was changed.")
    if not signals:
        raise MemError("There is no signal to score the pattern by.", "Give --eval, --accept or --ci.")
    total = weights = 0.0
    for name, value in signals.items():
        number = float(value == "pass") if isinstance(value, str) else float(value or 0)
        total += _WEIGHTS[name] * min(max(number, 0), 1)
        weights += _WEIGHTS[name]
    return total / weights


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
