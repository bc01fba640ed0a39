"""What lies in a source and is not searched."""

from collections import Counter
from posixpath import basename, splitext
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.words import quote_word
from indexer.selection import is_document
from recall.entries.catalog import SourcePlace, files_in, source_places, source_selection
from recall.project.git import git_paths
from recall.project.root import Project
from recall.project.wording import list_some

# Nobody expects pictures, code or settings to be searched, so they need no attention.
_NOT_PROSE = frozenset(
    """png jpg jpeg gif svg webp ico avif mp3 mp4 mov webm woff woff2 ttf otf eot drawio excalidraw puml mmd dot
    css scss js jsx mjs cjs ts tsx vue svelte py pyi pyc typed go mod sum rs java kt c h cc cpp hpp cs rb php swift
    sh bat ps1 sql json ndjson yaml yml toml ini cfg conf xml lock map""".split()  # noqa: SIM905
)


class Unread(NamedTuple):
    source: SourcePlace
    endings: Counter[str]  # Of the files that are no documents.
    folders: list[str]  # Taken for copies.

    def notes(self) -> list[str]:
        """For the person who has just added the source."""
        notes = [self.about_endings(self.endings)] if self.endings else []
        if self.folders:
            notes.append(f"Passed over as copies: {list_some(self.folders)}. To read one, add it as a source.")
        return notes

    def about_endings(self, endings: Counter[str]) -> str:
        counts = ", ".join(f"{ending} ({count:,})" for ending, count in endings.most_common(30))
        return f"Not read in {self.source.label}: {counts}. Only Markdown, reStructuredText and AsciiDoc are."


def unread_in_sources(project: Project, only: str | None = None) -> list[Unread]:
    places = source_places(project, [])
    return [_unread(place, places) for place in places if place.is_registered and only in (None, place.label)]


def unread_findings(project: Project) -> list[MemError]:
    """What may be somebody's notes, each with the command that settles it."""
    findings = []
    for unread in unread_in_sources(project):
        add = "mem source add --external" if unread.source.is_external else "mem source add"
        exclude = f"{add} {quote_word(unread.source.label)} --exclude"
        if prose := Counter({ending: n for ending, n in unread.endings.items() if ending[1:] not in _NOT_PROSE}):
            glob = quote_word(f"*{prose.most_common(1)[0][0]}")
            findings.append(MemError(unread.about_endings(prose), f"Convert them, or exclude them: {exclude} {glob}"))
        for folder in unread.folders:
            if _has_tracked_documents(project, folder):
                cause = f"{folder} was taken for a copy, but git tracks documents in it."
                findings.append(MemError(cause, f"{add} {quote_word(folder)}, or else: {exclude} {quote_word(folder)}"))
    return findings


def _unread(place: SourcePlace, places: list[SourcePlace]) -> Unread:
    selection = source_selection(place, places)
    files_in(place, selection, [])
    others = (label for label in selection.other_files if not is_document(label) and not selection.is_excluded(label))
    endings = Counter(filter(None, (splitext(label)[1] for label in others if not basename(label).startswith("."))))
    return Unread(place, endings, sorted(selection.passed_over))


def _has_tracked_documents(project: Project, folder: str) -> bool:
    return any(map(is_document, git_paths(project.root, "ls-files", "-z", "--", folder) or ()))
