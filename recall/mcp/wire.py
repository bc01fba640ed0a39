"""Standard input and output as the SDK sees them: without the requests that the greeter has answered."""

import io
import os
import threading
from contextlib import suppress
from queue import SimpleQueue

from indexer.base.streams import take_standard_output
from recall.mcp.greeting import Greeter


class Wire(io.TextIOBase):
    """Takes both streams for itself, so that no dependency can print into them and no child can read from them."""

    def __init__(self) -> None:
        self._input = os.dup(0)
        self._output = take_standard_output()
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        self._writing = threading.Lock()
        self._for_sdk: SimpleQueue[str] = SimpleQueue()
        threading.Thread(target=self._listen, args=(Greeter(),), daemon=True).start()

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return self._for_sdk.get()

    def write(self, text: str, /) -> int:
        with self._writing, open(self._output, "wb", closefd=False) as output:
            output.write(text.encode())
        return len(text)

    def _listen(self, greeter: Greeter) -> None:
        try:
            # The client has left. On Windows, that is no `BrokenPipeError`.
            with suppress(OSError), open(self._input, encoding="utf-8", errors="replace") as lines:
                for line in lines:
                    handled = greeter.handle(line)
                    if handled.reply:
                        self.write(handled.reply)
                    if handled.for_sdk:
                        self._for_sdk.put(handled.for_sdk)
        finally:
            self._for_sdk.put("")  # The end of input.
