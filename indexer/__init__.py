"""Files to entries, entries to indexes, and a query to scored candidates."""
