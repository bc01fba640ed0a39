"""A project: where it is, what it says of itself, and what this user has chosen for it."""
