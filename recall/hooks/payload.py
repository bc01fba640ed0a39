"""What a client sends. Any field may be missing, or of another type than expected."""

import json

MAX_BYTES = 16 * 1024 * 1024


class Payload:
    def __init__(self, value: object) -> None:
        self._fields: dict[str, object] = value if isinstance(value, dict) else {}

    @classmethod
    def parse(cls, data: bytes) -> "Payload":
        if len(data) > MAX_BYTES:
            raise ValueError("The input is larger than the limit of 16 MiB, so it was passed over.")
        try:
            text = data.decode(json.detect_encoding(data))
        except UnicodeError:
            from indexer.base.data import json_text

            text = json_text(data)
        try:
            value = json.loads(text.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise ValueError(f"The input is not valid JSON: {error}.") from error
        if not isinstance(value, dict):
            raise ValueError("The input is not a JSON object.")
        return cls(value)

    def get(self, key: str) -> object:
        return self._fields.get(key)

    def optional_text(self, *keys: str) -> str | None:
        """The first of these fields that is text."""
        return next((value for key in keys if isinstance(value := self._fields.get(key), str)), None)

    def text(self, *keys: str) -> str:
        return self.optional_text(*keys) or ""

    def part(self, key: str) -> "Payload":
        return Payload(self._fields.get(key))

    def items(self, key: str) -> list[object]:
        value = self._fields.get(key)
        return value if isinstance(value, list) else []

    @property
    def folder(self) -> str:
        """Where the agent stands."""
        return self.text("cwd") or str(next(iter(self.items("workspace_roots")), "."))
