"""mem's server in Codex's `config.toml`.

Tables are added and removed as lines of text, since tomlkit deletes a table together with the comments
that stand above the next one. It changes values, and inline tables.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import tomlkit

from indexer.base.data import Json, parse_toml
from indexer.base.errors import MemError
from recall.clients.catalog import Client
from recall.clients.launcher import our_servers, server_to_write

# Codex starts a server with few variables. Without these, its mem would use other folders than the user's.
VARIABLES = ["MEM_HOME", "MEM_CACHE_DIR", "XDG_CACHE_HOME", "XDG_STATE_HOME", "HF_HOME"]


class TomlSettings:
    def __init__(self, client: Client, name: str, text: str, newline: str) -> None:
        self._client, self._name, self._text, self._newline = client, name, text, newline
        self._key = client.servers_key
        self._servers = self._parse(text).get(self._key, {})
        self.warnings: list[str] = []

    def is_connected(self) -> bool:
        return isinstance(self._servers, dict) and bool(our_servers(self._servers, self._client))

    def found(self) -> Json:
        return {} if self._text else {"empty": True}

    def connect(self, launcher: Sequence[str]) -> str:
        if not isinstance(self._servers, dict):
            raise MemError(f"`{self._key}` in {self._name} must be a table.", "Correct it.")
        name, fields = server_to_write(self._servers, self._client, launcher)
        server = self._servers.get(name, {})
        listed = server.get("env_vars", [])
        if not isinstance(listed, list):
            raise MemError(f"`env_vars` in {self._name} must be a list.", "Correct it.")
        fields["env_vars"] = listed + [variable for variable in VARIABLES if variable not in listed]
        changed = {key: value for key, value in fields.items() if server.get(key) != value}
        if not changed:
            return self._text
        if server:
            text = self._edited(lambda servers: servers[name].update(changed))
        elif any(keys == (self._key,) and not is_header for keys, is_header, _ in _statements(self._text)):
            text = self._edited(lambda servers: servers.update({name: fields}))
        else:
            text = self._appended(f"[{self._key}.{name}]\n{tomlkit.dumps(fields)}")
        return self._checked(text, self._servers | {name: server | fields})

    def disconnect(self, found: Json) -> str | None:
        """The text without mem, or None if the file was there for mem alone."""
        if not self.is_connected():
            return self._text
        names = our_servers(self._servers, self._client)
        kept: list[str] = []
        for keys, is_header, lines in _statements(self._text):
            if keys[:2] not in [(self._key, name) for name in names]:
                kept.append(lines)
            elif is_header and kept and kept[-1] in ("\n", "\r\n"):
                kept.pop()
        text = "".join(kept)
        if text == self._text:  # They stand in an inline table.
            text = self._edited(lambda servers: [servers.pop(name) for name in names])
        elif not self._text.endswith("\n"):
            text = re.sub(r"\r?\n\Z", "", text)
        self._checked(text, {name: server for name, server in self._servers.items() if name not in names})
        return text if text or found.get("empty") else None

    def _appended(self, table: str) -> str:
        """A file that lacked its last line end still does, so that removal can tell."""
        if self._text:
            table = "\n" + table if self._text.endswith("\n") else "\n\n" + table.removesuffix("\n")
        return self._text + table.replace("\n", self._newline)

    def _edited(self, change: Callable[[Any], object]) -> str:
        try:
            document = tomlkit.parse(self._text)
            change(document[self._key])
        except tomlkit.exceptions.TOMLKitError as error:
            raise self._too_unusual() from error
        return tomlkit.dumps(document)

    def _checked(self, text: str, servers: Json) -> str:
        """Refuse a result that means anything but the old settings with these servers."""
        try:
            written: Json = {self._key: {}} | self._parse(text)
        except MemError as error:
            raise self._too_unusual() from error
        if written != self._parse(self._text) | {self._key: servers}:
            raise self._too_unusual()
        return text

    def _parse(self, text: str) -> Json:
        return parse_toml(text, self._name, parse_float=str)  # As floats, two `nan` would differ.

    def _too_unusual(self) -> MemError:
        return MemError(
            f"The servers in {self._name} are laid out in a way that mem cannot edit.",
            f"Give each a table of its own, as in [{self._key}.NAME].",
        )


def _statements(text: str) -> Iterator[tuple[tuple[str, ...], bool, str]]:
    """Valid TOML in pieces: the full key (none for comments and blank lines), whether a header, the text."""
    table: tuple[str, ...] = ()
    lines = ""
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        may_end = not lines or re.search(r"""[\]}]|'''|\"\"\"""", line)
        lines += line
        try:
            parsed = parse_toml(lines, "A statement") if may_end else None
        except MemError:
            continue
        if parsed is None:
            continue
        if not parsed:
            yield (), False, lines
        elif lines.lstrip().startswith("["):
            table = _keys(parsed)
            yield table, True, lines
        else:
            key = re.match(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^="'])*=""", lines)
            assert key
            yield table + _keys(parse_toml(key[0] + "0", "A key")), False, lines
        lines = ""


def _keys(nested: object) -> tuple[str, ...]:
    keys = []
    while isinstance(nested, dict) and nested:
        key, nested = next(iter(nested.items()))
        keys.append(key)
    return tuple(keys)
