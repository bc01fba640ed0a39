"""`python -m unittest`, which is started through a module that watches its results."""

import os
from collections.abc import Sequence
from pathlib import Path

from indexer.base.errors import MemError
from recall.proving.runners.python import PythonRunner


class Unittest(PythonRunner):
    name = "unittest"
    plain_flags = r"-[qvb]+|--(quiet|verbose|buffer|locals)"

    def spell(self, tests: Sequence[str]) -> list[str]:
        names = []
        for path, symbol in self.selections(tests):
            if os.path.isdir(self.root / path):
                files = (file for file in self.declared.files_under(path) if file.endswith(".py"))
                names += [self._module(file) for file in files if self.declared.is_test(file)]
            elif symbol and f"class {symbol.partition('.')[0]}" in self.declared.source(path):
                names.append(f"{self._module(path)}.{symbol}")
            else:  # Given a plain function, unittest would call it and expect a test in return.
                names.append(self._module(path))
        return [name for name in names if not any(name.startswith(f"{other}.") for other in names)]

    def reporting(self, folder: Path) -> list[str]:
        return [*self.install("mem_unittest.py", folder)[:-1], "mem_unittest", *self.arguments]

    def is_selector(self, word: str) -> bool:
        """A module that is found on another import path would be spelled wrongly."""
        first = self.root / self.cwd / word.partition(".")[0]
        return word != "discover" and (os.path.isdir(first) or os.path.isfile(f"{first}.py"))

    def _module(self, path: str) -> str:
        typed = self.typed(path)
        if typed.startswith(("../", "./")):
            raise MemError(f"unittest cannot import {path} from {self.cwd}.", "Run the check in a folder above it.")
        return typed.removesuffix(".py").replace("/", ".")
