"""What the benchmarks' command lines share."""

import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from indexer.base.errors import MemError


def exit_status(run: Callable[[], int]) -> int:
    try:
        return run()
    except MemError as error:
        print(f"{error.cause}\n{error.remedy}", file=sys.stderr)
        return 1


def check_plot(file: Path | None) -> None:
    """Before the run, so that no long one ends in a plot that cannot be drawn."""
    if file and not find_spec("matplotlib"):
        raise MemError("A plot needs matplotlib.", "Install it: pip install -e '.[bench]'")
    if file and not (file.parent.is_dir() and file.suffix in (".png", ".svg")):
        raise MemError(f"Cannot draw {file}.", "Name a .png or .svg file in a folder that exists.")
