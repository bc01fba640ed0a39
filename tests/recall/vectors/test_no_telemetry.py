"""onnxruntime's telemetry is written in C++, so it is watched from outside Python."""

import os
import shutil
import subprocess
import sys

import pytest

from recall import Memory
from tests.recall.vectors.extras import needs_transformers

# A process that lives on, as the MCP server does, gives the telemetry time to call out.
RECALL = """
import time, recall
found = recall.Memory().recall("money", rerank={rerank})
print("reranked" if found.reranked else found.search)
time.sleep({linger})
"""


def recall_in(project, *wrapper, linger=0, rerank=False):
    # This process has the switches set already, and the library keeps quiet by itself where it sees CI.
    kept = ("PATH", "HOME", "USERPROFILE", "LOCALAPPDATA", "SYSTEMROOT", "MEM_CACHE_DIR", "PYTHONPATH")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    command = [*wrapper, sys.executable, "-c", RECALL.format(linger=linger, rerank=rerank)]
    return subprocess.check_output(command, cwd=project.root, env=environment, text=True).strip()


def test_a_hybrid_recall_stores_no_device_id(embedded, home):
    assert recall_in(embedded) == "hybrid"
    assert list(home.rglob("*onnxruntime*")) == []


@pytest.mark.parametrize("kind", ["hybrid", pytest.param("reranked", marks=needs_transformers)])
def test_a_recall_opens_no_connection(embedded, tmp_path, kind):
    rerank = kind == "reranked"
    Memory(embedded.root).index(rerank=rerank)
    log = tmp_path / "calls"
    # In a network namespace of its own, nothing leaves the machine even when this fails.
    watch = ["unshare", "-rn", "strace", "-fqq", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", str(log)]
    if not shutil.which("unshare") or subprocess.run([*watch, "true"], capture_output=True).returncode:
        pytest.skip("This needs strace, and the right to make a network namespace.")
    assert recall_in(embedded, *watch, linger=12, rerank=rerank) == kind
    assert [call for call in log.read_text().splitlines() if "AF_INET" in call] == []
