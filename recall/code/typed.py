"""Targets as a person or an agent types them for `--about` and `--path`."""

import os
import posixpath
from difflib import get_close_matches

from indexer.base.errors import MemError
from indexer.mentions import is_glob, last_word, split_list
from indexer.sources import is_inside
from recall.code.checkout import Checkout
from recall.code.globs import matches
from recall.code.places import Places
from recall.code.removed import by_name
from recall.code.symbols.languages import LANGUAGE_NAMES, language_of
from recall.code.targets import join_target, split_target, typed_target
from recall.project.root import Project, clean_path
from recall.project.wording import list_some


def meant_target(project: Project, typed: str, what: str) -> str:
    """From where the user stands if it is there, else from the root. Agents often give a file's absolute path."""
    path, symbol = split_target(typed.strip())
    if os.path.isabs(path) and "\0" not in path:
        folder, name = os.path.split(path.rstrip("/"))
        real = os.path.join(os.path.realpath(folder), name)
        if is_inside(real, str(project.root)):
            return typed_target(Project(project.root), join_target(os.path.relpath(real, project.root), symbol), what)
    return typed_target(project, typed, what)


def about_field(project: Project, typed: list[str]) -> str:
    """The value of an `About` field. A target that is not there is refused."""
    checkout = Checkout(project)
    items = [item for listed in typed for item in _items(project, listed)]
    return ", ".join(dict.fromkeys(_existing(checkout, item) for item in items))


def absence(checkout: Checkout, target: str) -> MemError | None:
    """Why there is no such target, with the names that come nearest."""
    path, symbol = split_target(target)
    if not os.path.lexists(checkout.project.root / path):
        paths = by_name(checkout.all_files)
        near = [found for name in get_close_matches(posixpath.basename(path), paths) for found in paths[name]]
        if path.replace(".", "_").isidentifier():
            near = checkout.finder.ending_in([last_word(path)])[last_word(path)] + near
        return MemError(f"There is no file or folder {path}.", _suggesting(near, "Check its spelling."))
    if not symbol or checkout.outlines.hash_of(path, symbol):
        return None
    if not language_of(path):
        return MemError(f"Symbols can be named only in files of {LANGUAGE_NAMES}.", f"Name all of it: {path}")
    names = [name for name in checkout.outlines.of(path) if name]
    words = get_close_matches(last_word(symbol), set(map(last_word, names)))
    near = [join_target(path, name) for word in words for name in names if last_word(name) == word]
    return MemError(f"{path} defines no symbol {symbol}.", _suggesting(near, f"Name the whole file: {path}"))


def _items(project: Project, listed: str) -> list[str]:
    path = split_target(listed)[0]
    if "," in path and any(os.path.lexists(project.root / start / path) for start in (project.here, ".")):
        raise MemError(f"{path} has a comma in its name, which would separate two targets.", "Name its folder.")
    return split_list(listed) or [listed]


def _existing(checkout: Checkout, typed: str) -> str:
    if is_glob(typed):
        return _fitting_glob(checkout, typed.strip())
    target = meant_target(checkout.project, typed, "target")
    if fault := absence(checkout, target):
        followed = Places(checkout).today(target)  # It has moved, or is a method without its class.
        if not followed or absence(checkout, followed):
            raise fault
        return followed
    return target


def _fitting_glob(checkout: Checkout, typed: str) -> str:
    for spelling in (posixpath.join(checkout.project.here, typed), typed):
        glob = clean_path(spelling, "glob")
        if any(matches(glob, path) for path in checkout.all_files):
            return glob
    raise MemError(f"No file fits the glob {typed}.", "`*` stays within a folder, and `**` spans folders.")


def _suggesting(near: list[str], otherwise: str) -> str:
    return f"Near ones: {list_some(near)}" if near else otherwise
