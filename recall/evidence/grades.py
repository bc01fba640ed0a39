"""How much a receipt shows."""

from enum import StrEnum


class Grade(StrEnum):
    """Best first."""

    PROVED = "proved"  # The check passes with the change, and fails with it undone.
    TESTED = "tested"  # Its guards are tests that ran and passed, but were never seen to fail.
    CHECKED = "checked"  # A command exited with 0.

    @property
    def boost(self) -> float:
        """The share by which an eligible receipt raises its entry's score."""
        return _BOOSTS[self]


_BOOSTS = {Grade.PROVED: 0.25, Grade.TESTED: 0.20, Grade.CHECKED: 0.10}
NEXUS_BOOST = 0.25  # BMAD+'s receipts are `checked`, but rank as they do in BMAD+.
MAX_BOOST = max(NEXUS_BOOST, *_BOOSTS.values())
