"""Evidence: running checks, tying them to entries, and judging whether they still hold."""
