"""Records in, verdicts out. Nothing here runs a check."""
