"""The command line."""

import atexit
import gc
import os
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
        if arguments is None and words[:1] == ["recall"]:
            return _dispatch_and_leave(words)
        from recall.cli.dispatch import dispatch

        return dispatch(words)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from recall.cli.causes import was_interrupted

        if was_interrupted(error):
            return 130
        raise


def _dispatch_and_leave(words: list[str]) -> int:
    """Once all is printed, nobody should wait while Python takes its modules apart."""
    from recall.cli.dispatch import dispatch

    status = None

    @atexit.register  # Now, so that it runs after whatever libraries register.
    def leave() -> None:
        if status is not None:
            os._exit(status)

    status = dispatch(words)
    return status
