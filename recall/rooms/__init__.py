"""Rooms: a log that their members share, and the facts that a person has approved."""
