"""Projects with many receipts. One attempt is real, and the rest are copies about other code."""

import hashlib
import json
import sys
from pathlib import Path

from recall import Memory
from recall.code.checkout import Checkout
from recall.entries.view import open_view
from recall.evidence.records import Records
from recall.project.root import Project
from recall.proving.receipts import describe_entry
from recall.stores.bmad.javascript import json_hash, sections, stringify
from recall.stores.bmad.nexus import Nexus

_FIXTURE = Path(__file__).parents[2] / "fixtures/bmad-plus/project"
_FUNCTIONS_A_FILE = 10


def add_receipts(root: Path, count: int, queries: list[str]) -> None:
    """Every hit of every query gets a receipt, which is the most work that a query can meet."""
    for number in range(count // _FUNCTIONS_A_FILE):
        for folder, prefix in (("src", ""), ("tests", "test_")):
            functions = (f"def {prefix}f{n}():\n    return {number * 100 + n}\n" for n in range(_FUNCTIONS_A_FILE))
            (root / folder).mkdir(exist_ok=True)
            (root / folder / f"{prefix}m{number}.py").write_text("\n\n".join(functions))
    project, memory = Project(root), Memory(root)
    view, records, checkout = open_view(project), Records(project), Checkout(project)
    hits = [view.entry(hit.id) for query in queries for hit in memory.recall(query).results]
    first, *others = list(dict.fromkeys([*hits, *view.entries()[:count]]))[:count]
    receipt = records.read(memory.prove(first.id, [sys.executable, "-c", "pass"], scope=["src/m0.py::f0"]))
    attempt = records.read(receipt["attemptId"])
    del receipt["id"], attempt["id"]
    for number, entry in enumerate(others, 1):
        file, function = divmod(number, _FUNCTIONS_A_FILE)
        scope, guards = [f"src/m{file}.py::f{function}"], [f"tests/test_m{file}.py::test_f{function}"]
        task = {"taskId": f"task-{number}", "scope": scope, "guards": guards}
        hashes = {"scopeHashes": checkout.hashes(scope), "guardHashes": checkout.hashes(guards)}
        ids = {"attemptId": records.write("attempt", attempt | task | hashes)["id"]}
        ids["acceptanceId"] = records.write("acceptance", ids)["id"]
        records.write("receipt", receipt | task | ids | {"memory": describe_entry(entry)})


def add_nexus_receipts(root: Path, notes: str) -> None:
    """One run with a task for each section of `notes`, modelled on a run that BMAD+ wrote."""
    model = (_FIXTURE / ".bmad-plus/nexus/runs/cache-followup.json").read_text(encoding="utf-8")
    run = json.loads(model)["run"]
    attempt_id = run["tasks"][0]["attempts"][0]["id"]
    run["plan"]["tasks"], run["tasks"] = [], []
    found = sections((root / notes).read_text(encoding="utf-8"))
    for number in range(len(found)):
        text = model.replace(attempt_id, f"{number:08x}{attempt_id[8:]}").replace('"cache-jitter"', f'"task-{number}"')
        for path in ("src/cache/ttl.py", "src/cache/jitter.py", "checks/cache-jitter.sh"):
            old = (_FIXTURE / path).read_bytes()
            new = old + f"# {number}\n".encode()
            (root / f"part{number}/{path}").parent.mkdir(parents=True, exist_ok=True)
            (root / f"part{number}/{path}").write_bytes(new)
            text = text.replace(path, f"part{number}/{path}")
            text = text.replace(hashlib.sha256(old).hexdigest(), hashlib.sha256(new).hexdigest())
        copy = json.loads(text)["run"]
        run["plan"]["tasks"] += copy["plan"]["tasks"]
        run["tasks"] += copy["tasks"]
    run["planHash"] = json_hash(run["plan"])
    _write(root / f".bmad-plus/nexus/runs/{run['id']}.json", {"schemaVersion": 1, "sha256": json_hash(run), "run": run})
    model_receipt = json.loads((_FIXTURE / ".bmad/memory/outcomes.ndjson").read_text(encoding="utf-8").split("\n")[0])
    del model_receipt["id"]
    nexus, lines = Nexus(Project(root)), []
    for number, section in enumerate(found):
        memory = {"file": notes, "heading": section.heading, "textSha256": section.text_hash()}
        source = nexus.source(run["id"], f"task-{number}")
        receipt = model_receipt | {"memory": memory, "scope": sorted(source["scope"]), "source": source}
        lines.append(stringify({"id": json_hash(receipt), **receipt}) + "\n")
    (root / ".bmad/memory").mkdir(parents=True, exist_ok=True)
    (root / ".bmad/memory/outcomes.ndjson").write_text("".join(lines), encoding="utf-8", newline="\n")


def _write(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(stringify(value, "  ") + "\n", encoding="utf-8")
