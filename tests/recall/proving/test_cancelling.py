import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from recall.proving.cancelling import Cancellation, CancelledError
from recall.proving.runner import run_command

# The check holds a connection to the test for as long as it lives, and ends when it is sent a byte.
HOLD = "import socket, sys; socket.create_connection(('127.0.0.1', int(sys.argv[1]))).recv(1)"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        yield listener


def holding(server):
    return [sys.executable, "-c", HOLD, str(server.getsockname()[1])]


def test_a_check_ends_with_a_caller_that_is_killed_outright(server):
    caller = "import pathlib, sys, recall.proving.runner as r; r.run_command(sys.argv[1:], pathlib.Path(), 600)"
    with subprocess.Popen([sys.executable, "-c", caller, *holding(server)]) as process, server.accept()[0] as check:
        process.kill()
        check.settimeout(60)
        assert check.recv(1) == b""


def test_a_cancellation_ends_its_own_check_and_no_other(server, tmp_path):
    def run(cancellation):
        with cancellation.watching():
            return run_command(holding(server), tmp_path, 60)

    cancellation = Cancellation()
    with ThreadPoolExecutor() as pool:
        cancelled = pool.submit(run, cancellation)
        with server.accept()[0]:
            other = pool.submit(run, Cancellation())
            with server.accept()[0] as other_check:
                cancellation.cancel()
                with pytest.raises(CancelledError):
                    cancelled.result(30)
                other_check.send(b"x")
                assert other.result().status == "passed"
    with pytest.raises(CancelledError):
        run(cancellation)
