"""The change under review, read once."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePosixPath

from indexer.base.errors import MemError
from recall.code.edits import Change, Edit, edits_of, find_change
from recall.code.hunks import changed_lines, lines_instead_of
from recall.code.symbols.cache import MAX_NAMED_BYTES, Outlines
from recall.code.targets import by_file, split_target
from recall.code.touched import touched_symbols, touching
from recall.project.files import is_code
from recall.project.git import DEEPEN, Question
from recall.project.repositories import nearest_with
from recall.project.root import BMAD_MEMORY, EVIDENCE, MEMORY, Project, is_under
from recall.project.wording import list_some
from recall.review.results import Place

_STAGED = ("diff", "--cached", "--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules")


class ChangeUnderReview:
    """The files on disk against the last commit, or against the one at which the branch left `ref`."""

    def __init__(self, project: Project, ref: str | None, outlines: Outlines) -> None:
        self._root, self._outlines = project.root, outlines
        if (top := nearest_with(project.root, ".git")) is None:
            raise MemError(
                "This project is in no git repository, so there is no change to review.",
                "Run `git init`, or see the entries about a file with: mem recall --path FILE",
            )
        self._top = top
        change = _find(project, ref)
        self.base = change.base if change else None
        self.is_of_branch = ref is not None
        staged = Question(project.root, *_STAGED, self.base or "HEAD", "--")
        self.edits: dict[str, Edit] = {edit.path: edit for edit in edits_of(project, change, self._is_reviewed)}
        self._staged = staged.paths() or []
        self._touched: dict[str, list[str]] = {}

    @property
    def code_paths(self) -> list[str]:
        return [path for path in self.edits if is_code(path)]

    @property
    def only_staged(self) -> list[str]:
        """A commit would change these files, though they are unchanged on disk."""
        return [path for path in self._staged if is_code(path) and path not in self.edits]

    @property
    def texts(self) -> dict[str, tuple[bytes | None, bytes | None]]:
        """Of the code."""
        edits = (self.edits[path] for path in self.code_paths)
        return {edit.path: edit.texts for edit in edits}

    def outline_code(self) -> None:
        """From the text that was read already, so that nothing has to find and read it again."""
        for path in self.code_paths:
            if (file := self.edits[path].after) and not file.is_link and len(file.data) <= MAX_NAMED_BYTES:
                self._outlines.of_content(path, file.data)

    def spares(self, target: str) -> bool:
        """Whether it is a symbol that is untouched, and has not moved to where the change could reach it."""
        path, symbol = split_target(target)
        is_there = bool(symbol and self._outlines.hash_of(path, symbol))
        return is_there and not (path in self._edits_by_place and self.touched_of([target]))

    def touched_of(self, targets: Iterable[str]) -> list[str]:
        """What the change touches of these targets."""
        found: list[str] = []
        for target in targets:
            place, symbol = split_target(target)
            for edit in self._edits_by_place.get(place, ()):
                if symbol and _is_too_large_to_parse(edit):
                    found.append(target)
                else:
                    found += touching(self._touched_in(edit), target)
        return list(dict.fromkeys(found))

    def places_of(self, targets: Iterable[str]) -> list[Place]:
        places = []
        for path, inside in by_file(targets).items():
            symbol = next((symbol for _, symbol in map(split_target, inside) if symbol), "")
            places.append(self._place(path, changed_lines(self.edits[path], symbol) if path in self.edits else None))
        return places

    def place_of(self, path: str, old_line: int) -> Place:
        """Where the change removes or rewrites this line."""
        return self._place(path, lines_instead_of(self.edits[path], old_line))

    def _place(self, path: str, lines: range | None) -> Place:
        file = (self._root / path).relative_to(self._top).as_posix()
        return Place(file=file, line=lines[0], end_line=lines[-1]) if lines else Place(file=file)

    @cached_property
    def _edits_by_place(self) -> dict[str, list[Edit]]:
        """Each edit of code, under its file and under every folder above that."""
        found = defaultdict(list)
        for path in self.code_paths:
            for place in (path, *map(str, PurePosixPath(path).parents)):
                found[place].append(self.edits[path])
        return found

    def _touched_in(self, edit: Edit) -> list[str]:
        if edit.path not in self._touched:
            self._touched[edit.path] = touched_symbols(edit.path, *edit.texts, self._outlines)
        return self._touched[edit.path]

    def _is_reviewed(self, path: str) -> bool:
        """Code, the memory's Markdown, and records that are gone. The ledger reads the other records."""
        if is_under(path, EVIDENCE):
            return not os.path.lexists(f"{self._root}/{path}")
        return is_code(path) or (path.startswith((f"{MEMORY}/", f"{BMAD_MEMORY}/")) and path.endswith(".md"))


def staging_warning(paths: list[str]) -> str:
    return (
        f"A change to {list_some(paths)} is staged, but is not in the files on disk, so it was not reviewed. "
        "See it with: git diff --cached"
    )


def _find(project: Project, ref: str | None) -> Change | None:
    if ref is not None and not ref.strip():  # An unset variable in CI must not pass for a clean change.
        raise MemError("The name of the branch to compare with is empty.", "Give one, as in: mem review main")
    try:
        return find_change(project, since=ref)
    except MemError as error:
        if error.remedy == DEEPEN:
            raise MemError(error.cause, f"{DEEPEN} (in GitHub Actions, check out with `fetch-depth: 0`)") from error
        raise


def _is_too_large_to_parse(edit: Edit) -> bool:
    return any(file and len(file.data) > MAX_NAMED_BYTES for file in (edit.before, edit.after))
