"""Read frontmatter as people write it, which is often not valid YAML."""

import re

from indexer.base.data import parse_yaml
from indexer.base.errors import MemError

_KEY = re.compile(r"""([ \t]*+)["']?(\w[\w .-]{0,60}+)["']?:(?:[ \t]++(.*))?$""")
_BARE_KEY = re.compile(r"[a-z][a-z0-9_-]*+:(?: |$)")
_BLOCK_SCALARS = frozenset({"|", "|-", "|+", ">", ">-", ">+"})
_MAX_LINES = 500
_GLOB_KEYS = ("paths", "globs", "applyto")


def split_frontmatter(text: str) -> tuple[dict[str, str], int]:
    """Return the values as typed, and the number of lines that the frontmatter takes.

    A list is joined with ", ". A nested key is given under its own name, unless the top level has it too.
    """
    lines = text.split("\n", _MAX_LINES)[:_MAX_LINES]
    opened = lines[0].rstrip() == "---"
    for index in range(opened, len(lines)):
        line = lines[index].rstrip()
        if line == "---" or (opened and line == "..."):
            inside = lines[opened:index]
            values = _values(inside)
            # One `word: text` line above a rule is more likely prose.
            if len(values) >= 2 or (opened and (values or all(_KEY.match(line) for line in inside if line.strip()))):
                return values, index + 1
            break
        if not _may_be_yaml(line, opened=opened, first=index == opened):
            break
    return {}, 0


def frontmatter_globs(text: str) -> str:
    """The files that a rule applies to, as Claude Code, Cursor and Copilot list them, separated by commas."""
    values = (value for key, value in split_frontmatter(text)[0].items() if key.lower() in _GLOB_KEYS)
    lists = (re.sub(r"[ \t]#[^,]*+", "", value).strip() for value in values)
    return ",".join(listed[1:-1] if listed[:1] + listed[-1:] == "[]" else listed for listed in lists if listed)


def _may_be_yaml(line: str, *, opened: bool, first: bool) -> bool:
    if not opened:
        return bool(_BARE_KEY.match(line)) or (not first and line.startswith((" ", "\t", "- ")))
    if first and line and not line.startswith("#"):
        return bool(_KEY.match(line))
    return not line.startswith(("##", "```", "~~~", "**", "- **"))


def _values(lines: list[str]) -> dict[str, str]:
    """Key by key. As one document, `title: Fix: retries` would spoil every key, and `title: Fix #12` lose its end."""
    top: dict[str, list[str]] = {}
    nested: dict[str, list[str]] = {}
    pieces: list[str] = []
    key_indent, in_scalar = 0, False
    for line in lines:
        stripped = line.strip()
        continues = in_scalar and len(line) - len(line.lstrip()) > key_indent
        if not stripped or (stripped.startswith("#") and not continues):
            continue
        if not continues and (key := _KEY.match(line.rstrip())):
            value = key[3] or ""
            key_indent, in_scalar = len(key[1]), bool(value)
            pieces = [] if not value or value in _BLOCK_SCALARS else [value]
            (nested if key_indent else top)[key[2].strip()] = pieces
        elif not continues and stripped.startswith("- "):
            pieces.append((", " if pieces else "") + _unquoted(stripped[2:].strip()))
        else:
            pieces.append((" " if pieces else "") + stripped)
    return {key: _unquoted("".join(pieces)) for key, pieces in (nested | top).items()}


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "\"'" or value[-1] != value[0]:
        return value
    if value.count(value[0]) == 2 and "\\" not in value:  # With nothing escaped, the parser would only cost time.
        return value[1:-1]
    # In "C:\temp\new", people mean no tab and no line end. So only a quote or a backslash can be escaped.
    escaped = re.sub(r'(\\["\\])|\\', lambda found: found[1] or "\\\\", value) if value[0] == '"' else value
    try:
        return str(parse_yaml(f"key: {escaped}", "The value")["key"])
    except MemError:
        return value
