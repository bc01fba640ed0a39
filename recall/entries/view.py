"""A project's entries as they are right now."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from indexer.base.errors import BusyError, MemError
from indexer.base.text import clip, one_line, well_formed
from indexer.corpus import Corpus, Progress
from indexer.entries import Entry
from indexer.sources import SourceFile
from recall.entries.catalog import memory_files
from recall.project.root import Project
from recall.project.wording import list_some


class View(NamedTuple):
    project: Project
    name: str  # Of its index.
    files: Sequence[SourceFile]
    corpus: Corpus
    warnings: list[str]
    is_indexed: bool
    hurried: bool  # Whoever asked cannot wait, as in a hook.
    index_failure: MemError | None = None  # Why the files were read without the index.

    def entries(self, types: Collection[str] = ()) -> list[Entry]:
        """Those of the given types, or else all but the journal's events."""
        return self.corpus.find("type", types) if types else [e for e in self.corpus.entries() if not e.is_event]

    def absent_types(self, types: Collection[str]) -> list[str]:
        """A warning about types that were asked for and that no entry has, which is often a slip of the hand."""
        absent = [name for name in types if not self.entries([name])]
        if not absent or not self.corpus.size:
            return []
        present = sorted({entry.type for entry in self.entries()})
        return [f"No entry has the type {list_some(absent)}. The types here: {list_some(present, 12)}."]

    def named(self, reference: str) -> list[Entry]:
        """The entries with this id, or else this exact heading, or else this id prefix."""
        reference = well_formed(reference).strip()
        return (
            self.corpus.find("id", [reference.lower()])[:1]
            or self.corpus.find("title", [reference])
            or self._with_undated_title(reference)
            or self.corpus.with_id_prefix(reference.lower() if reference else "-")
        )

    def entry(self, reference: str) -> Entry:
        """The one entry that is named so."""
        reference = well_formed(reference).strip()
        found = self.named(reference)
        if len(found) == 1:
            return found[0]
        if found:
            raise MemError(f"{reference!r} fits {len(found)} entries.", f"Use one of their ids: {_named(found[:5])}")
        from indexer.analysis import analyse
        from indexer.scoring import Query

        query = Query(reference, [self.corpus])
        matches = (scored.entry for scored in query.search(self.corpus, 20))
        near = [entry for entry in matches if set(analyse(entry.title).split()).issuperset(query.terms)]
        near = near or self._with_id_like(reference.lower())
        remedy = f"Near ones: {_named(near[:3])}" if near else "Find its id with: mem recall WORDS"
        raise MemError(f"No entry has the id or heading {clip(reference, 200)!r}.", remedy)

    def _with_id_like(self, typed: str) -> list[Entry]:
        from difflib import get_close_matches

        by_start = {entry.id[: len(typed)]: entry for entry in self.corpus.with_id_prefix(typed[:2] or "-")}
        return [by_start[start] for start in get_close_matches(typed, by_start, cutoff=0.75)]

    def _with_undated_title(self, title: str) -> list[Entry]:
        from indexer.analysis import analyse

        # `cafe` may be a heading or an id prefix. The index says if it is worth reading every entry.
        if not all(map(self.corpus.frequency, analyse(title).split())):
            return []
        return [entry for entry in self.corpus.entries() if undated(entry.title) == title]


def _named(entries: Sequence[Entry]) -> str:
    return "; ".join(f"{entry.id} ({clip(one_line(entry.title), 60)})" for entry in entries)


def undated(title: str) -> str:
    """A heading without the date that `remember` puts before it."""
    day, dash, rest = title.partition(" — ")
    return rest if dash and len(day) == 10 and day.replace("-", "").isdigit() else title


def open_view(
    project: Project,
    *,
    no_index: bool = False,
    rebuild: bool = False,
    hurried: bool = False,
    progress: Progress | None = None,
) -> View:
    warnings: list[str] = []
    files = memory_files(project, warnings)
    return view_of_files(
        project, "memory", files, warnings, no_index=no_index, rebuild=rebuild, hurried=hurried, progress=progress
    )


def view_of_files(
    project: Project,
    name: str,
    files: Sequence[SourceFile],
    warnings: Sequence[str],
    *,
    no_index: bool = False,
    rebuild: bool = False,
    hurried: bool = False,
    progress: Progress | None = None,
) -> View:
    """Entries of any files, through the project's index of that name. A hurried caller may get `BusyError`."""
    corpus: Corpus | None = None
    failure = None
    if files and not no_index:
        try:
            corpus = project.index(name).sync(files, rebuild=rebuild, hurried=hurried, progress=progress)
        except MemError as error:
            if hurried:
                raise BusyError(error.cause, error.remedy) from error
            failure = MemError(error.cause, "Set MEM_CACHE_DIR to a folder that can be written.")
            warnings = [
                *warnings,
                f"{error.cause} The files were read without an index, which is slower. {failure.remedy}",
            ]
    if corpus is None:
        from indexer.unindexed import UnindexedCorpus

        corpus = UnindexedCorpus.read(files)
    return View(
        project, name, files, corpus, [*warnings, *corpus.warnings], not (no_index or failure), hurried, failure
    )
