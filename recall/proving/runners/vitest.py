"""vitest, which is given one more reporter. That writes its results as jest does."""

from collections.abc import Sequence
from pathlib import Path

from recall.proving.runners.base import Runner, install_reporter, option, read_report, with_options
from recall.proving.runners.cases import Case
from recall.proving.runners.jest import Jest


class Vitest(Jest):
    name = "vitest"
    plain_flags = r"run|--(run|globals|no-color|no-cache|no-coverage)"
    plain_options = r"-c|--(config|reporter|pool|environment|maxWorkers|testTimeout)"

    def spell(self, tests: Sequence[str]) -> list[str]:
        return Runner.spell(self, tests)

    def reporting(self, folder: Path) -> list[str]:
        usual = [] if option(self.arguments, "--reporter") else ["--reporter=default"]
        ours = f"--reporter={install_reporter('mem_vitest.mjs', folder)}"
        return [*self.launcher, *with_options(self.arguments, *usual, ours)]

    def read(self, folder: Path, transcript: str, guards: Sequence[str]) -> list[Case]:
        return list(self.cases_in(read_report(folder / "report.json")))
