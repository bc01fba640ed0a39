"""Many clients at once against `mem serve` on loopback: is any write lost, and how long does a call take?

python -m benchmarks.serve [--clients 20] [--rounds 10]
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

MEM = str(Path(sys.executable).with_name("mem"))
ROOM = "installed"
ROOM_FOLDER = f"_bmad-output/party-mode/memories/{ROOM}"
WRITES_A_ROUND = 4
DEADLINE = 300


class Load:
    def __init__(self, url: str, rounds: int) -> None:
        self._url = url
        self._rounds = rounds
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.notes: list[str] = []

    async def run(self, tokens: dict[str, str]) -> None:
        with anyio.fail_after(DEADLINE):
            async with anyio.create_task_group() as clients:
                for name, token in tokens.items():
                    clients.start_soon(self._work, name, token)

    async def _work(self, name: str, token: str) -> None:
        async with (
            httpx2.AsyncClient(headers={"authorization": f"Bearer {token}"}, trust_env=False, timeout=120) as http,
            Client(streamable_http_client(self._url, http_client=http)) as client,
        ):
            for turn in range(self._rounds):
                mark = _mark(name, turn)
                await self._call(client, "room_log", room=ROOM, text=f"Posted {mark}")
                await self._call(client, "note_write", path=f"{turn}.md", text=mark)
                await self._call(client, "remember", type="lesson", title=f"Learnt {mark}")
                await self._call(client, "fact_propose", room=ROOM, text=f"Found {mark}", source="the benchmark")
                if f"Posted {mark}" not in await self._call(client, "recall", query=mark):
                    self.errors.append(f"A recall missed the post {mark}, made just before.")
            for turn in range(self._rounds):
                text = (await self._call(client, "note_read", path=f"{turn}.md")).rpartition("\n")[2]
                self.notes.append(f"{name} {text}")

    async def _call(self, client: Client, tool: str, **arguments: str) -> str:
        started = time.perf_counter()
        result = await client.call_tool(tool, arguments)
        self.seconds[tool].append(time.perf_counter() - started)
        text = "".join(getattr(content, "text", "") for content in result.content)
        self.errors += [text] * result.is_error
        return text


def _mark(name: str, turn: int) -> str:
    return f"{name}x{turn}"


def _stored(project: Path, load: Load) -> dict[str, list[str]]:
    """Each write as its author and its mark. The shared files are read directly, not through mem."""
    log, facts, lessons = (
        (project / file).read_text(encoding="utf-8")
        for file in (f"{ROOM_FOLDER}/.memlog.md", f"{ROOM_FOLDER}/facts.ndjson", ".agents/memory/lessons.md")
    )
    return {
        "posts": [f"{by} {mark}" for by, mark in re.findall(r"\(by (\w+)\) Posted (\w+)", log)],
        "facts": [f"{fact['by']} {fact['text'].split()[1]}" for fact in map(json.loads, facts.splitlines())],
        "entries": [f"{by} {mark}" for mark, by in re.findall(r"Learnt (\w+)\n+- \*\*Author\*\*: (\w+)", lessons)],
        "notes": load.notes,
    }


def measure(scratch: Path, clients: int, rounds: int) -> bool:
    project, state = scratch / "project", scratch / "state"
    project.mkdir()
    (state / "mem").mkdir(parents=True)
    (state / "mem/config.toml").write_text(f"writes_per_minute = {max(60, WRITES_A_ROUND * rounds)}\n")
    places = {"MEM_CACHE_DIR": scratch / "cache", "MEM_HOME": scratch / "brain", "XDG_STATE_HOME": state}
    environment = os.environ | {name: str(place) for name, place in places.items()}
    tokens = {}
    for name in (f"client{number}" for number in range(clients)):
        added = subprocess.check_output([MEM, "member", "add", name, "-d", project, "--json"], env=environment)
        tokens[name] = json.loads(added)["written"]["token"]
    command = [MEM, "serve", "--port", "0", "-d", str(project), "--json"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            if b'"url"' not in (first := server.stdout.readline()):
                raise SystemExit(f"The server did not start: {(first + server.stdout.read()).decode()}")
            load = Load(json.loads(first)["url"], rounds)
            started = time.perf_counter()
            anyio.run(load.run, tokens)
            elapsed = time.perf_counter() - started
        finally:
            server.terminate()
    sent = Counter(f"{name} {_mark(name, turn)}" for name in tokens for turn in range(rounds))
    stored = {kind: Counter(found) for kind, found in _stored(project, load).items()}
    calls = sum(map(len, load.seconds.values()))
    print(f"{clients} clients, {calls:,} calls in {elapsed:.1f} s ({calls / elapsed:.0f} a second)")
    for kind, found in stored.items():
        print(f"{kind:<8} sent {sent.total()}, lost {(sent - found).total()}, stray {(found - sent).total()}")
    for tool, seconds in load.seconds.items():
        slow = sorted(seconds)[int(0.95 * len(seconds))]
        print(f"{tool:<13} median {1000 * statistics.median(seconds):5.0f} ms   95th percentile {1000 * slow:5.0f} ms")
    print(f"errors: {len(load.errors)}", *load.errors[:5], sep="\n")
    return not load.errors and all(found == sent for found in stored.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20, choices=range(1, 101), metavar="1..100")
    parser.add_argument("--rounds", type=int, default=10, choices=range(1, 101), metavar="1..100")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(Path(scratch), options.clients, options.rounds) else 1)


if __name__ == "__main__":
    main()
