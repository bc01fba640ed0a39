"""Replaying a real history through the tool hook."""
