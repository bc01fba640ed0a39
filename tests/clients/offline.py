"""Runs one client against the scripted model, in a network namespace that has nothing but loopback.

`converse` starts this module inside the namespace, where it prints the request of each turn as JSON.
"""

import fcntl
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path

from tests.clients.agents import AGENTS
from tests.clients.model import ScriptedModel, ToolCall

_UNSHARE = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1  # SIOCSIFFLAGS and IFF_UP
_PATIENCE = 600


def why_no_namespace():
    """An empty text if one can be made."""
    if not shutil.which("unshare"):
        return "there is no `unshare`"
    tried = subprocess.run([*_UNSHARE, "true"], capture_output=True, text=True)
    return (tried.stderr.strip() or "`unshare` failed") if tried.returncode else ""


def converse(client, modules, project, mem, prompt, script):
    """What the model was sent at each turn. Of this process's environment, only its scratch home is passed on."""
    scratch = project.parent / "scratch"
    scratch.mkdir()
    folders = [os.path.dirname(mem), os.path.dirname(shutil.which("node")), "/usr/bin", "/bin"]
    environment = {"HOME": os.environ["HOME"], "TMPDIR": str(scratch), "LANG": "C.UTF-8", "PATH": ":".join(folders)}
    done = subprocess.run(
        [*_UNSHARE, sys.executable, "-m", __name__, client, modules, project, prompt, json.dumps(script)],
        cwd=Path(__file__).parents[2],
        env=environment,
        stdout=subprocess.PIPE,
        check=True,
    )
    (project.parent / "turns.json").write_bytes(done.stdout)  # To look at after a failure.
    return json.loads(done.stdout)


def _inside(client, modules, project, prompt, script):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("A client is run only in an empty network namespace.")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    os.chdir(project)
    model = ScriptedModel(ToolCall(*call) for call in json.loads(script))
    threading.Thread(target=model.serve_forever, daemon=True).start()
    command, variables = AGENTS[client].prepare(Path(modules), model.address, prompt)
    streams = {"stdin": subprocess.DEVNULL, "stdout": sys.stderr}
    subprocess.run(command, env=os.environ | variables, timeout=_PATIENCE, check=True, **streams)
    json.dump(model.turns, sys.stdout, indent=1)


if __name__ == "__main__":
    _inside(*sys.argv[1:])
