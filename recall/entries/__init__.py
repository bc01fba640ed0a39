"""Entries: where they are read from, finding one, and writing one."""
