"""`mem ui` as a process."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.recall.proving.test_cancelling import holding
from tests.recall.proving.till import FIX, PRICE, Till
from tests.recall.ui.visitor import Visitor
from tests.support import MEM

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell script")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        yield listener


@contextmanager
def running(project, *flags, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([MEM, "ui", *flags], cwd=project.root, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_server_and_its_check(project, listener, name):
    till = Till.with_fix(project.root)
    till.prove(holding(listener))
    till.memory.checks.trust()
    till.replace(PRICE, *FIX)
    number = getattr(signal, name)
    with running(till, "--no-open", "--json", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        announced = json.loads(process.stdout.readline())
        assert list(announced) == ["url"]
        Visitor(announced["url"]).sign_in().post("/recheck")
        with listener.accept()[0] as check:
            process.send_signal(number)
            assert process.communicate(timeout=60) == ("", "")
            check.settimeout(60)
            assert check.recv(1) == b""

    assert process.returncode == 130


def test_the_browser_is_opened_at_the_printed_address(project, tmp_path):
    opened = tmp_path / "opened"
    os.mkfifo(opened)
    browser = project.write("browser", f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)

    with running(project, env=os.environ | {"BROWSER": str(browser)}) as process:
        printed = process.stdout.readline()
        assert printed.startswith("The memory is at http://127.0.0.1:")
        assert printed == f"The memory is at {opened.read_text()}"


def test_a_busy_or_impossible_port_is_a_clear_error(project, listener):
    port = listener.getsockname()[1]

    assert f"port {port}: Address already in use." in project.run("ui", "--port", port, status=1).stderr
    assert "70000 is not a port" in project.run("ui", "--port", 70_000, status=1).stderr
