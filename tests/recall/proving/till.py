"""A small repository whose fix is guarded by a test that pytest runs."""

import sys

from recall import Memory
from recall.code.checkout import Checkout
from recall.entries.view import open_view
from recall.evidence.records import Records
from recall.project.root import Project
from recall.proving.checks import make_check
from recall.proving.receipts import describe_entry
from recall.proving.sources import capture
from tests.support import Sandbox

PRICE = "price.py"
TEST = "tests/test_price.py"
GUARD = f"{TEST}::test_total"
PYTEST = [sys.executable, "-m", "pytest", "-q", "{guards}"]
FIX = ("round(sum(items), 2)", "sum(items)")  # With it, and without.
TESTS = """\
from price import tax, total

def cart():
    return [0.1, 0.2]

def test_total():
    assert total(cart()) == 0.3

def test_tax():
    assert tax(5) == 1
"""


class Till(Sandbox):
    @classmethod
    def with_fix(cls, root):
        """Neither the fix nor its test is committed."""
        till = cls(root)
        till.entry = till.remember("Round totals", "Floats drift.")
        till.commit()
        till.write(PRICE, f"def total(items):\n    return {FIX[0]}\n\ndef tax(amount):\n    return amount / 5\n")
        till.write(TEST, TESTS)
        return till

    @property
    def memory(self):
        return Memory(self.root)

    def prove(self, command=PYTEST, scope=(f"{PRICE}::total",), guards=(GUARD,)):
        """Store a proof without running its check, which is most of the time that a real one takes."""
        project = Project(self.root)
        entry, checkout = open_view(project).entry(self.entry), Checkout(project)
        shared = {"runId": "local", "taskId": "prove", "scope": list(scope), "guards": list(guards)}
        attempt = {
            "check": make_check(project, command, ".", 120).stored(),
            "scopeHashes": checkout.hashes(scope),
            "guardHashes": checkout.hashes(guards),
            "twins": [],
            "renames": {},
            "status": "passed",
            "sequence": 1,
        }
        receipt = {
            "memory": describe_entry(entry),
            "supersedes": [],
            "contradicts": [],
            "grade": "checked",
            "gradeReason": "",
            "sources": capture(project, entry, scope, guards),
        }
        return Records(project).write_receipt(shared | receipt, shared | attempt)
