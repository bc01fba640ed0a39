"""Find a date in a line of text."""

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
_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_REACH = 300  # A date further into a line does not date it.
_YEAR = r"((?:19|20)\d\d)"
_ANY_YEAR = re.compile(_YEAR)
_ISO = re.compile(rf"{_YEAR}-\d\d-\d\d(?!\d)")
_YEAR_FIRST = re.compile(
    rf"(?<![\dA-Za-z.]){_YEAR}(?:(?:[-/.]|[年년] ?)(\d\d?)(?:[-/.]|[月월] ?)(\d\d?)[日일]?"
    r"|(?:-(?=\d\d)|[年년] ?)(\d\d?)[月월]?(?!-\d))(?!\d)"
)
_YEAR_LAST = re.compile(rf"(?<![\w./-])(\d\d?)[-/.](\d\d?)[-/.]{_YEAR}(?!\d)")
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


@lru_cache(maxsize=8)  # Several rules ask about the same title in turn.
def _locate(text: str) -> tuple[str, re.Match[str]] | None:
    if (match := _ISO.match(text)) and (date := _iso_day(match[0])):
        return date, match
    if not _ANY_YEAR.search(text):
        return None
    if (match := _YEAR_FIRST.search(text)) and (date := _iso(match[1], int(match[2] or match[4]), match[3])):
        return date, match
    for match in _WORDED.finditer(text):
        if date := _iso(match[4], _MONTHS.get(match[2].lower(), 0), match[3] or match[1]):
            return date, match
    if match := _YEAR_LAST.search(text):
        month, day = sorted((int(match[1]), int(match[2])))
        if (day > 12 or day == month) and (date := _iso(match[3], month, str(day))):
            return date, match
    return None


@lru_cache(maxsize=4096)
def _iso_day(spelling: str) -> str | None:
    """The fast path: most dated titles open with an ISO day, and days repeat."""
    return _iso(spelling[:4], int(spelling[5:7]), spelling[8:])


def _iso(year: str, month: int, day: str | None) -> str | None:
    if not 1 <= month <= 12:
        return None
    if day is None:
        return f"{year}-{month:02}"
    last_day = 28 if month == 2 and int(year) % 4 else _DAYS_IN_MONTH[month - 1]
    return f"{year}-{month:02}-{int(day):02}" if 1 <= int(day) <= last_day else None
