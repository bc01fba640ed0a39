"""Time stamps, as our formats spell them."""

import time

_YEAR_3000 = 32_503_680_000


def timestamp(at: float | None = None) -> str:
    """Seconds since 1970, by default now, as `2026-01-31T09:05:00.123Z`."""
    seconds, milliseconds = divmod(int((time.time() if at is None else at) * 1000), 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{milliseconds:03}Z"


def seconds_of(stamp: object) -> float:
    """An ISO time, or milliseconds since 1970, in seconds since 1970. What is neither gives 0."""
    from datetime import datetime

    try:
        seconds = stamp / 1000 if isinstance(stamp, int | float) else datetime.fromisoformat(str(stamp)).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0
    return seconds if 0 < seconds < _YEAR_3000 else 0.0


def today() -> str:
    return time.strftime("%Y-%m-%d")
