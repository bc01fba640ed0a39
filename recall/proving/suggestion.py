"""The check that `mem init` proposes, from the project's stack."""

import os
from collections.abc import MutableMapping
from typing import Any

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.programs import find_program
from recall.project.root import MEMORY, Project
from recall.project.settings import SETTINGS, edit_toml
from recall.proving.checks import make_check, named_checks
from recall.proving.runners.base import read_report
from recall.proving.trust import approve
from scanner.discovery import Discovery

CHECK_NAME = "test"
# `--no` keeps npx from downloading a runner that the project has not installed.
_COMMANDS = {
    "Vitest": ["npx", "--no", "vitest", "run"],
    "Jest": ["npx", "--no", "jest"],
    "go test": ["go", "test"],
    "cargo test": ["cargo", "test"],
}


def suggested_check(project: Project) -> list[str] | None:
    """None if the project names a check already, or has no runner that we know."""
    try:
        if named_checks(project):
            return None
    except MemError:  # `mem health` reports the settings.
        return None
    found = Discovery(str(project.root), 0, None, None, lambda share_done: None).projects()
    stack = next((checkouts.main.stack for checkouts in found), None)
    if stack is None:
        return None
    if "pytest" in stack["test_runners"]:
        return [*_python(project), "-m", "pytest", "{guards}"]
    for runner, command in _COMMANDS.items():
        if runner in stack["test_runners"]:
            return [*command, "{guards}"]
    if _uses_node_test(project):
        return ["node", "--test", "--test-reporter=junit", "--test-reporter-destination={junit}", "{guards}"]
    if "Python" in stack["languages"]:
        return [*_python(project), "-m", "pytest" if _has_plain_tests(project) else "unittest", "{guards}"]
    return None


def why_none_is_suggested(project: Project) -> str:
    try:
        named = named_checks(project)
    except MemError as error:
        return f"No check was added. {error}"
    if named:
        return f"No check was added, since {SETTINGS} names one already: {', '.join(named)}."
    example = f'{CHECK_NAME} = ["make", "test"]'
    return (
        f"No check was added, since no test runner was recognised. Under [checks] in {SETTINGS}, write one: {example}"
    )


def adopt_check(project: Project, command: list[str]) -> None:
    """Name it in the settings, and trust it for this user."""

    def add(settings: MutableMapping[str, Any]) -> None:
        settings.setdefault("checks", {})
        settings["checks"][CHECK_NAME] = command

    # Trust comes first: once the settings name a check, running this again adds nothing.
    approve(project, [make_check(project, command, ".", None, CHECK_NAME)])
    with locked(project.path(MEMORY)):
        edit_toml(project.path(SETTINGS), add)


def _python(project: Project) -> list[str]:
    """An agent's server is started outside the project's environment, so the command has to name that."""
    for folder in (".venv", "venv"):
        program = f"{folder}/Scripts/python.exe" if os.name == "nt" else f"{folder}/bin/python"
        if (project.root / program).exists():
            return [program]
    for tool in ("uv", "poetry", "pdm"):
        if (project.root / f"{tool}.lock").exists() and find_program(tool):
            return [tool, "run", "python"]
    return ["python" if find_program("python") else "python3"]


def _uses_node_test(project: Project) -> bool:
    return "node --test" in read_report(project.root / "package.json")


def _has_plain_tests(project: Project) -> bool:
    """unittest runs only the methods of its own classes."""
    tests = [*project.root.glob("test_*.py"), *project.root.glob("test*/test_*.py")][:20]
    return not any(b"TestCase" in file.read_bytes() for file in tests if file.is_file())
