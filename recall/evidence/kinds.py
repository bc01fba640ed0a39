"""The words that evidence records are stored with."""

from enum import StrEnum


class Kind(StrEnum):
    ATTEMPT = "attempt"
    ACCEPTANCE = "acceptance"
    RECEIPT = "receipt"
    RENEWAL = "renewal"
    REFUTATION = "refutation"
    CLEARANCE = "clearance"
    DAMAGED = "damaged"  # Never stored: it stands for a file that cannot be read as any of the others.


class RunStatus(StrEnum):
    """How a check ended."""

    PASSED = "passed"
    FAILED = "failed"
    TIMED_OUT = "timed-out"
    NOT_STARTED = "not-started"
    CHANGED_MEANWHILE = "changed-meanwhile"
