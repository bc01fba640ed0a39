"""What a member of `mem serve` sees: the project's shared memory and their own notes, and nothing of the host's."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from indexer.base.errors import MemError
from indexer.mentions import split_list
from indexer.sources import is_within
from recall.brain.location import PAUSED, brain_folder
from recall.brain.notes import Notes
from recall.code.targets import clean_target
from recall.entries.catalog import memory_files
from recall.entries.remember import Remembered
from recall.entries.shared_views import SharedViews
from recall.entries.view import View, view_of_files
from recall.evidence.kept import kept_view_of
from recall.memory import arguments
from recall.memory.facts import Facts, ProposedFact
from recall.memory.rooms import Posted, Rooms
from recall.memory.served import ServedMemory
from recall.memory.showing import ShownEntry
from recall.memory.values import Brief
from recall.project.folders import cache_folder, state_folder
from recall.project.root import Project
from recall.review.results import Reviewed
from recall.search import engine
from recall.search.choice import chosen_reranker
from recall.search.request import Request
from recall.search.results import Found, Hit

_AUTHOR = "Author"
_AUTHOR_LINE = re.compile(rf"(?im)^[ \t>*+_-]*{_AUTHOR}[ \t*_]*:")
_REST_OF_PATH = r"(?:[^\s'\"]*[^\s'\".,:;)])?"
_ABSOLUTE_PATH = re.compile(rf"(?<![^\s'\"(])(?:/|[A-Za-z]:[/\\]|\\\\)(?=\S){_REST_OF_PATH}")
_HIDDEN = "(a place on the server)"


class SharedEntries:
    """The entries that all of a server's guests see. A server has one, so that they share its index."""

    def __init__(self, host: Project) -> None:
        self.project = host.for_guests()
        self.views = SharedViews(self._open_view)
        self._host = host

    def _open_view(self) -> View:
        warnings: list[str] = []
        files = memory_files(self.project, warnings)
        # The host's brain may lie in the project, where a registered source can cover it.
        brain = brain_folder(self._host)
        if self.project.root in brain.parents:
            files = [file for file in files if not is_within(file.path, str(brain))]
            label = brain.relative_to(self.project.root).as_posix()
            warnings = [warning for warning in warnings if not warning.startswith(f"{label}/")]
        return kept_view_of(self.project, files, warnings)


class GuestMemory(ServedMemory):
    """One guest's memory. All that they write bears their name, whatever they claim.

    It narrows the methods that the MCP tools call. Before a tool for guests calls another, narrow that one here.
    """

    _is_owner = False

    def __init__(self, shared: SharedEntries, name: str, notes_folder: Path) -> None:
        super().__init__(shared.project.root)
        self._project = shared.project
        self._shared = shared
        self._name = name
        self._notes_folder = notes_folder

    @property
    def rooms(self) -> Rooms:
        return _SignedRooms(self._project, self._note_store, self._name)

    @property
    def facts(self) -> Facts:
        return _SignedFacts(self._project, self._name)

    def recall(self, query: str | None = None, **options: Any) -> Found:
        if options.get("history"):
            raise MemError("History shows the project's code, and members are served only its memory.", "Leave it out.")
        options["scope"] = "project"
        # The memory and the time that a model takes are the host's to give.
        is_declined = options.get("rerank") and chosen_reranker(self._project) is None
        found = super().recall(query, **(options | {"rerank": False} if is_declined else options))
        if is_declined:
            found.reranked = False
            found.warnings.append("The hits were not reranked. The server's host must first run: mem index --rerank")
        found.warnings = [warning for warning in found.warnings if warning != PAUSED]  # That is the host's pause.
        if options.get("path"):
            for hit in found.results:
                hit.about = None  # An entry about `**` would list the host's files.
        return found

    def recall_notes(self, query: str, *, type: Sequence[str], limit: int) -> list[Hit]:
        """All that a guest has beyond the project. No index is used, so none can be shared."""
        view = view_of_files(self._project, "notes", list(self._note_store().source_files([])), [], no_index=True)
        request = Request(query, types=arguments.comma_separated("type", type), limit=limit, search="lexical")
        return engine.recall(view, request).results

    def show(self, entry: str, *, scope: str = "project", diff: bool = False) -> ShownEntry:
        if diff:
            raise MemError("A diff shows the project's code, and members are served only its memory.", "Leave it out.")
        shown = super().show(entry, scope="project")
        shown.about = []  # It would tell where the host's code defines any word.
        return shown

    def review(self, ref: str | None = None, *, run: bool = False, locate: bool = False) -> Reviewed:
        if run:
            raise MemError("No check runs over HTTP.", "Leave out `run`, or review in a checkout of the project.")
        if ref:  # A refusal lists the host's branches, and `HEAD^{/word}` searches every commit's message.
            raise MemError(
                "`ref` reads the project's history, and members are served only its memory.", "Leave it out."
            )
        reviewed = super().review()
        for hit in reviewed.results:
            hit.targets = []  # They are the names of the host's files and symbols, uncommitted ones too.
        return reviewed

    def add_entry(self, type: str, title: str, *, body: str = "", **options: Any) -> Remembered:
        if any(map(_AUTHOR_LINE.match, body.splitlines())):
            raise MemError(f"The body has an `{_AUTHOR}:` line, and authorship comes from your token.", "Take it out.")
        options.update(fields={_AUTHOR: self._name}, to_brain=False)
        return super().add_entry(type, title, body=body, **options)

    def remember_and_prove(self, *arguments: Any, **options: Any) -> NoReturn:
        raise MemError("No check runs over HTTP, so nothing was stored.", "Leave out `check` and `commit`.")

    def candidates(self, *arguments: Any, **options: Any) -> NoReturn:
        raise MemError("Past fixes show the project's code, and members are served only its memory.")

    def forget(self, *arguments: Any, **options: Any) -> NoReturn:
        raise MemError("A member cannot remove an entry.", "Retire it instead.")

    def redact(self, message: str) -> str:
        for folder in (state_folder(), cache_folder()):
            message = re.sub(re.escape(str(folder)) + _REST_OF_PATH, _HIDDEN, message)
        root = rf"(?<![^\s'\"(]){re.escape(str(self.root))}"
        message = re.sub(rf"{root}(?![\w-])", "the project", re.sub(rf"{root}[/\\]", "", message))
        message = re.sub(re.escape(str(Path.home() / "_")[:-1]), "/", message)  # It may hold a space.
        return _ABSOLUTE_PATH.sub(_HIDDEN, message)

    def _about_field(self, targets: list[str]) -> str:
        """Unchecked, since a refusal would tell what the host's checkout holds."""
        if any(len(listed.strip().splitlines()) > 1 for listed in targets):  # The next line could name an author.
            raise MemError("A target in `about` has a line break.", "Give each target as an item of its own.")
        items = [item for listed in targets for item in split_list(listed) or [listed]]
        return ", ".join(clean_target(item, "target") for item in items)

    def _view(self, *, no_index: bool = False, rebuild: bool = False) -> View:
        return self._shared.views.current()

    def _note_store(self) -> Notes:
        return Notes(self._notes_folder)


class _SignedRooms(Rooms):
    def __init__(self, project: Project, notes: Callable[[], Notes], name: str) -> None:
        super().__init__(project, notes)
        self._name = name

    def log(self, room: str, text: str, **options: Any) -> Posted:
        options["by"] = self._name
        return super().log(room, text, **options)

    def join(self, room: str, **options: Any) -> Brief:
        options["by"] = self._name
        return super().join(room, **options)


class _SignedFacts(Facts):
    def __init__(self, project: Project, name: str) -> None:
        super().__init__(project)
        self._name = name

    def propose(self, room: str, text: str, **options: Any) -> ProposedFact:
        options["by"] = self._name
        return super().propose(room, text, **options)
