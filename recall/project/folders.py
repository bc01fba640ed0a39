"""The user's own folders. platformdirs would add a fifth to the time of a cold recall."""

from pathlib import Path

from recall.project.places import cache_place, state_place


def cache_folder() -> Path:
    return Path(cache_place())


def state_folder() -> Path:
    return Path(state_place())
