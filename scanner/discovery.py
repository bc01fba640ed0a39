"""Walks a folder and decides what in it is a project."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from indexer.base.errors import describe
from indexer.base.storage import load_cached, save_cached
from indexer.sources import is_inside
from scanner.folders import READMES, Listing, is_home, is_loop, is_passed_over, is_project
from scanner.manifests import MANIFESTS
from scanner.repository import AskGit
from scanner.rules import RULES_CHECKSUM
from scanner.survey import Survey, Surveyor
from scanner.watch import Signatures, Watch, are_unchanged

# Raise it whenever the same files would give another survey.
_CACHE_VERSION = 3
_OFTEN_STRAY = {"package.json", "requirements.txt"}
_Cache = dict[str, tuple[Signatures, tuple[Any, ...]]]  # By path: what a survey rests on, and its fields.


class Checkouts(NamedTuple):
    main: Survey
    worktrees: list[Survey]


class Discovery:
    def __init__(
        self, root: str, depth: int, cache: Path | None, ask_git: AskGit | None, progress: Callable[[float], None]
    ) -> None:
        self.warnings: list[str] = []
        self.too_deep = 0  # Folders that the depth kept us out of.
        self._root, self._depth, self._cache, self._ask_git, self._progress = root, depth, cache, ask_git, progress
        self._home = os.path.realpath(os.path.expanduser("~"))
        self._version = (_CACHE_VERSION, RULES_CHECKSUM, self._home)
        self._cached: _Cache = (load_cached(cache, self._version) if cache else None) or {}
        self._to_cache: _Cache = {}
        self._found: dict[str, Survey] = {}
        self._doubtful: list[str] = []  # Listed only if they turn out to hold no project.

    def projects(self) -> list[Checkouts]:
        # The amount of work is unknown, so each folder hands its share of the progress to those below it.
        waiting, done = [(self._root, 1.0)], 0.0
        while waiting:
            path, share = waiting.pop()
            if path != self._root and path[len(self._root.rstrip(os.sep)) :].count(os.sep) > self._depth:
                self.too_deep += 1
            elif below := self._visit(path):
                waiting += ((folder, share / len(below)) for folder in reversed(below))
                continue
            done += share
            self._progress(done)
        for path in self._doubtful:
            if any(other != path and is_inside(other, path) for other in self._found):
                del self._found[path]
        projects = self._with_worktrees_joined()
        if self._cache and self._to_cache != self._cached:
            save_cached(self._cache, self._version, self._to_cache)
        return projects

    def _visit(self, path: str) -> list[str]:
        """Notes the project at `path`, if there is one, and gives the folders to visit next."""
        if cached := self._cached.get(path):
            signatures, fields = cached
            if are_unchanged(signatures):
                self._to_cache[path] = cached
                return self._add(Survey(*fields)).repositories
        watch = Watch(path)
        try:
            listing = watch.listing(path)
        except OSError as error:
            self.warnings.append(f"Cannot read the folder {path}: {describe(error)}")
            return []
        if listing.is_made_by_a_tool and path != self._root and not _outweighs_tools(listing):
            return []
        at_home = is_home(path, listing, self._home)
        if is_project(path, listing):
            if not at_home:
                survey = Surveyor(path, watch, self._ask_git).survey(listing, alone=False)
                if not _only_holds_projects(survey, listing):
                    if watch.can_be_cached():
                        self._to_cache[path] = (watch.signatures, tuple(survey))
                    return self._add(survey).repositories
            self._add(Surveyor(path, watch, self._ask_git).survey(listing._replace(links=[]), alone=True))
            if not listing.has_git and (at_home or _is_stray(listing)):
                self._doubtful.append(path)
        self._report_links(path, listing)
        below = ((os.path.join(path, name), name) for name in listing.folders)
        return [folder for folder, name in below if not is_passed_over(folder, name, at_home=at_home)]

    def _add(self, survey: Survey) -> Survey:
        self._found[survey.path] = survey
        self.warnings += survey.warnings
        return survey

    def _report_links(self, folder: str, listing: Listing) -> None:
        for name in listing.links:
            link = os.path.join(folder, name)
            if is_loop(link):
                self.warnings.append(f"Did not follow {link}: it is a link loop.")
            elif os.path.isdir(link) and not is_passed_over(link, name, at_home=False):
                target = os.path.realpath(link)
                if not is_inside(target, self._root):
                    self.warnings.append(f"Did not follow {link}: it leads to {target}. Scan that folder by name.")

    def _with_worktrees_joined(self) -> list[Checkouts]:
        known = {survey.git_folder for survey in self._found.values() if not survey.is_worktree}
        for git_folder in {survey.git_folder for survey in self._found.values()} - known:
            # The card belongs to the main checkout even if only a worktree was scanned, or there would be two.
            self._visit(git_folder.removesuffix(os.sep + ".git"))
        projects: list[Checkouts] = []
        owners: dict[str, Checkouts] = {}
        for survey in sorted(self._found.values(), key=lambda survey: (survey.is_worktree, survey.path)):
            if survey.is_worktree and survey.git_folder in owners:
                owners[survey.git_folder].worktrees.append(survey)
            else:
                projects.append(Checkouts(survey, []))
                owners.setdefault(survey.git_folder, projects[-1])
        return projects


def _outweighs_tools(listing: Listing) -> bool:
    """People do make a virtual environment, or build, in a project's own folder."""
    return listing.has_git or not listing.kinds.isdisjoint(MANIFESTS)


def _is_stray(listing: Listing) -> bool:
    """A manifest with no code or README beside it, as `npm install` in the wrong folder leaves."""
    kinds = listing.kinds
    manifests = kinds & MANIFESTS.keys()
    has_content = listing.sources or "src" in listing.folders or not kinds.isdisjoint(READMES)
    return bool(manifests) and manifests <= _OFTEN_STRAY and not has_content


def _only_holds_projects(survey: Survey, listing: Listing) -> bool:
    """Whether what lies below is independent of this folder, and not its members."""
    if survey.has_git or survey.declares_members:
        return False
    return bool(survey.repositories or (survey.members and _is_stray(listing)))
