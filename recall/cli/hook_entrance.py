"""`mem hook`, which must exit 0 whatever it is given. So it reads its own few arguments."""

import atexit
import json
import os
import signal
import sys
from collections.abc import Callable
from itertools import pairwise

from indexer.base.data import json_text, parse_object
from indexer.base.storage import MIB
from indexer.base.streams import take_standard_output

_DEADLINE_SECONDS = 3
_MAX_INPUT = 16 * MIB


def run_hook(words: list[str]) -> int:
    atexit.register(os._exit, 0)  # The client waits while Python takes its modules apart, and nothing needs that.
    if_late: list[Callable[[], None]] = []
    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, lambda *_: _give_up(if_late))
        signal.alarm(_DEADLINE_SECONDS)
    try:
        _answer(words, if_late)
    except BaseException as error:  # A panic in tantivy is no Exception.
        if sys.stderr:
            print(f"mem hook: {error!a}", file=sys.stderr)
    return 0


def _give_up(last_steps: list[Callable[[], None]]) -> None:
    """Indexes survive being cut off at any point."""
    try:
        for step in last_steps:
            step()
    finally:
        os._exit(0)


def _answer(words: list[str], if_late: list[Callable[[], None]]) -> None:
    wire = take_standard_output()
    from recall.hooks.answer import EVENTS, answer_hook, memory_for

    event = next((word for word in words if word in EVENTS), None)
    if event is None:
        raise ValueError(f"name one of: {', '.join(EVENTS)}")
    options = dict(pairwise(part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])))
    text = "" if sys.stdin is None or sys.stdin.isatty() else json_text(sys.stdin.buffer.read(_MAX_INPUT))
    payload = parse_object(text, "The input") if text.strip() else {}
    memory = memory_for(payload, options.get("-d") or options.get("--directory"))
    if_late.append(memory.index_in_background)  # Or the next hook would find the same caches cold.
    answer = answer_hook(memory, event, payload, options.get("--client", ""))
    if answer:
        os.write(wire, json.dumps(answer).encode() + b"\n")
