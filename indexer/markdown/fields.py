"""Read `Label: value` lines, in their many spellings."""

import re
from collections.abc import Iterator

DATE_LABELS = frozenset(
    {"date", "recorded", "created", "decided", "logged", "added", "timestamp", "decision date", "date added"}
    | {"fecha", "data", "datum", "дата", "日期", "日付", "날짜"}
)
STATUS_LABELS = frozenset(
    {"status", "statut", "état", "estado", "статус", "状态", "狀態", "状態", "ステータス", "상태"}
)
# Fields that describe a file when they stand above its entries.
FILE_LABELS = frozenset({"date", "status", "updated", "last updated", "created"})

_FIELD = re.compile(
    r"(?:[-*+] ++)?(?:\*\*([^*:：]{1,40}+)(?:[:：]\*\*|\*\* ?[:：])|(\w[\w '’/-]{0,30}+)(?::(?!\S)|：))\s*+"
)
_NEXT_FIELD = re.compile(r" [·|•] |｜| (?=\*\*[^*:]{1,40}+(?::\*\*|\*\*:))")


def field(line: str) -> tuple[str, str] | None:
    """Return the lower-case label and the value, if the line is a field."""
    match = _FIELD.match(line)
    return ((match[1] or match[2]).strip().lower(), line[match.end() :].strip()) if match else None


def fields(line: str) -> Iterator[tuple[str, str]]:
    """Yield each field of a line such as `Date: 2026-05-01 · Status: Confirmed`."""
    for piece in _NEXT_FIELD.split(line.lstrip(" \t>")[:500]):
        if found := field(piece):
            yield found


def plain(value: str) -> str:
    """Drop the backticks and bold marks around words."""
    return value.replace("`", "").replace("**", "").strip()
