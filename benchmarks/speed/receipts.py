"""Projects with many receipts. One attempt is real, and the rest are copies about other code."""

import hashlib
import json
import sys
from pathlib import Path

from indexer.base.data import Json
from indexer.entries import digest
from recall import Memory
from recall.code.checkout import Checkout
from recall.entries.view import open_view
from recall.evidence.files import with_id
from recall.evidence.grades import Grade
from recall.evidence.kinds import Kind
from recall.evidence.rechecks import NewStep
from recall.evidence.records import Records
from recall.project.root import Project
from recall.proving.receipts import describe_entry
from recall.stores.bmad.javascript import json_hash, sections, stringify
from recall.stores.bmad.nexus import Nexus

_FIXTURE = Path(__file__).parents[2] / "fixtures/bmad-plus/project"
_FUNCTIONS_A_FILE = 10
_OF_A_RECORD = ("id", "schemaVersion", "kind", "ts", "runId", "taskId", "sequence")
_CHECK = [sys.executable, "-m", "pytest", "-q", "{guards}"]


def add_receipts(root: Path, count: int, queries: list[str], renewals: int = 0) -> None:
    """Every hit of every query gets a receipt, which is the most work that a query can meet."""
    for number in range(count // _FUNCTIONS_A_FILE):
        _write_module(root, number)
    (root / "pytest.ini").write_text("[pytest]\npythonpath = src\n")
    project, memory = Project(root), Memory(root)
    view, records, checkout = open_view(project), Records(project), Checkout(project)
    hits = [view.entry(hit.id) for query in queries for hit in memory.recall(query).results]
    entries = list(dict.fromkeys([*hits, *view.entries()[:count]]))[:count]
    check = _CHECK if renewals else [sys.executable, "-c", "pass"]  # Only a recheck needs pytest.
    model_id = memory.prove(entries[0].id, check, scope=["src/m0.py::f0"], guards=[_guard_of(0)])
    model = records.read(model_id)
    (records.folder / f"{model_id}.json").unlink()
    steps = []
    for number, entry in enumerate(entries):
        scope, guards = ["src/m{}.py::f{}".format(*divmod(number, _FUNCTIONS_A_FILE))], [_guard_of(number)]
        task = {"taskId": f"task-{number}", "scope": scope, "guards": guards}
        hashes = {"scopeHashes": checkout.hashes(scope), "guardHashes": checkout.hashes(guards)}
        attempt = _copy(model["attempt"], task | hashes)
        first = _of_older_code(attempt, 0) if renewals else attempt
        receipt = _copy(model, task | {"memory": describe_entry(entry), "attemptId": first["id"], "attempt": first})
        _write(records.folder / f"{receipt['id']}.json", receipt)
        run = {key: value for key, value in attempt.items() if key not in _OF_A_RECORD}
        steps.append(NewStep(receipt["id"], Kind.RENEWAL, renewals, run, receipt["memory"], Grade.TESTED))
    for sequence in range(1, renewals):
        records.write_recheck(
            [s._replace(sequence=sequence, attempt=_of_older_code(s.attempt, sequence)) for s in steps]
        )
    if renewals:
        records.write_recheck(steps)


def _guard_of(number: int) -> str:
    return "tests/test_m{}.py::test_f{}".format(*divmod(number, _FUNCTIONS_A_FILE))


def _write_module(root: Path, number: int) -> None:
    results = {f"f{n}": number * 100 + n for n in range(_FUNCTIONS_A_FILE)}
    functions = [f"def {name}():\n    return {result}\n" for name, result in results.items()]
    tests = [f"def test_{name}():\n    assert m{number}.{name}() == {result}\n" for name, result in results.items()]
    for path, parts in (
        (f"src/m{number}.py", functions),
        (f"tests/test_m{number}.py", [f"import m{number}\n", *tests]),
    ):
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text("\n\n".join(parts))


def _copy(record: Json, changes: Json) -> Json:
    return with_id({key: value for key, value in record.items() if key != "id"} | changes)


def _of_older_code(attempt: Json, version: int) -> Json:
    older = {key: digest(f"{found} {version}")[: len(found)] for key, found in attempt["scopeHashes"].items()}
    return attempt | {"scopeHashes": older}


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
