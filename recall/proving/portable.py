"""Taking this machine out of what is stored in a project: its paths, its name and its secrets."""

import os
import re
import socket
from pathlib import Path

from indexer.base.text import unify_newlines
from indexer.secrets import MASK, mask

ROOT = "<root>"
LOCAL = "<local>"
MAX_STORED_OUTPUT = 4000
_PATH_START = r"[A-Za-z]:[\\/]|/(?!/*[A-Za-z]:)" if os.name == "nt" else r"[A-Za-z]:\\|/"
_BEFORE_A_PATH = r"(?<![\w.>/~*)}-])|(?<=file://)|(?<=file:///)|(?<=-[A-Za-z])"
_ABSOLUTE_PATH = re.compile(rf"(?:{_BEFORE_A_PATH})(?:{_PATH_START})[^\s\"',:;()<>]+")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f]")
_SECRET_VARIABLE = re.compile(r"(?i)token|secret|passw|credential|api_?key|private_?key")


def rooted_argument(argument: str, root: Path) -> str:
    spellings = "|".join(map(re.escape, {str(root), root.as_posix()}))  # They differ on Windows.
    return re.sub(rf"(?<![\w.-])(?:{spellings})(?![\w.-])", ROOT, argument)


def portable_argument(argument: str, root: Path) -> str:
    """`/home/a/venv/bin/python` becomes `<local>/python`, and a path in the project `<root>/...`."""
    argument = rooted_argument(argument, root)
    if os.path.isabs(argument) and os.path.exists(argument):  # Whole, so it may hold spaces.
        return _local_name(Path(argument))
    argument = _ABSOLUTE_PATH.sub(_without_folder, argument)
    host = socket.gethostname()
    if len(host) > 1 and host != "localhost":
        return re.sub(rf"(?<![\w./-]){re.escape(host)}(?![\w/-])", "<host>", argument)
    return argument


def portable_output(output: str, root: Path) -> str:
    output = _TERMINAL_CODES.sub("", unify_newlines(output))
    for secret in secret_variables():
        output = output.replace(secret, MASK)
    output = portable_argument(mask(output), root).strip()
    return output if len(output) <= MAX_STORED_OUTPUT else "…" + output[1 - MAX_STORED_OUTPUT :]


def secret_variables() -> list[str]:
    """The values of environment variables whose names say that they are secret."""
    named = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
    return [value for value in named if len(value) >= 8 and not os.path.exists(value)]


def _local_name(path: Path) -> str:
    return f"{LOCAL}/{'~' if path == Path.home() else path.name}"


def _without_folder(match: re.Match[str]) -> str:
    path = Path(match[0])
    # `/api/users` in a test filter is no path of this machine.
    is_real = len(path.parts) > 1 and os.path.exists(Path(*path.parts[:2]))
    return _local_name(path) if is_real else match[0]
