"""Running a check so that its runner tells which tests ran, and how each ended."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from recall.proving.runner import last_of, run_command
from recall.proving.runners.base import read_report
from recall.proving.runners.batches import batch_form, has_test
from recall.proving.runners.findings import CheckRun, Finding, Result
from recall.proving.runners.placeholders import JUNIT, fill
from recall.proving.runners.recognition import recognise

__all__ = ["CheckRun", "Finding", "Result", "batch_form", "has_test", "run_check", "spelled_command"]


def spelled_command(
    command: Sequence[str], root: Path, cwd: str, scope: Sequence[str], guards: Sequence[str]
) -> list[str]:
    """The command as a person would type it. Nothing is run."""
    runner = recognise(command, root, cwd)
    fill(runner, scope, guards)
    return [*runner.launcher, *runner.arguments]


def run_check(
    command: Sequence[str],
    *,
    root: Path,
    cwd: str,
    scope: Sequence[str],
    guards: Sequence[str],
    timeout: float,
    variables: Mapping[str, str] | None = None,
    announce: Callable[[list[str]], None] | None = None,
) -> CheckRun:
    """Run a command that still holds its placeholders. The result needs no file under `root` afterwards."""
    runner = recognise(command, root, cwd)
    fill(runner, scope, guards)
    typed = [*runner.launcher, *runner.arguments]
    if announce:
        announce(typed)
    runner.variables.update(variables or {})
    if runner.name is None:
        return CheckRun(typed, run_command(typed, root / cwd, timeout, runner.variables))
    tests = frozenset(filter(runner.declared.is_test, guards))
    with tempfile.TemporaryDirectory(prefix="mem-report-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        words = [word.replace(JUNIT, str(folder / "junit.xml")) for word in runner.reporting(folder)]
        run = run_command(words, root / cwd, timeout, runner.variables, transcript=folder / "transcript")
        transcript = read_report(folder / "transcript")
        cases = runner.read(folder, transcript, guards)
    if (readable := runner.readable(transcript)) is not None and transcript:
        run = run._replace(output=last_of(readable.encode(errors="replace")))
    return CheckRun(typed, run, runner.name, cases, tests)
