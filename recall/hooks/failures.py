"""Reading the output of a command that failed."""

import re

_MOST_TESTS = 200
_MOST_ERRORS = 6
_LONGEST_LINE = 500
_FAILED_TEST = (
    r"(?:FAILED|ERROR) (?P<path>\S+\.py)(?:::(?P<name>[\w:]+))?",  # pytest's summary
    r"(?P<path>\S+\.py)::(?P<name>[\w:]+)(?:\[.*\])? (?:FAILED|ERROR)",  # pytest -v
    r"_+ (?P<name>(?:\w+\.)?test\w*)(?:\[.*\])? _+$",  # pytest's heading of a failure
    r"(?:FAIL|ERROR): (?P<name>test\w*) \((?P<path>[\w.]+)\)",  # unittest
    r"--- FAIL: (?P<name>\w+)",  # go test
    r"test (?:\w+::)*(?P<name>\w+) (?:- should panic )?\.\.\. FAILED",  # cargo test
    r"FAIL +(?P<path>\S+\.[cm]?[jt]sx?) > (?:.* > )?(?P<name>.+)",  # Vitest
    r"FAIL +(?P<path>\S+\.[cm]?[jt]sx?)(?: \(.*\))?$",  # Jest's file
    r"● (?:.* › )?(?P<name>.+)",  # Jest's test
)
_ERROR = r"(?i)error|exception|panic|fatal|denied|refused|not found|no such|cannot|unable|timed out"
_CLIENTS_OWN = ("Exit code", "Exit Code:", "Process Group PGID:", "<untrusted_context>", "</untrusted_context>")


def plain_lines(output: str) -> list[str]:
    """Without colours, and without what a client adds."""
    text = re.sub(r"\x1b\[[\d;]*m", "", output) if "\x1b" in output else output
    lines = (line[:_LONGEST_LINE].strip().removeprefix("Output: ") for line in text.splitlines())
    return [line for line in lines if line and not line.startswith(_CLIENTS_OWN)]


def failed_tests(lines: list[str]) -> list[str]:
    """Each as `FILE::Name`, where the runner may have left out either. unittest gives a module for the file."""
    found: dict[tuple[str, str], None] = {}
    for line in lines:
        if "FAIL" in line or "ERROR" in line or line.startswith(("_", "●")):
            match = next(filter(None, (re.match(pattern, line) for pattern in _FAILED_TEST)), None)
            if match:
                path, name = (match.groupdict().get(part) or "" for part in ("path", "name"))
                found[path.replace("\\", "/"), name.replace("::", ".")] = None
    placed = {name for path, name in found if path}
    return [f"{path}::{name}" for path, name in found if path or name not in placed][:_MOST_TESTS]


def error_lines(lines: list[str]) -> list[str]:
    """The first and the last that tell of an error, or else the last of all."""
    errors = list(dict.fromkeys(line for line in lines if re.search(_ERROR, line))) or lines[-2:]
    half = _MOST_ERRORS // 2
    return list(dict.fromkeys(errors[:half] + errors[-half:]))
