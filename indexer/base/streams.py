"""Keeping standard output for a protocol, although any module may print."""

import os
import sys


def take_standard_output() -> int:
    """A descriptor for standard output. All that is printed, or still waits in the buffer, goes to standard error."""
    elsewhere = 2 if sys.stderr else os.open(os.devnull, os.O_WRONLY)
    wire = os.dup(1)
    os.dup2(elsewhere, 1)
    sys.stdout.flush()
    return wire


def divert_early_output() -> None:
    """Send to standard error what was printed while Python started, and leave standard output as it was."""
    if sys.stdout:
        wire = take_standard_output()
        os.dup2(wire, 1)
        os.close(wire)
