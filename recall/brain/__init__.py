"""The global brain: what applies to two or more projects, and what is the user's own."""
