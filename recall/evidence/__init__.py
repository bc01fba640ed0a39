"""Records in, verdicts out. Nothing here runs a check."""

import os

from recall.project.root import EVIDENCE, OUTCOMES, Project


def has_receipts(project: Project) -> bool:
    """Whether there may be any. Asking loads neither the ledger nor any record."""
    return any(os.path.lexists(f"{project.root}/{place}") for place in (EVIDENCE, OUTCOMES))
