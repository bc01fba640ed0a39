"""A repository whose history holds fixes, each in a module with a test of its own."""

import sys

from recall import Memory
from tests.support import Sandbox

UNITTEST = [sys.executable, "-m", "unittest", "{guards}"]
NAMES = ("total", "tax", "discount", "refund")
_TEST = """\
import unittest
from {name} import {name}

class Test{title}(unittest.TestCase):
    def test_{name}(self):
        self.assertIn({name}(), {accepted})
"""


class Fixes(Sandbox):
    @classmethod
    def started(cls, root):
        repo = cls(root)
        repo.write(".gitignore", "__pycache__/\n")
        repo.write("tests/__init__.py", "")
        for name in NAMES:
            repo.write(f"{name}.py", f"def {name}():\n    return 'wrong'\n")
        repo.commit("Start")
        return repo

    @property
    def memory(self):
        return Memory(self.root)

    def fix(self, name, message=None, accepted=("right",)):
        self.replace(f"{name}.py", "wrong", "right")
        self.write(f"tests/test_{name}.py", _TEST.format(name=name, title=name.title(), accepted=accepted))
        self.commit(message or f"Fix the {name} of a cart")
        return self.git("rev-parse", "HEAD").strip()

    def listed(self):
        return [fix.commit for fix in self.memory.candidates()]

    def grades(self):
        """Of each lesson's receipts."""
        outcomes = self.memory.outcomes()
        return [[row.grade for row in outcomes if row.entry_id == entry.id] for entry in self.memory.entries()]
