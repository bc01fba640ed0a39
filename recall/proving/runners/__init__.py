"""Running a check so that its runner tells which tests ran, and how each ended."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from indexer.base.storage import MIB
from recall.proving.runner import MAX_TRANSCRIPT_BYTES, last_of, run_command
from recall.proving.runners.base import MAX_REPORT_BYTES, Runner, read_report
from recall.proving.runners.batches import batch_form, has_test
from recall.proving.runners.cases import Case, Outcome, Place
from recall.proving.runners.findings import CheckRun, Finding, Result
from recall.proving.runners.placeholders import JUNIT, fill
from recall.proving.runners.recognition import recognise

__all__ = ["CheckRun", "Finding", "OnStart", "Result", "batch_form", "has_test", "run_check", "spelled_command"]

OnStart = Callable[[list[str]], None]  # Told the command as a person would type it, just before it runs.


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
    announce: OnStart | None = None,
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
        if excess := _excess(runner, folder):
            return CheckRun(typed, run, runner.name, [Case(Place(""), Outcome.BROKEN, excess)], tests)
        transcript = read_report(folder / "transcript", MAX_TRANSCRIPT_BYTES)
        cases = runner.read(folder, transcript, guards)
    if (readable := runner.readable(transcript)) is not None and transcript:
        run = run._replace(output=last_of(readable.encode(errors="replace")))
    return CheckRun(typed, run, runner.name, cases, tests)


def _excess(runner: Runner, folder: Path) -> str:
    """What is too large to read, if anything. A part of a report could leave out the test that failed."""
    sizes = {file: file.lstat().st_size for file in folder.rglob("*") if file.is_file()}
    if sizes.pop(folder / "transcript", 0) > MAX_TRANSCRIPT_BYTES and runner.reports_in_output:
        return f"its output is larger than the limit of {MAX_TRANSCRIPT_BYTES // MIB} MiB"
    reported = sum(size for file, size in sizes.items() if not file.name.startswith("mem_"))  # Not our reporter.
    if reported > MAX_REPORT_BYTES:
        return f"its report is larger than the limit of {MAX_REPORT_BYTES // MIB} MiB"
    return ""
