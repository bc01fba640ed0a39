"""`mem hook`, which must exit 0 whatever it is given. So it reads its own few arguments."""

import atexit
import json
import os
import signal
import sys
from collections.abc import Callable
from itertools import pairwise

from indexer.base.streams import take_standard_output

_DEADLINE_SECONDS = 3


def run_hook(words: list[str]) -> int:
    atexit.register(os._exit, 0)  # The client waits while Python takes its modules apart, and nothing needs that.
    if_late: list[Callable[[], None]] = []
    _at_the_deadline(lambda: _give_up(if_late))
    try:
        _answer(words, if_late)
    except BaseException as error:  # A panic in tantivy is no Exception.
        if sys.stderr:
            print(f"mem hook: {error!a}", file=sys.stderr)
    return 0


def _at_the_deadline(action: Callable[[], None]) -> None:
    if sys.platform == "win32":  # It has no alarm.
        import time
        from _thread import start_new_thread

        def wait() -> None:
            time.sleep(_DEADLINE_SECONDS)
            action()

        start_new_thread(wait, ())
    else:
        signal.signal(signal.SIGALRM, lambda *_: action())
        signal.alarm(_DEADLINE_SECONDS)


def _give_up(last_steps: list[Callable[[], None]]) -> None:
    """Indexes survive being cut off at any point."""
    try:
        for step in last_steps:
            step()
    finally:
        os._exit(0)


def _answer(words: list[str], if_late: list[Callable[[], None]]) -> None:
    wire = take_standard_output()
    from recall.hooks.answer import EVENTS, Hook
    from recall.hooks.payload import MAX_BYTES, Payload

    event = next((word for word in words if word in EVENTS), None)
    if event is None:
        raise ValueError(f"name one of: {', '.join(EVENTS)}")
    options = dict(pairwise(part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])))
    data = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(MAX_BYTES + 1)
    while len(data) > MAX_BYTES and sys.stdin.buffer.read(MAX_BYTES):
        pass  # A client whose pipe breaks reports a failed hook.
    directory = options.get("-d") or options.get("--directory")
    hook = Hook(event, Payload.parse(data), directory, options.get("--client", ""))
    if_late.append(hook.give_up)
    if answer := hook.answer():
        os.write(wire, json.dumps(answer).encode() + b"\n")
