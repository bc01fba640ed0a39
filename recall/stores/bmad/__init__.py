"""Sharing a project with BMAD+: its files, in its formats, under its lock."""
