"""A small repository with a fix, its test and a lesson."""

import sys

from tests.support import Sandbox

PRICE = "src/price.py"
TEST = "tests/test_price.py"
CHECK = [sys.executable, TEST]
CURRENT = "accepted-current"
STALE = "stale-outcome-source"
TOTAL = "def total(items):\n    return round(sum(items), 2)\n"
TAX = "def tax(amount):\n    return amount / 5\n"
# It loads whatever is in src/, so code can move. Each run leaves a mark beside the project.
TEST_SOURCE = """\
from pathlib import Path

def test_total():
    assert total([0.1, 0.2]) == 0.3

with open("../runs", "a") as runs:
    runs.write("x")
for file in Path("src").glob("*.py"):
    exec(file.read_text())
test_total()
"""


class Shop(Sandbox):
    @classmethod
    def with_uncommitted_fix(cls, root):
        shop = cls(root)
        shop.write(PRICE, "def total(items):\n    return sum(items)\n" + TAX)
        shop.write(TEST, TEST_SOURCE.replace("== 0.3", "> 0"))
        shop.entry = shop.remember("Round totals", "Floats drift.")
        shop.commit()
        shop.write(PRICE, TOTAL + TAX)
        shop.write(TEST, TEST_SOURCE)
        return shop

    def prove(self, *flags, command=CHECK):
        return self.json("prove", self.entry, *flags, *(["--", *command] if command else []))["written"]

    def state(self):
        (state,) = self.standing("totals").values()
        return state

    def recheck(self, *words, status=0):
        return [row["result"] for row in self.json("recheck", *words, status=status)["results"]]

    def runs(self):
        return len(self.read("../runs"))

    def refactor(self, path=PRICE):
        self.replace(path, "sum(items)", "sum(list(items))")

    def undo_fix(self, path=PRICE):
        self.replace(path, ", 2)", ", 20)")

    def records(self):
        return "".join(file.read_text() for file in (self.root / ".agents/memory/evidence").iterdir())

    def teammate(self, name, *options):
        return Shop(self.clone(name, *options).root)
