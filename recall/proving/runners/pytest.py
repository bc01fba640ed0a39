"""pytest, which reports through a plugin, so that the user's own reports are left alone."""

from collections.abc import Sequence
from pathlib import Path

from recall.code.targets import is_inside, join_target
from recall.proving.runners.python import PythonRunner


class Pytest(PythonRunner):
    name = "pytest"
    plain_flags = r"-[qvslx]+|-r\w+|-n\w+|--(quiet|verbose|no-header|no-cov|disable-warnings|strict-\w+)"
    plain_options = r"-[pnWoc]|--(tb|color|capture|import-mode|rootdir|timeout|durations|numprocesses|dist)"

    def spell(self, tests: Sequence[str]) -> list[str]:
        chosen = {join_target(path, symbol): (path, symbol) for path, symbol in self.selections(tests)}
        return [
            "::".join([self.typed(path), *filter(None, symbol.split("."))])
            for target, (path, symbol) in chosen.items()
            if not any(is_inside(target, other) for other in chosen if other != target)
        ]

    def reporting(self, folder: Path) -> list[str]:
        return [*self.install("mem_pytest.py", folder), "-p", "mem_pytest", *self.arguments]
