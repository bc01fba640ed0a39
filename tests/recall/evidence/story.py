"""Records of either format about one small file, written without running a check."""

from indexer.base.errors import MemError
from recall.code.checkout import Checkout
from recall.entries.view import open_view
from recall.evidence.grades import Grade
from recall.evidence.ledger import Ledger
from recall.evidence.rechecks import NewStep
from recall.evidence.records import Records
from recall.project.root import Project
from recall.proving.receipts import describe_entry

EVIDENCE = ".agents/memory/evidence"
_CHECK = {"name": None, "command": ["true"], "cwd": ".", "timeout": 60, "key": ""}


class Story:
    def __init__(self, sandbox):
        self.sandbox, self.project = sandbox, Project(sandbox.root)
        self.set_code("0")
        self.entry = sandbox.remember("Copy cached values", "Callers changed the shared list.")
        self.memory = describe_entry(open_view(self.project).entry(self.entry))
        self._sequence = 0

    def set_code(self, scope, guard="0"):
        self.sandbox.write("cache.txt", f"scope {scope}")
        self.sandbox.write("guard.txt", f"guard {guard}")

    def path(self, record):
        return f"{EVIDENCE}/{record['id']}.json"

    def attempt(self, status="passed"):
        hashes = Checkout(self.project).hashes
        targets = {"scope": ["cache.txt"], "guards": ["guard.txt"], "twins": [], "renames": {}}
        found = {"scopeHashes": hashes(["cache.txt"]), "guardHashes": hashes(["guard.txt"])}
        return {"check": _CHECK, "status": status, "exitCode": 0, "durationMs": 1, "output": "", **targets, **found}

    def separate_attempt(self, task, status="passed"):
        self._sequence += 1
        fields = {"runId": "local", "taskId": task, "sequence": self._sequence}
        return Records(self.project).write("attempt", self.attempt(status) | fields)

    def prove(self, version=2, grade=Grade.PROVED, **more):
        records = Records(self.project)
        fields = {"memory": self.memory, "scope": ["cache.txt"], "guards": ["guard.txt"]}
        fields |= {"runId": "local", "taskId": "fix", "supersedes": [], "contradicts": [], **more}
        if version == 2:
            return records.write_receipt(fields | {"grade": grade}, self.attempt())
        ids = {"attemptId": self.separate_attempt("fix")["id"]}
        return records.write("receipt", fields | ids | {"acceptanceId": records.write("acceptance", ids)["id"]})

    def recheck(self, receipts, kind="renewal", version=2, by=None, grade=Grade.TESTED, **more):
        self._sequence += 1
        status, memory = "failed" if kind == "refutation" else "passed", self.memory if kind == "renewal" else None
        records = Records(self.project)
        if version == 2:
            attempt = self.attempt(status)
            steps = [NewStep(r["id"], kind, self._sequence, attempt, memory, grade, by, **more) for r in receipts]
            return records.write_recheck(steps)
        for receipt in receipts:
            attempt = self.separate_attempt(f"recheck-{receipt['id'][:12]}", status)
            fields = {"receiptId": receipt["id"], "attemptId": attempt["id"], "sequence": self._sequence}
            written = records.write(kind, fields | ({"memory": memory, "reaffirmedBy": by} if memory else {}))
        return written

    def ledger(self):
        return Ledger(open_view(self.project))

    def standing(self):
        view = open_view(self.project)
        return Ledger(view).standings([view.entry(self.entry)])[0]

    def judged(self):
        """Each receipt's verdict, the record of its anchor, and the sequence that a recheck would go on from."""
        ledger, judged = self.ledger(), {}
        for receipt in ledger.receipts.values():
            try:
                history = ledger.local.history(receipt)
                judged[receipt.id] = ledger.verdict(receipt), history.anchor().record_id, history.sequence
            except MemError:
                judged[receipt.id] = ledger.verdict(receipt), None, None
        return judged
