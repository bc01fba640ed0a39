"""A scratch copy of the project, in which code can be undone and checks run while the user's files stay as they are."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from indexer.base.errors import MemError, describe
from indexer.base.lock import locked
from recall.code.trees import File
from recall.project.root import Project, clean_path
from recall.proving.runners import CheckRun, OnStart, run_check
from recall.proving.scratch.copying import Copy, copy_project
from recall.proving.scratch.folders import scratch_folder
from recall.proving.scratch.paths import rerooted_command, rerooted_variables


class Scratch:
    def __init__(self, project: Project, copy: Copy, variables: dict[str, str]) -> None:
        self._project = project
        self._copy = copy
        self._variables = variables
        self.root = copy.place_of(project.root)
        self.stamp = copy.stamp  # Equal for two copies of the same code.

    def write(self, path: str, data: bytes | File | None) -> None:
        """Put a file in the copy, or with None take it out."""
        with _explained():
            self._copy.write(self.root / clean_path(path, "file"), data)

    def run(
        self,
        command: Sequence[str],
        *,
        cwd: str,
        scope: Sequence[str],
        guards: Sequence[str],
        timeout: float,
        announce: OnStart | None = None,
    ) -> CheckRun:
        def announce_as_typed(words: list[str]) -> None:
            if announce:
                announce([word.replace(str(self._copy.top), str(self._copy.original)) for word in words])

        folder = self.root / clean_path(cwd, "folder")
        with _explained():
            self._copy.make_folder(folder)
        return run_check(
            rerooted_command(command, self._copy, self._project.root / cwd),
            root=self.root,
            cwd=cwd,
            scope=scope,
            guards=guards,
            timeout=timeout,
            variables=self._variables | {"PWD": str(folder)},
            announce=announce_as_typed,
        )


@contextmanager
def scratch_copy(project: Project, *, commit: str | None = None) -> Iterator[Scratch]:
    """Today's files, or those of a commit."""
    with ExitStack() as stack:
        with _explained():
            folder = stack.enter_context(scratch_folder())
            # Taken before the files are copied, so that they are newer than whatever cargo built there.
            builds = _cargo_folder(project, stack) or folder / "target"
            copy = copy_project(project, folder / "copy", commit)
            (folder / "python").mkdir()
            shutil.copyfile(Path(__file__).with_name("redirect.py"), folder / "python" / "sitecustomize.py")
        variables = rerooted_variables(copy)
        variables |= {
            "PYTHONPATH": os.pathsep.join(filter(None, [str(folder / "python"), variables.get("PYTHONPATH")])),
            "MEM_SCRATCH_ORIGINAL": str(copy.original),
            "MEM_SCRATCH_COPY": str(copy.top),
            # The copy starts with no bytecode and gains none, so none is stale, and libraries keep theirs.
            "PYTHONDONTWRITEBYTECODE": "1",
            "UV_NO_SYNC": "1",  # Or `uv run` would install the copy into the user's environment.
            "CARGO_TARGET_DIR": str(builds),
            "CARGO_BUILD_BUILD_DIR": str(builds),
            "GIT_CEILING_DIRECTORIES": str(folder),
        }
        yield Scratch(project, copy, variables)


def _cargo_folder(project: Project, stack: ExitStack) -> Path | None:
    """One that is kept, so that dependencies are built only once. None while another copy has it."""
    with suppress(MemError):
        stack.enter_context(locked(project.cache / "cargo", timeout=0, private=True))
        return project.cache / "cargo"
    return None


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Set TMPDIR to a folder with room for it."
        raise MemError(f"The scratch copy could not be written: {describe(error)}", remedy) from error
