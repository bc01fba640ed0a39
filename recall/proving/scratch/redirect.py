"""Makes an editable install import the scratch copy, and not the project that it was installed from.

mem never imports this file. The check's own Python runs it as `sitecustomize`, so it suits old versions too.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location


def in_copy(path: str) -> str:
    original, real = os.path.join(os.environ["MEM_SCRATCH_ORIGINAL"], ""), os.path.realpath(path)
    prefixes = (os.path.join(os.path.realpath(prefix), "") for prefix in (sys.prefix, sys.base_prefix))
    installed = tuple(prefix for prefix in prefixes if prefix.startswith(original) and prefix != original)
    copy = os.path.join(os.environ["MEM_SCRATCH_COPY"], "")
    folder = os.path.join(real, "")
    if not folder.startswith(original) or folder.startswith((*installed, copy)) or "site-packages" in real:
        return path
    return os.path.normpath(copy + real[len(original) :])


class EditableFinder:
    """Stands before the import hooks that editable installs add, and corrects their answers."""

    def __init__(self, hooks: list) -> None:  # type: ignore[type-arg]
        self._hooks = hooks

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        for hook in self._hooks:
            spec = hook.find_spec(name, path, target)
            if spec and spec.has_location and in_copy(spec.origin) != spec.origin:
                if not os.path.exists(in_copy(spec.origin)):
                    raise ModuleNotFoundError(f"No module named {name!r}", name=name)
                return spec_from_file_location(name, in_copy(spec.origin))
        return None


def find_in_copy(folder: str):  # type: ignore[no-untyped-def]
    """For folders that join a search path later, such as those of a namespace package."""
    if in_copy(folder) == folder:
        raise ImportError(folder)
    return sys.path_hooks[-1](in_copy(folder))


def redirect() -> None:
    sys.path[:] = [in_copy(entry) for entry in sys.path]
    sys.path_hooks.insert(0, find_in_copy)
    hooks = [hook for hook in sys.meta_path if "editable" in getattr(hook, "__module__", "")]
    if hooks:
        sys.meta_path.insert(sys.meta_path.index(hooks[0]), EditableFinder(hooks))


def run_hidden_namesake() -> None:
    """The installation may have a `sitecustomize` of its own."""
    here = os.path.dirname(__file__)
    later = sys.path[sys.path.index(here) + 1 :] if here in sys.path else []
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    if "MEM_SCRATCH_COPY" in os.environ:
        redirect()
    run_hidden_namesake()
