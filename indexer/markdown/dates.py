"""Find a date in a line of text."""

import datetime
import re
from functools import lru_cache

_MONTH_NAMES = (
    "january jan janvier janv enero janeiro januar",
    "february feb février fevrier févr febrero fevereiro februar",
    "march mar mars marzo março märz",
    "april apr avril abril",
    "may mai mayo maio",
    "june jun juin junio junho juni",
    "july jul juillet julio julho juli",
    "august aug août aout agosto",
    "september sep sept septembre septiembre setembro",
    "october oct octobre octubre outubro oktober",
    "november nov novembre noviembre novembro",
    "december dec décembre decembre diciembre dezembro dezember",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_REACH = 300  # A date further into a line does not date it.
_YEAR = r"((?:19|20)\d\d)"
_ANY_YEAR = re.compile(_YEAR)
_ISO = re.compile(rf"{_YEAR}-(\d\d)-(\d\d)(?!\d)")  # Most dated titles open like this.
_YEAR_FIRST = re.compile(
    rf"(?<![\dA-Za-z.]){_YEAR}(?:(?:[-/.]|[年년] ?)(\d\d?)(?:[-/.]|[月월] ?)(\d\d?)[日일]?"
    r"|(?:-(?=\d\d)|[年년] ?)(\d\d?)[月월]?(?!-\d))(?!\d)"
)
_YEAR_LAST = re.compile(rf"(?<![\w./-])(\d\d?)[-/.](\d\d?)[-/.]{_YEAR}(?!\d)")
_LONGEST_WORDING = 30  # The most characters that `_WORDED` takes before the year.
_WORDED = re.compile(
    r"\b(?:(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:of |de )?)?([^\W\d]{3,10}+)\.?"
    rf"(?: (\d\d?)(?:st|nd|rd|th)?)?,?[ -](?:de )?{_YEAR}(?!\d)"
)


def find_date(text: str) -> str | None:
    """Return the date in `text` as YYYY-MM-DD or YYYY-MM. An ambiguous `3/4/2026` is no date."""
    found = _locate(text[:_REACH])
    return found[0] if found else None


def without_date(text: str) -> str:
    found = _locate(text[:_REACH])
    return text[: found[1].start()] + text[found[1].end() :] if found else text


def leading_date(text: str) -> str | None:
    """Return the date that stamps a line: at its start, or opening a bracket."""
    found = _locate(text[:_REACH])
    if not found:
        return None
    before = text[: found[1].start()]
    return found[0] if before.endswith(("[", "(", "（")) or not any(map(str.isalpha, before)) else None


@lru_cache(maxsize=512)  # Several rules ask about a title, for the shape of its file and again for the cut.
def _locate(text: str) -> tuple[str, re.Match[str]] | None:
    if (match := _ISO.match(text)) and (date := _iso(match[1], int(match[2]), match[3])):
        return date, match
    if not (year := _ANY_YEAR.search(text)):
        return None
    if (match := _YEAR_FIRST.search(text, year.start())) and (
        date := _iso(match[1], int(match[2] or match[4]), match[3])
    ):
        return date, match
    for match in _WORDED.finditer(text, max(year.start() - _LONGEST_WORDING, 0)):
        if date := _iso(match[4], _MONTHS.get(match[2].lower(), 0), match[3] or match[1]):
            return date, match
    if match := _YEAR_LAST.search(text):
        month, day = sorted((int(match[1]), int(match[2])))
        if (day > 12 or day == month) and (date := _iso(match[3], month, str(day))):
            return date, match
    return None


@lru_cache(maxsize=4096)  # Days repeat.
def _iso(year: str, month: int, day: str | None) -> str | None:
    try:
        return datetime.date(int(year), month, int(day or 1)).isoformat()[: 10 if day else 7]
    except ValueError:
        return None
