"""Who may use a project's `mem serve`. Only a hash of each token is kept, outside the project."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.project.folders import state_folder
from recall.project.root import Project
from recall.project.shapes import fits
from recall.project.state import editing_state, read_state
from recall.project.times import timestamp

_SHAPE = [{"id": str, "name": str, "added": str, "tokenSha256": str}]


class Member(NamedTuple):
    name: str
    added: str
    folder: Path  # Named at random, so whoever gets the name next inherits nothing.

    @property
    def notes_folder(self) -> Path:
        return self.folder / "home-notes"


class Members:
    def __init__(self, project: Project) -> None:
        self.folder = state_folder() / "servers" / project.state_file.stem
        self._file = self.folder / "members.json"

    def all(self) -> list[Member]:
        return [self._member(row) for row in self._rows(read_state(self._file))]

    def with_token(self, token: str) -> Member | None:
        """Read afresh each time, so that a removal holds from the next request."""
        given = _hashed(token).encode()
        rows = self._rows(read_state(self._file))
        return next((self._member(r) for r in rows if hmac.compare_digest(r["tokenSha256"].encode(), given)), None)

    def add(self, name: str) -> tuple[Member, str]:
        """The member, and their token, which cannot be had again."""
        if not re.fullmatch(r"\w[\w.@-]{0,39}", name):
            raise MemError(f"{name[:60]!r} cannot name a member.", "Use up to 40 letters, digits, dots and dashes.")
        with self._editing() as rows:
            if taken := _named(rows, name):
                remedy = f"For a new token, run: mem member add {taken['name']} --renew"
                raise MemError(f"{taken['name']} is a member already.", remedy)
            rows.append({"id": secrets.token_hex(8), "name": name, "added": timestamp()})
            return self._member(rows[-1]), _give_token(rows[-1])

    def renew(self, name: str) -> tuple[Member, str]:
        """Replace the token, and keep the notes."""
        with self._editing() as rows:
            row = _existing(rows, name)
            return self._member(row), _give_token(row)

    def remove(self, name: str) -> Member:
        with self._editing() as rows:
            row = _existing(rows, name)
            rows.remove(row)
            return self._member(row)

    @contextmanager
    def _editing(self) -> Iterator[list[Json]]:
        with editing_state(self._file) as state:
            state["members"] = self._rows(state)
            yield state["members"]

    def _rows(self, state: Json) -> list[Json]:
        rows: list[Json] = state.get("members", [])
        if not fits(rows, _SHAPE) or not all(row["id"].isalnum() for row in rows):
            raise MemError(f"{self._file} is damaged.", "Correct it, or delete it and add the members again.")
        return rows

    def _member(self, row: Json) -> Member:
        return Member(row["name"], row["added"], self.folder / "members" / row["id"])


def _named(rows: list[Json], name: str) -> Json | None:
    return next((row for row in rows if row["name"].casefold() == name.casefold()), None)


def _existing(rows: list[Json], name: str) -> Json:
    if (row := _named(rows, name)) is None:
        raise MemError(f"There is no member {name[:60]!r}.", "See them with: mem member list")
    return row


def _give_token(row: Json) -> str:
    token = "mem_" + secrets.token_hex(24)
    row["tokenSha256"] = _hashed(token)
    return token


def _hashed(token: str) -> str:
    # 192 random bits cannot be guessed, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
