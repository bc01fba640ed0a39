"""The command line."""

import atexit
import gc
import sys


def main(arguments: list[str] | None = None) -> int:
    gc.set_threshold(200_000)  # A command makes many objects and few cycles, so collecting often is wasted.
    atexit.register(gc.freeze)  # So is collecting as Python exits.
    words = sys.argv[1:] if arguments is None else arguments
    try:
        if words[:1] == ["hook"] and not {"-h", "--help"} & set(words):
            from recall.cli.hook_entrance import run_hook

            return run_hook(words[1:])
        if words[:1] == ["mcp"]:
            from indexer.base.streams import divert_early_output

            divert_early_output()
        from recall.cli.dispatch import dispatch

        return dispatch(words)
    except KeyboardInterrupt:
        return 130
