"""Real test runners for our tests, and a short way to ask what a check shows."""

import os
import shutil
from pathlib import Path

import pytest

from recall.proving.runners import run_check
from tests.support import REPOSITORY

# Where `make test` puts jest and vitest.
NODE_MODULES = Path(os.environ.get("TEST_NODE_MODULES", REPOSITORY / ".venv/js/node_modules"))


def require(tool, is_there=None):
    if not (shutil.which(tool) if is_there is None else is_there):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")


def write_all(project, files):
    for path, content in files.items():
        project.write(path, content)


def check(project, command, guards, cwd=".", timeout=240):
    return run_check(command, root=project.root, cwd=cwd, scope=[], guards=guards, timeout=timeout)


def assert_results(project, command, expected, cwd="."):
    """Run once with all the guards, then ask about each by itself."""
    run = check(project, command, list(expected), cwd)
    assert {guard: run.finding([guard]).result for guard in expected} == expected, run.run.output
    return run
