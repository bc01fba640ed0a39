"""What `config.toml` says in vain. Other commands pass it over, since a later release may have written it."""

from collections.abc import Iterator

from indexer.base.errors import MemError
from recall.entries.source_settings import OPTIONS, options_key
from recall.project.root import SHARED, Project
from recall.project.settings import SETTINGS, listed_sources, read_settings

_PLAIN_KEYS = ("version", "sources", "layout", SHARED)
_KEYS = (*_PLAIN_KEYS, OPTIONS, "checks", "hooks")


def idle_settings(project: Project) -> Iterator[MemError]:
    try:
        settings = read_settings(project)
        sources = listed_sources(settings)
    except MemError:  # It is reported as damage.
        return
    for key in settings:
        if key not in _KEYS:
            yield _idle(key, f"Take it out, or use one of: {', '.join(_KEYS)}.")
    if not isinstance(settings.get(SHARED, False), bool):
        yield _idle(SHARED, "Write true or false, without quotes.")
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        yield _idle("hooks", "Write [hooks], then a line such as: stop = false")
    else:
        for name, value in hooks.items():
            if name in _PLAIN_KEYS:
                yield _idle(f"hooks.{name}", "Move it above the first [table].")
            elif not isinstance(value, bool):
                yield _idle(f"hooks.{name}", "Write true or false, without quotes.")
    if isinstance(tables := settings.get(OPTIONS), dict):
        for key in sorted(tables.keys() - {options_key(settings, source) for source in sources}):
            yield _idle(f"{OPTIONS}.{key}", f'Name a path that `sources` lists, as in: [{OPTIONS}."docs/adr"]')


def _idle(key: str, remedy: str) -> MemError:
    return MemError(f"`{key}` in {SETTINGS} has no effect.", remedy)
