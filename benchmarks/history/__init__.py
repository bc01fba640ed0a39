"""Past fixes: what indexing them costs, and how good they are."""
