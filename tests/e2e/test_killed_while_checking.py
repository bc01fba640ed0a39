"""Whichever entrance started a check, and wherever it runs, it and its children end with a `mem` that is killed."""

import json
import socket
import subprocess
import sys

import pytest

from tests.recall.mcp.test_stdio import started
from tests.recall.proving.till import FIX, PRICE, TEST, Till
from tests.recall.ui.visitor import Visitor
from tests.support import MEM

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="There, killing mem.exe is not killing its Python.")

# Where it is told to, the check starts a child that holds a connection to the test for as long as it lives.
# As one word of the command, it is also longer than any name of a file.
CHECK = """
import os, subprocess, sys
port, place = sys.argv[1:3]
if place == ("copy" if "MEM_SCRATCH_COPY" in os.environ else "checkout"):
    hold = f"import socket; socket.create_connection(('127.0.0.1', {port})).recv(1)"
    subprocess.run([sys.executable, "-c", hold])
"""


def from_the_command_line(till):
    return subprocess.Popen([MEM, "recheck"], cwd=till.root)


def from_mcp(till):
    server = started(till)
    call = {"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": {"name": "recheck", "arguments": {}}}
    print(json.dumps(call), file=server.stdin, flush=True)
    return server


def from_the_pages(till):
    server = subprocess.Popen([MEM, "ui", "--no-open", "--json"], cwd=till.root, stdout=subprocess.PIPE)
    Visitor(json.loads(server.stdout.readline())["url"]).sign_in().post("/recheck")
    return server


@pytest.mark.parametrize("place", ["checkout", "copy"])
@pytest.mark.parametrize("start", [from_the_command_line, from_mcp, from_the_pages])
def test_a_check_does_not_outlive_mem(project, tmp_path, monkeypatch, start, place):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    till = Till.with_fix(project.root)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        till.prove([sys.executable, "-c", CHECK, str(listener.getsockname()[1]), place])
        till.memory.checks.trust()
        till.replace(PRICE, *FIX)
        till.replace(TEST, "== 0.3", "> 0")  # So the recorded test has to be run too, in a scratch copy.
        with start(till) as mem:
            try:
                child = listener.accept()[0]
            finally:
                mem.kill()
        with child:
            child.settimeout(60)
            assert child.recv(1) == b""
