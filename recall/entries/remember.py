"""Appending an entry."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.storage import append_text, read_text, write_atomic
from indexer.base.text import one_line, unify_newlines, well_formed
from indexer.entries import ID_LENGTH, Entry
from indexer.markdown import inert_body
from indexer.secrets import refuse_secrets
from indexer.sources import find_files, read_entries
from recall.entries.catalog import FILE_BY_TYPE, read_markdown
from recall.entries.layout import Layout, folder_of, is_in_log, layout_of, own_file
from recall.entries.similarity import most_alike, nearby_entries, wording
from recall.entries.supersession import link_to, successors
from recall.entries.templates import HEADERS, prepare_for_git
from recall.entries.view import View, undated
from recall.project.root import MEMORY, Project
from recall.project.times import today
from recall.stores.bmad.files import is_named_by_a_receipt, limit_warnings

MAX_TITLE = 280
MAX_ENTRY = 100_000


@dataclass(frozen=True)
class EntrySummary:
    id: str
    type: str
    ref: str
    source_file: str
    line: int
    end_line: int


@dataclass(frozen=True)
class Remembered:
    written: EntrySummary
    duplicate: bool = False  # The entry was already there, and `written` is that one.
    similar: list[EntrySummary] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def summarise(entry: Entry) -> EntrySummary:
    return EntrySummary(entry.id, entry.type, entry.title, entry.file, entry.line, entry.end_line)


class Destination(NamedTuple):
    """Where entries are written: a project's memory, or the brain."""

    view: View
    folder: Path
    label: str
    is_private: bool = False

    @property
    def layout(self) -> Layout:
        return Layout.LOGS if self.is_private else layout_of(self.view.project)

    def path(self, name: str) -> Path:
        return (self.folder / name).resolve() if self.is_private else self.view.project.path(f"{self.label}/{name}")


def project_destination(view: View) -> Destination:
    return Destination(view, view.project.path(MEMORY), MEMORY)


def remember(
    destination: Destination,
    entry_type: str,
    title: str,
    body: str = "",
    fields: Iterable[tuple[str, str]] = (),
    supersedes: Sequence[str] = (),
) -> Remembered:
    if entry_type not in FILE_BY_TYPE:
        raise MemError(f"{entry_type!r} is not a type of entry.", f"Use one of: {', '.join(FILE_BY_TYPE)}.")
    view, name = destination.view, FILE_BY_TYPE[entry_type]
    replaced = [view.entry(reference) for reference in supersedes]
    section = format_section(entry_type, title, body, fields, replaced)
    label = f"{destination.label}/{name}"
    layout = destination.layout
    with locked(destination.folder, private=destination.is_private):
        if not destination.is_private:
            prepare_for_git(destination.folder)
        if layout is Layout.FILES:
            entry, duplicate = _write_own_file(destination, name, section)
        else:
            entry, duplicate = _append_to_log(destination, name, section, HEADERS[entry_type])
    similar = most_alike(view.corpus, entry, leaving_out=replaced)
    warnings = list(view.warnings)
    if entry.file == label:
        warnings += limit_warnings(label, destination.path(name).stat().st_size)
    return Remembered(summarise(entry), duplicate, [summarise(other) for other in similar], warnings)


def new_id() -> str:
    return os.urandom(ID_LENGTH // 2).hex()


def format_marker(entry_id: str, replaced: Sequence[Entry]) -> str:
    """An entry's last line. It is unique, because git's union merge drops lines that both sides end with."""
    return " ".join(["<!-- mem:id", entry_id, *(f"supersedes:{link_to(old)}" for old in replaced), "-->"])


def format_section(
    entry_type: str, title: str, body: str, fields: Iterable[tuple[str, str]], replaced: Sequence[Entry]
) -> str:
    title = one_line(well_formed(title))
    if not title or len(title) > MAX_TITLE:
        raise MemError(f"A title needs 1 to {MAX_TITLE} characters.", "Put the details in the body.")
    if entry_type != "pattern" and undated(title) == title:
        title = f"{today()} — {title}"
    lines = [_format_field(name, value) for name, value in fields]
    lines += [_format_field("Supersedes", f"{old.id} ({undated(old.title)})") for old in replaced]
    body = unify_newlines(well_formed(body)).strip("\n").rstrip()
    if len(body) + sum(map(len, lines)) > MAX_ENTRY:
        raise MemError(
            f"The entry is longer than the limit of {MAX_ENTRY:,} characters.",
            "Keep it as a file, and run: mem source add FILE",
        )
    if "\0" in title + body + "".join(lines):
        raise MemError("The text holds a NUL character, which would make the file binary.", "Take it out.")
    refuse_secrets(title, body, *lines)
    entry_id = new_id()
    # A union merge shuffles entries that have four lines in a row in common, as fields and blank lines often are.
    if body or len(lines) > 1:
        lines[::3] = [_tagged(line, entry_id) for line in lines[::3]]
    # Formatters want a blank line between blocks, but none within a list, which the fields would continue.
    gap = "\n" if re.search(r"(?m)^- .*(?:\n  .*)*\Z", body[-2000:]) else "\n\n"
    content = gap.join(filter(None, [inert_body(body), "\n".join(lines)]))
    parts = [f"### {_inert_title(title)}", content, format_marker(entry_id, replaced)]
    return "\n" + "\n\n".join(filter(None, parts)) + "\n"


def _tagged(field: str, entry_id: str) -> str:
    """The tag goes on the first line, since a later one may close a fence."""
    first, line_end, rest = field.partition("\n")
    return f"{first} <!-- mem:of {entry_id[:6]} -->{line_end}{rest}"


def _append_to_log(destination: Destination, name: str, section: str, header: str) -> tuple[Entry, bool]:
    """The entry, and whether it was there already. The caller holds the folder's lock."""
    path, label = destination.path(name), f"{destination.label}/{name}"
    before = read_text(path) or header
    entries = read_markdown(label, before.removesuffix("\n") + "\n" + section, [])
    alone = read_markdown(label, section, [])
    if len(alone) != 1 or not entries or entries[-1].text_hash != alone[0].text_hash:
        raise MemError(
            f"The entry would run together with the end of {label}.",
            "Close the code fence or comment that is open there, and try again.",
        )
    *earlier, entry = entries
    if twin := _standing_twin(destination.view, entry, [*earlier, *_in_own_files(destination, name, entry)]):
        return twin, True
    if any(other.title == entry.title for other in earlier):
        _refuse_heading_with_bmad_receipt(destination.view.project, entry)
    append_text(path, section, header=header)
    return entry, False


def _write_own_file(destination: Destination, name: str, section: str) -> tuple[Entry, bool]:
    """As `_append_to_log`, for the layout `files`."""
    view, log, text = destination.view, f"{destination.label}/{name}", section.lstrip("\n")
    file = own_file(name, read_markdown(log, section, [])[0])
    (entry,) = read_markdown(f"{destination.label}/{file}", text, [])
    if twin := _standing_twin(view, entry, view.corpus.find("file", [log]) + _in_own_files(destination, name, entry)):
        return twin, True
    write_atomic(destination.path(file), text.encode())
    return entry, False


def _in_own_files(destination: Destination, name: str, entry: Entry) -> list[Entry]:
    """Those that could be twins of the entry: what the index finds near it, and what was written since."""
    view, log, folder = destination.view, f"{destination.label}/{name}", destination.folder / folder_of(name)
    if destination.is_private or not folder.is_dir():
        return []
    known = {file.label for file in view.files}
    files = find_files(str(folder), folder_of(log), str(view.project.root), read_markdown, [])
    newer = [other for file in files if file.label not in known for other in read_entries(file, [])]
    near = [*view.corpus.find("title", [entry.title]), *nearby_entries(view.corpus, entry)]
    return [other for other in near if other.file != log and is_in_log(other, log)] + newer


def _standing_twin(view: View, entry: Entry, earlier: Iterable[Entry]) -> Entry | None:
    words = wording(entry)
    twins = [other for other in earlier if wording(other) == words]
    replaced = successors(view.corpus, twins)
    return next((twin for twin in twins if twin.id not in replaced), None)


def _refuse_heading_with_bmad_receipt(project: Project, entry: Entry) -> None:
    """BMAD+ knows a section by its heading alone, so a second one would void the first one's receipt."""
    if is_named_by_a_receipt(project, entry.file, entry.title):
        raise MemError(f"A BMAD+ receipt rests on there being one heading {entry.title!r}.", "Choose another title.")


def _inert_title(title: str) -> str:
    """Markdown would drop closing hashes, and hide a comment."""
    return re.sub(r"(?<= )(#+)$", r"\\\1", title).replace("<!--", "\\<!--")


def _format_field(name: str, value: str) -> str:
    name, value = one_line(well_formed(name)), unify_newlines(well_formed(value)).strip()
    if not name or not value or "*" in name:
        raise MemError(f"The field {name!r} needs a plain name and a value.", "Write it as NAME=VALUE.")
    first, _, rest = value.partition("\n")
    return "\n  ".join([f"- **{name}**: {first}", *(inert_body(rest).split("\n") if rest else [])])
