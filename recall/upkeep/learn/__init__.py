"""Lessons from the project's own past fixes: choosing them, wording them, proving them, and storing those that hold."""
