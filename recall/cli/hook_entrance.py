"""`mem hook`, which must exit 0 whatever it is given. So it reads its own few arguments."""

import atexit
import json
import os
import signal
import sys
from itertools import pairwise

from indexer.base.data import json_text, parse_object
from indexer.base.storage import MIB
from indexer.base.streams import take_standard_output

_DEADLINE_SECONDS = 3
_MAX_INPUT = 16 * MIB


def run_hook(words: list[str]) -> int:
    atexit.register(os._exit, 0)  # The client waits while Python takes its modules apart, and nothing needs that.
    if hasattr(signal, "alarm"):  # Indexes survive being cut off at any point.
        signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
        signal.alarm(_DEADLINE_SECONDS)
    try:
        _answer(words)
    except BaseException as error:  # A panic in tantivy is no Exception.
        if sys.stderr:
            print(f"mem hook: {error!a}", file=sys.stderr)
    return 0


def _answer(words: list[str]) -> None:
    wire = take_standard_output()
    from recall.hooks.answer import EVENTS, answer_hook

    event = next((word for word in words if word in EVENTS), None)
    if event is None:
        raise ValueError(f"name one of: {', '.join(EVENTS)}")
    options = dict(pairwise(part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])))
    text = "" if sys.stdin is None or sys.stdin.isatty() else json_text(sys.stdin.buffer.read(_MAX_INPUT))
    payload = parse_object(text, "The input") if text.strip() else {}
    answer = answer_hook(event, payload, options.get("-d") or options.get("--directory"), options.get("--client", ""))
    if answer:
        os.write(wire, json.dumps(answer).encode() + b"\n")
