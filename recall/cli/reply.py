"""What a command returns, and the one place that prints it."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TextIO

from indexer.base.data import Json, pretty_json
from indexer.base.errors import MemError, describe
from indexer.base.text import inert, replace_controls
from recall.cli.json_form import camel_cased

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36", "match": "1;33"}


# Plain text, or pieces of which some are (text, style). Styles never travel inside the text.
Line = str | Sequence[str | tuple[str, str]]


class UsageError(MemError):
    """The command line itself is wrong."""


class OutputError(MemError):
    """Standard output cannot be written, so not even `--json` can report there."""


class Reply(NamedTuple):
    data: object  # For `--json`. None if the reply has no such form, as with help.
    lines: Iterable[Line] = ()
    warnings: Sequence[str] = ()
    status: int = 0

    def with_notices(self, notices: Sequence[str]) -> "Reply":
        """The same reply, warning first of what concerns the whole project. Each notice is given once."""
        if not notices:
            return self
        data = camel_cased(self.data)
        if data is not None:
            data = {**data, "warnings": list(dict.fromkeys([*notices, *data.get("warnings", ())]))}
        return self._replace(data=data, warnings=list(dict.fromkeys([*notices, *self.warnings])))


def listing(rows: Sequence[object], warnings: Sequence[str] = ()) -> Json:
    return {"count": len(rows), "results": camel_cased(rows), "warnings": list(warnings)}


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def print_lines(lines: Iterable[Line], stream: TextIO | None) -> None:
    coloured = bool(stream and stream.isatty()) and _takes_colours()
    emit("".join(_render(line, coloured) + "\n" for line in lines), stream)


def emit(text: str, stream: TextIO | None) -> None:
    """A reader that has left stops no work and changes no status. A result that does not fit is an error."""
    if stream is None:  # It was closed before Python started.
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())  # Else Python tries again, and complains, as it exits.
        os.close(nowhere)
        has_left = isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)
        if stream is sys.stdout and not has_left:
            remedy = "Anything that the command stored is kept. Check the free space."
            raise OutputError(f"Cannot write the output: {describe(error)}", remedy) from error


def print_reply(reply: Reply, *, as_json: bool) -> None:
    if as_json and reply.data is not None:
        text = pretty_json(camel_cased(reply.data))
        emit(replace_controls(text, lambda control: f"\\u{ord(control):04x}"), sys.stdout)
        return
    print_lines(reply.lines, sys.stdout)
    print_warnings(reply.warnings)


def print_warnings(warnings: Iterable[str]) -> None:
    print_lines(([("warning: ", "yellow"), warning] for warning in warnings), sys.stderr)


def print_failure(error: MemError, notices: Sequence[str] = (), *, as_json: bool) -> None:
    if as_json:
        print_reply(
            Reply(
                {"error": str(error), **{key: camel_cased(value) for key, value in error.details.items()}}
            ).with_notices(notices),
            as_json=True,
        )
    else:
        print_warnings(notices)
        print_lines([[("mem: ", "red"), error.cause], *filter(None, [error.remedy])], sys.stderr)


def tell(*pieces: str | tuple[str, str]) -> None:
    """News of work in progress. It goes to standard error, clear of the result."""
    print_lines([pieces], sys.stderr)


def _takes_colours() -> bool:
    """The old console of Windows would show the codes themselves. Newer terminals name themselves."""
    is_old_console = os.name == "nt" and not any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM")))
    return not (is_old_console or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb")


def _render(line: Line, coloured: bool) -> str:
    if isinstance(line, str):
        return inert(line)
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in line)
    return "".join(_styled(inert(text), style, coloured) for text, style in styled)


def _styled(text: str, style: str, coloured: bool) -> str:
    if not style:
        return text
    text = text.replace("\n", "\\n")  # A file's name must not start a line that passes for ours.
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if coloured else text
