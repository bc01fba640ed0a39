"""A query's one path: sync, search, weigh the evidence."""
