"""Work that outlasts a request: it is followed, and can be stopped."""

import re
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from enum import StrEnum

from indexer.base.errors import MemError, describe
from indexer.base.text import unify_newlines
from indexer.base.words import join_words
from recall.memory.listener import Listener
from recall.memory.listing import Listing
from recall.memory.page import PageMemory
from recall.proving.cancelling import Cancellation, CancelledError
from recall.proving.recheck_plan import Rechecked
from recall.proving.runner import last_of
from recall.upkeep.learn.run import Learnt

Work = Callable[[PageMemory], Listing[Rechecked] | Listing[Learnt]]
_TERMINAL_STYLE = r"\x1b\[[\d;]*[mK]"
_KEPT_JOBS = 20
_SECONDS_TO_END = 5


class State(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    STOPPED = "stopped"
    FAILED = "failed"


class Job(Listener):
    def __init__(self, title: str, work: Work, memory: PageMemory, came_from: str) -> None:
        self.id = secrets.token_hex(6)
        self.title = title
        self.came_from = came_from
        self.state = State.RUNNING
        self.commands: list[str] = []
        self.rows: Sequence[Rechecked | Learnt] = []
        self.total: int | None = None  # Of rows, if the work says.
        self.warnings: list[str] = []
        self.failure = ""
        self._output = bytearray()
        self._began, self._ended = time.monotonic(), 0.0
        self._cancellation = Cancellation(self._follow)
        self._thread = threading.Thread(target=self._run, args=(work, memory.heard_by(self)), daemon=True)

    @property
    def seconds(self) -> int:
        return round((self._ended or time.monotonic()) - self._began)

    @property
    def output(self) -> str:
        """The end of what the latest check has printed so far."""
        return re.sub(_TERMINAL_STYLE, "", unify_newlines(last_of(bytes(self._output))))

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Ends its checks, and waits while it keeps what they saw and clears away its copies."""
        self._cancellation.cancel()
        self._thread.join(_SECONDS_TO_END)

    def running(self, command: Sequence[str], purpose: str = "") -> None:
        self.commands.append(f"[{purpose}] {join_words(command)}" if purpose else join_words(command))

    def learnt(self, row: Learnt, done: int, total: int) -> None:
        self.rows, self.total = [*self.rows, row], total

    def _follow(self, output: bytearray) -> None:
        self._output = output

    def _run(self, work: Work, memory: PageMemory) -> None:
        state = State.FAILED
        try:
            with self._cancellation.watching():
                rows = work(memory)
            self.rows, self.warnings, state = rows, rows.warnings, State.FINISHED
        except CancelledError:
            state = State.STOPPED
        except (MemError, OSError) as error:
            self.failure = describe(error)
        except Exception:
            self.failure = "Something unforeseen went wrong. The terminal that runs `mem ui` has the trace."
            raise
        finally:
            self._ended, self.state = time.monotonic(), state


class Jobs:
    """One runs at a time, since two runs of a project's tests would get in each other's way."""

    def __init__(self) -> None:
        self._recent: list[Job] = []

    @property
    def running(self) -> Job | None:
        return next((job for job in self._recent if job.state is State.RUNNING), None)

    def start(self, job: Job) -> None:
        if busy := self.running:
            raise MemError(f"“{busy.title}” is still running.", "Wait for it, or stop it.")
        job.start()
        self._recent = [job, *self._recent][:_KEPT_JOBS]

    def get(self, job_id: str) -> Job:
        for job in self._recent:
            if job.id == job_id:
                return job
        raise MemError("This run is no longer known.", "What it recorded is on its entries' pages.")

    def stop(self) -> None:
        if job := self.running:
            job.stop()
