"""The words that evidence records are stored with."""

from enum import StrEnum


class Kind(StrEnum):
    ATTEMPT = "attempt"
    ACCEPTANCE = "acceptance"
    RECEIPT = "receipt"
    RENEWAL = "renewal"
    REFUTATION = "refutation"
    CLEARANCE = "clearance"
    RECHECK = "recheck"  # Any number of the three above.
    DAMAGED = "damaged"  # Never stored: it stands for a file that cannot be read as any of the others.


STEP_KINDS = (Kind.RENEWAL, Kind.REFUTATION, Kind.CLEARANCE)


class Section(StrEnum):
    """The sections of the records' index, each with its key and what its rows hold."""

    FILE = "file"  # A record's id: the file's signature, and the parts of the index that have rows from it.
    RECEIPT = "receipt"  # A receipt's id: what it says.
    STEP = "step"  # A receipt's id: sequence, time, kind, the entry's id and body hash, and the rest, marshalled.
    SUMMARY = "summary"  # A receipt's id: what most verdicts need of its steps. See `summary_of`.
    ATTEMPT = "attempt"  # The id of an attempt that has a file of its own: its fields, marshalled.
    SUBJECT = "subject"  # A kind, and the task or attempt that a record of that kind is about: an attempt's order.
    USE = "use"  # The id of such an attempt: nothing. The row is from a step that rests on it.
    ENTRY = "entry"  # An entry's id or body hash: a receipt's id.
    PLACE = "place"  # A path in a scope or among guards: a receipt's id.
    LINK = "link"  # "": what a receipt supersedes, and what it contradicts.


class RunStatus(StrEnum):
    """How a check ended."""

    PASSED = "passed"
    FAILED = "failed"
    TIMED_OUT = "timed-out"
    NOT_STARTED = "not-started"
    NOT_RUN = "not-run"
    CHANGED_MEANWHILE = "changed-meanwhile"
