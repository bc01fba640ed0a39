"""mem's server and hooks in one JSON settings file."""

from collections.abc import Iterator, Sequence

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.clients.catalog import Client
from recall.clients.document import Document, Place
from recall.clients.jsonc import parse
from recall.clients.launcher import hook_kind, hook_tail, our_servers, server_to_write, shell_words


class JsonSettings:
    """`found` notes what the text cannot show later: which empty parts were there before mem's entries."""

    def __init__(self, client: Client, name: str, text: str, newline: str) -> None:
        self._client, self._name = client, name
        self._has_server, self._has_hooks = name == client.server_file, name == client.hook_file
        self._version = client.hook_file_version if self._has_hooks else 0
        self._padding = ""
        if parse(text, name) is None:
            self._padding = ("" if text[-1:] in ("", "\r", "\n") else newline) + "{}" + newline
        self._original = text
        self._document = Document(text + self._padding, name, newline)
        self.warnings: list[str] = []

    def is_connected(self) -> bool:
        return bool(self._servers() or any(self._hooks()))

    def found(self) -> Json:
        document = self._document
        blanks = {"/".join(map(str, place)): document.blank(place) for place in self._containers()}
        found: Json = {"blanks": {key: text for key, text in blanks.items() if text}, "padding": self._padding}
        if self._version:
            found["hadVersion"] = document.has(("version",))
            found["hadHooks"] = bool(document.get(("hooks",)))
        return {key: value for key, value in found.items() if value}

    def connect(self, launcher: Sequence[str]) -> str:
        for place, kind in self._containers().items():
            if self._document.has(place) and not isinstance(self._document.get(place), kind):
                shape = "an object, in { }" if kind is dict else "a list, in [ ]"
                raise MemError(f"`{'.'.join(map(str, place))}` in {self._name} must be {shape}.", "Correct it.")
        if self._has_server:
            self._connect_server(launcher)
        if self._has_hooks:
            self._connect_hooks(launcher)
        return self._document.text

    def disconnect(self, found: Json) -> str | None:
        """The text without mem, or None if the file was there for mem alone."""
        document, blanks = self._document, found.get("blanks", {})
        before = document.text
        while names := self._servers():
            self._remove((self._client.servers_key, names[0]), blanks)
        while place := next((place for place, command in self._hooks() if hook_tail(command)), None):
            self._remove(place, blanks)
        self.warnings += [
            f"{self._name} still runs mem in a command of your own: {command}" for _, command in self._hooks()
        ]
        if document.text == before:
            return self._original
        needs_version = found.get("hadVersion") or (document.get(("hooks",)) and not found.get("hadHooks"))
        if self._version and document.has(("version",)) and not needs_version:
            self._remove(("version",), blanks)
        if "" not in blanks and document.blank(()) == document.text.strip():
            return None
        return document.text.removesuffix(found.get("padding", ""))

    def _connect_server(self, launcher: Sequence[str]) -> None:
        client, document = self._client, self._document
        servers = document.get((client.servers_key,)) or {}
        name, fields = server_to_write(servers, client, launcher)
        if name in servers:
            for key, value in fields.items():
                document.put((client.servers_key, name, key), value)
        else:
            typed = {"type": client.server_type} if client.server_type else {}
            document.put((client.servers_key, name), typed | fields)

    def _connect_hooks(self, launcher: Sequence[str]) -> None:
        client, document = self._client, self._document
        if self._version and not document.has(("version",)):
            document.put(("version",), self._version)
        start = shell_words(launcher, powershell=client.windows_powershell)
        for place, command in list(self._hooks()):
            if tail := hook_tail(command):
                document.put((*place, "command"), start + tail)
        present = {(place[1], hook_kind(command)) for place, command in self._hooks()}
        for hook in client.hooks:
            if (hook.event, hook.kind) in present:
                continue
            entry = client.hook_entry(hook, " ".join([start, "hook", hook.kind, *client.hook_flags]))
            if document.has(("hooks", hook.event)):
                document.add(("hooks", hook.event), entry)
            else:
                document.put(("hooks", hook.event), [entry])

    def _remove(self, place: Place, blanks: Json) -> None:
        """Remove an item, then whatever was there only to hold it."""
        document, parent = self._document, place[:-1]
        document.remove(place)
        if document.blank(parent) is None:
            return
        if original := blanks.get("/".join(map(str, parent))):
            document.rewrite(parent, original)
        elif parent:
            is_group = len(parent) > 2
            self._remove(parent[:-1] if is_group else parent, blanks)

    def _containers(self) -> dict[Place, type]:
        places: dict[Place, type] = {(): dict}
        if self._has_server:
            places[(self._client.servers_key,)] = dict
        if self._has_hooks:
            places[("hooks",)] = dict
            places |= {("hooks", hook.event): list for hook in self._client.hooks}
        return places

    def _servers(self) -> list[str]:
        servers = self._document.get((self._client.servers_key,))
        return our_servers(servers, self._client) if self._has_server and isinstance(servers, dict) else []

    def _hooks(self) -> Iterator[tuple[Place, str]]:
        """Each hook that runs mem, with its command."""
        events = self._document.get(("hooks",))
        for event, entries in events.items() if self._has_hooks and isinstance(events, dict) else ():
            for place, handler in _handlers(("hooks", event), entries):
                if hook_kind(handler.get("command")):
                    yield place, handler["command"]


def _handlers(place: Place, entries: object) -> Iterator[tuple[Place, Json]]:
    for at, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, dict):
            yield (*place, at), entry
            yield from _handlers((*place, at, "hooks"), entry.get("hooks"))
