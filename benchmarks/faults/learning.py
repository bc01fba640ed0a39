"""Learning past fixes. It stores a lesson and then its receipt, so the write after a kill must finish that lesson."""

import sys
from collections import Counter
from collections.abc import Iterator

from benchmarks.faults.world import World
from benchmarks.faults.writers import Entries, History, rows_of, text_of

_UNITTEST = (sys.executable, "-S", "-m", "unittest", "{guards}")
_TEST = """\
import unittest, crane

class Crane(unittest.TestCase):
    def test_lift(self):
        self.assertEqual(crane.lift(), 1)
"""


class Learning(Entries):
    name = "learning"
    is_all_or_nothing = False
    may_stop_halfway = True
    starts_python = True
    share = 1

    def prepare(self, world: World) -> None:
        world.put(".gitignore", "__pycache__/\n")
        world.put("crane.py", "def lift():\n    return 0\n")
        world.git("add", "-A")
        world.git("commit", "-qm", "Start")
        world.put("crane.py", "def lift():\n    return 1\n")
        world.put("test_crane.py", _TEST)
        world.git("add", "-A")
        world.git("commit", "-qm", "Lift")

    def stage(self, world: World, number: int) -> None:
        # The same change under a new message. It is on no branch, so that a kill leaves no lock of git's.
        message = f"Fix lift number {number}\n\n{text_of(number)}"
        world.note(number, world.git("commit-tree", "HEAD^{tree}", "-p", "HEAD^", "-m", message).strip())

    def write(self, world: World, number: int) -> None:
        world.mem("learn", "--yes", command=_UNITTEST)
        world.mem("learn", world.noted(number), "--yes", command=_UNITTEST)

    def texts(self, world: World, warnings: list[str]) -> list[str]:
        return [text.partition("\n")[0] for text in super().texts(world, warnings)]

    def audit(self, world: World, history: History) -> Iterator[str]:
        yield from super().audit(world, history)
        receipts = Counter(row["memory"]["heading"].rpartition(" ")[2] for row in rows_of(world, [], "outcomes"))
        yield from (f"doubled: the receipt of {number}" for number, count in receipts.items() if count > 1)
        latest = max(history.acknowledged, default=-1)
        stored = self.texts(world, [])
        for number in range(latest + 1):
            if text_of(number) in stored and str(number) not in receipts:
                yield f"lost: the receipt of {number}"
