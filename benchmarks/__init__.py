"""Measurements of `mem`, one command each. They are not installed with it."""
