"""Answers a client's first questions without the SDK, which takes over a second to load.

Codex waits one second for a server's tools, and then starts work without them. The answers come from `listing.json`,
which `make surface` writes, and a test holds them equal to the SDK's. What is in doubt goes to the SDK.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

from recall.project.version import VERSION

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
ENVELOPE_VERSION = "2026-07-28"  # It has no handshake: each request names the version.
LISTING_FILE = Path(__file__).with_name("listing.json")
OPENING_ID = "mem-opening"

_RESERVED = "io.modelcontextprotocol/"
_SERVER = {"name": "mem", "version": VERSION}
_CAPABILITIES = {"prompts": {"listChanged": False}, "tools": {"listChanged": False}}
_LISTS = {"prompts/list": "prompts", "tools/list": "tools"}
_Json = dict[str, Any]


class Handled(NamedTuple):
    """What becomes of one line from the client."""

    reply: str = ""
    for_sdk: str = ""


class Greeter:
    def __init__(self) -> None:
        self._listing = json.loads(LISTING_FILE.read_bytes())
        self._is_first = True
        self._version = ""  # Stays empty if the SDK had to answer the first line.

    def handle(self, line: str) -> Handled:
        is_first, self._is_first = self._is_first, False
        request = _read_request(line)
        if request is None:
            return Handled(for_sdk=line)
        method, params = request["method"], request.get("params", {})
        if is_first and method == "initialize" and _is_handshake(params):
            asked = params["protocolVersion"]
            self._version = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1]
            agreed = {"protocolVersion": self._version, "capabilities": {}, "clientInfo": _SERVER}
            return Handled(_reply(request, self._initialized()), _opening(method, agreed))
        if is_first and method == "server/discover" and _is_envelope(params):
            self._version = ENVELOPE_VERSION
            return Handled(_reply(request, self._discovered()), _opening(method, params))
        if method in _LISTS and params.keys() <= {"_meta"}:
            listed = {_LISTS[method]: self._listing[_LISTS[method]]}
            if self._version == ENVELOPE_VERSION and _is_envelope(params):
                return Handled(_reply(request, _enveloped(listed)))
            if self._version in HANDSHAKE_VERSIONS and f"{_RESERVED}protocolVersion" not in _meta(params):
                return Handled(_reply(request, listed))
        return Handled(for_sdk=line)

    def _initialized(self) -> _Json:
        return {
            "protocolVersion": self._version,
            "capabilities": _CAPABILITIES,
            "serverInfo": _SERVER,
            "instructions": self._listing["instructions"],
        }

    def _discovered(self) -> _Json:
        return _enveloped(
            {
                "supportedVersions": [ENVELOPE_VERSION],
                "capabilities": _CAPABILITIES,
                "instructions": self._listing["instructions"],
            }
        )


def _read_request(line: str) -> _Json | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match message:
        case {"jsonrpc": "2.0", "id": bool()}:
            return None
        case {"jsonrpc": "2.0", "id": int() | str(), "method": str()} if isinstance(message.get("params", {}), dict):
            return dict(message)
    return None


def _is_handshake(params: _Json) -> bool:
    match params:
        case {"protocolVersion": str(), "capabilities": dict(), "clientInfo": {"name": str(), "version": str()}}:
            return True
    return False


def _meta(params: _Json) -> _Json:
    meta = params.get("_meta")
    return meta if isinstance(meta, dict) else {}


def _is_envelope(params: _Json) -> bool:
    meta = _meta(params)
    has_capabilities = isinstance(meta.get(f"{_RESERVED}clientCapabilities"), dict)
    return has_capabilities and meta.get(f"{_RESERVED}protocolVersion") == ENVELOPE_VERSION


def _enveloped(result: _Json) -> _Json:
    stamp = {f"{_RESERVED}serverInfo": _SERVER}
    return result | {"resultType": "complete", "ttlMs": 0, "cacheScope": "private", "_meta": stamp}


def _reply(request: _Json, result: _Json) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}) + "\n"


def _opening(method: str, params: _Json) -> str:
    """The first request again, so that the SDK speaks the version that was agreed. Its answer is dropped."""
    return json.dumps({"jsonrpc": "2.0", "id": OPENING_ID, "method": method, "params": params}) + "\n"
