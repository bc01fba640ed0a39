"""Making the copy. Code and small ignored files are copied, and installed packages are borrowed through links."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from indexer.base.errors import MemError
from indexer.base.storage import MIB, Signature, signature
from recall.code.symbols.languages import language_of
from recall.code.trees import File, Tree
from recall.project.files import code_files, is_code, is_environment, is_other_checkout
from recall.project.git import git_paths
from recall.project.repositories import nearest_with, outermost_superproject
from recall.project.root import Project

MAX_FILES = 50_000
MAX_BYTES = 1024 * MIB
_MAX_IGNORED_FILES = 2000  # In one ignored folder.
_MAX_IGNORED_BYTES = 50 * MIB  # Of one ignored file or folder.
_ALL_IGNORED_BYTES = 200 * MIB
_REINSTALLED = (".tox", ".nox")  # A run would install the undone code into these.
_NODE_CACHES = (".cache", ".vite", ".vite-temp", ".vitest", ".tmp")


class Copy:
    def __init__(self, original: Path, top: Path) -> None:
        self.original = original
        self.top = top
        self.stamp: dict[Path, Signature] = {}  # Of each source file, as it was copied.
        self._room_for_ignored = _ALL_IGNORED_BYTES

    def place_of(self, path: Path) -> Path:
        """What stands for `path` in the copy. What lies elsewhere, or is installed, stands for itself."""
        if not path.is_relative_to(self.original):
            return path
        relative = path.relative_to(self.original)
        folders = (self.original / folder for folder in (relative, *relative.parents) if folder.parts)
        return path if any(map(is_environment, folders)) else self.top / relative

    def make_folder(self, folder: Path) -> None:
        if not Path(os.path.realpath(folder)).is_relative_to(self.top):
            name = folder.relative_to(self.top).as_posix()
            raise MemError(f"{name} is reached through a link that leaves the scratch copy, so it cannot be changed.")
        folder.mkdir(parents=True, exist_ok=True)

    def write(self, path: Path, content: bytes | File | None) -> None:
        """A link is replaced, and never written through."""
        self.make_folder(path.parent)
        if isinstance(content, bytes):
            content = File(content, is_executable=path.is_file() and os.access(path, os.X_OK))
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        if path.suffix == ".py":
            shutil.rmtree(path.parent.resolve() / "__pycache__", ignore_errors=True)
        if content is None:
            self._remove_if_empty(path.parent)
        elif content.is_link:
            self._link(self.original / path.relative_to(self.top), os.fsdecode(content.data))
        else:
            path.write_bytes(content.data)
            path.chmod(0o755 if content.is_executable else 0o644)

    def add_surroundings(self, folder: Path, code: set[Path], code_folders: set[Path]) -> None:
        """All below `folder` that is not code, but that a check may need."""
        self._twin(folder).mkdir(parents=True, exist_ok=True)
        for child in self._children(folder):
            if child in code_folders and not is_environment(child):
                self.add_surroundings(child, code, code_folders)
            elif child not in code or is_environment(child):
                self._add_ignored(child)

    def add_code(self, path: Path) -> None:
        with suppress(FileNotFoundError, PermissionError):
            if language_of(path.name):
                self.stamp[path] = signature(path.lstat())
            self._add_file(path)

    def _add_ignored(self, start: Path) -> None:
        paths = list(islice(self._leaves(start), _MAX_IGNORED_FILES + 1))
        size = _size_of(paths)
        if len(paths) > _MAX_IGNORED_FILES or size > min(_MAX_IGNORED_BYTES, self._room_for_ignored):
            return
        self._room_for_ignored -= size
        for path in paths:
            self._twin(path).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError, PermissionError):
                if path.is_dir() and is_environment(path):
                    self._borrow(path)
                else:  # What was built stays older than the code, so a build tool makes it again.
                    self._add_file(path, keeping_times=True)

    def _leaves(self, path: Path) -> Iterator[Path]:
        if path.is_symlink() or not path.is_dir() or is_environment(path):
            yield path
        elif not (path.name in _REINSTALLED or is_other_checkout(path) or os.path.exists(path / "CACHEDIR.TAG")):
            for child in (children := self._children(path)):
                yield from self._leaves(child)
            if not children:
                yield path

    def _borrow(self, folder: Path) -> None:
        """Node's packages are linked one by one, because a workspace's own must lead into the copy."""
        if folder.name != "node_modules" and not folder.name.startswith("@"):
            _make_link(self._twin(folder), folder, folder)
            return
        self._twin(folder).mkdir()
        for package in self._children(folder):
            if package.name.startswith("@") and package.is_dir():
                self._borrow(package)
            elif package.name not in _NODE_CACHES:
                target = Path(os.path.realpath(package))
                _make_link(self._twin(package), self.place_of(target), target)

    def _add_file(self, path: Path, *, keeping_times: bool = False) -> None:
        if os.path.lexists(self._twin(path)):
            return
        if path.is_symlink():
            self._link(path, os.readlink(path))
        elif path.is_dir():
            self._twin(path).mkdir()
        elif path.is_file():
            (shutil.copy2 if keeping_times else shutil.copy)(path, self._twin(path))
            if sys.platform == "win32":  # A read-only file could not be replaced there.
                self._twin(path).chmod(0o644)

    def _link(self, path: Path, leads_to: str) -> None:
        """A link into the project leads into the copy."""
        target = Path(os.path.normpath(path.parent / leads_to))
        if not target.is_relative_to(self.original):
            target = Path(os.path.realpath(target))
        _make_link(self._twin(path), self.place_of(target), target)

    def _remove_if_empty(self, folder: Path) -> None:
        """Python would import an empty folder as a package."""
        with suppress(OSError):
            while folder != self.top:
                folder.rmdir()
                folder = folder.parent

    def _children(self, folder: Path) -> list[Path]:
        if not os.access(folder, os.R_OK | os.X_OK) or folder == self.top:  # TMPDIR may lie in the project.
            return []
        children = sorted(folder.iterdir())
        return [child for child in children if is_code(child.relative_to(self.original).as_posix())]

    def _twin(self, path: Path) -> Path:
        return self.top / path.relative_to(self.original)


def copy_project(project: Project, destination: Path, commit: str | None) -> Copy:
    """The whole repository is copied if it can be, because a project in a subfolder may use what lies beside it."""
    repository = nearest_with(project.root, ".git")
    is_tracked = repository != project.root and bool(git_paths(project.root, "ls-files", "-z"))
    around = [repository if commit else outermost_superproject(repository)] if repository and is_tracked else []
    for original in (*around, project.root):
        copy = Copy(original, destination / original.name)
        listed = {original / path for path in code_files(Project(original))}
        folders = {folder for path in listed for folder in path.parents if folder.is_relative_to(original)}
        own = {folder for folder in folders if copy.place_of(folder) != folder and folder.resolve() == folder}
        code = {path for path in listed if path.parent in own}
        if len(code) <= MAX_FILES and _size_of(list(code)) <= MAX_BYTES:
            break
    else:
        raise MemError(
            f"The project is past the limits of a scratch copy, {MAX_FILES:,} files and {MAX_BYTES // MIB:,} MiB.",
            "Have git ignore what is not source.",
        )
    copy.add_surroundings(original, code, own)
    if commit:
        _add_commit(copy, commit, code)
    else:
        for path in code:
            copy.add_code(path)
    return copy


def _add_commit(copy: Copy, commit: str, todays_code: set[Path]) -> None:
    for folder in sorted({folder for path in todays_code for folder in path.parents}, reverse=True):
        if copy.original in folder.parents:
            with suppress(OSError):  # It stays if it holds something ignored.
                copy.place_of(folder).rmdir()
    tree = Tree(copy.original, commit)
    for path, file in tree.read(filter(is_code, tree.files)).items():
        place = copy.place_of((copy.original / path).parent) / Path(path).name
        if ".." not in path.split("/") and place.is_relative_to(copy.top):
            copy.write(place, file)


def _make_link(link: Path, target: Path, original: Path) -> None:
    """`target` may be yet to be copied from `original`."""
    is_folder = os.path.isdir(original)
    if sys.platform != "win32":
        link.symlink_to(target)
    elif is_folder:  # Windows lets few users make a symbolic link, but anyone a junction.
        import _winapi

        target.mkdir(parents=True, exist_ok=True)
        _winapi.CreateJunction(str(target), str(link))
    else:
        try:
            link.symlink_to(target)
        except OSError:
            shutil.copyfile(original, link)


def _size_of(paths: list[Path]) -> int:
    size = 0
    for path in paths:
        with suppress(OSError):
            size += path.lstat().st_size
    return size
