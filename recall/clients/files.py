"""A client's settings files: read without losing a byte, and changed all together or not at all."""

import difflib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from indexer.base.errors import MemError, describe
from indexer.base.storage import MIB, read_bytes, remove_drafts, remove_file, write_atomic
from indexer.base.text import decode
from indexer.secrets import mask
from recall.project.root import Project

MAX_SETTINGS_BYTES = 4 * MIB


class SettingsFile:
    """`before` and `after` are its bytes, or None for no file. `text` keeps each line's own ending."""

    def __init__(self, project: Project, name: str) -> None:
        self.name, self.path = name, project.path(name)
        self._root = project.root
        try:
            self.before = read_bytes(self.path, MAX_SETTINGS_BYTES) if self.path.exists() else None
            decoded = decode(self.before or b"")
            self.encoding = decoded.encoding if decoded.encoding.startswith("utf") else "utf-8"  # As clients read it.
            self._errors = "surrogateescape" if self.encoding == "utf-8" else "surrogatepass"
            text = (self.before or b"").decode(self.encoding, self._errors)
        except (OSError, MemError, UnicodeError) as error:
            raise MemError(f"Cannot read {name}: {describe(error)}") from error
        self.text, self.newline = text.removeprefix("\ufeff"), decoded.newline
        self._mark = text[: len(text) - len(self.text)]
        self.after = self.before

    def propose(self, text: str | None) -> None:
        if text != self.text or self.before is not None:
            self.after = None if text is None else (self._mark + text).encode(self.encoding, self._errors)

    @property
    def action(self) -> str:
        if self.before == self.after:
            return "unchanged"
        return "created" if self.before is None else "deleted" if self.after is None else "updated"

    def diff(self) -> str:
        """Settings often hold other servers' tokens, so those are masked."""
        old, new = (re.findall(r".*\n|.+", mask(decode(data or b"").text)) for data in (self.before, self.after))
        old_name = "/dev/null" if self.before is None else f"a/{self.name}"
        new_name = "/dev/null" if self.after is None else f"b/{self.name}"
        lines = difflib.unified_diff(old, new, old_name, new_name)
        return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)

    def store(self, data: bytes | None) -> None:
        if data is not None:
            write_atomic(self.path, data)
            return
        try:
            remove_file(self.path)
        except OSError as error:
            raise MemError(f"Cannot delete {self.name}: {describe(error)}", "Check the permissions.") from error
        with suppress(OSError):  # A folder that holds anything else stays.
            for folder in PurePosixPath(self.name).parents[:-1]:
                if self._root / folder not in self.path.parents:  # Reached through a link.
                    break
                (self._root / folder).rmdir()


def store_all(files: Sequence[SettingsFile]) -> None:
    """The caller holds the project folder's lock."""
    stored: list[SettingsFile] = []
    try:
        for file in files:
            remove_drafts(file.path.parent)
            if file.after != file.before:
                file.store(file.after)
                stored.append(file)
    except BaseException:
        for file in stored:
            file.store(file.before)
        raise
