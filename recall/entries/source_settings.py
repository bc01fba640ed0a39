"""What the settings say of each source."""

from collections.abc import Callable, MutableMapping
from enum import StrEnum
from posixpath import normpath
from typing import Any

from indexer.base.errors import MemError

OPTIONS = "source_options"  # A table apart from `sources`, which release 1.0 can then still read.


class Shape(StrEnum):
    AUTO = "auto"
    DOCUMENT = "document"
    LOG = "log"


def options_key(settings: MutableMapping[str, Any], path: str) -> str:
    """The name that a source's options stand under. By hand, `docs` and `./docs/` are soon mixed."""
    tables = settings.get(OPTIONS)
    if not isinstance(tables, dict) or path in tables:
        return path
    return next((key for key in tables if _plain(key) == _plain(path)), path)


def _plain(path: str) -> str:
    return normpath(path.replace("\\", "/"))


def options_of(settings: MutableMapping[str, Any], path: str) -> tuple[tuple[str, ...], Shape]:
    """The globs that a source excludes, and the shape of its files."""
    tables = settings.get(OPTIONS, {})
    options = tables.get(options_key(settings, path), {}) if isinstance(tables, dict) else None
    if isinstance(options, dict) and options.keys() <= {"exclude", "shape"}:
        exclude, shape = options.get("exclude", []), options.get("shape", Shape.AUTO)
        exclude = [exclude] if isinstance(exclude, str) else exclude
        if isinstance(exclude, list) and all(isinstance(glob, str) for glob in exclude) and shape in list(Shape):
            return tuple(map(str, exclude)), Shape(str(shape))
    raise MemError(
        f"`{OPTIONS}` for the source {path} cannot be understood.",
        'It takes exclude = ["GLOB"], and shape = "document", "log" or "auto".',
    )


def excluder(source: str, globs: tuple[str, ...]) -> Callable[[str], bool] | None:
    """A test of labels. A glob may start at the source or at the project's root."""
    if not globs:
        return None
    from recall.code.globs import matches

    patterns = [glob.replace("\\", "/").removeprefix("./").rstrip("/") for glob in globs]

    def excludes(label: str) -> bool:
        inner = label.removeprefix(f"{source}/")
        return any(
            matches(pattern, f"/{path.lstrip('/')}" if pattern.startswith("/") else path)
            for pattern in patterns
            for path in (inner, label)
        )

    return excludes
