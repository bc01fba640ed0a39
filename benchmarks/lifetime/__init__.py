"""How long receipts last in the history of a real project."""
