"""Symbols that the grammar misreads, or whose file is too large."""

import pytest

from indexer.base.errors import MemError
from indexer.base.storage import MIB
from recall import Memory
from tests.support import PASS, Sandbox

TOTAL = "def total():\n    return 1\n"
MISREAD = [
    ("menu.tsx", "Menu", "function Menu() { return <p>Salt & pepper</p>; }\n\nfunction other() { return 1; }\n"),
    ("greet.py", "greet", "def greet[T = int](name):\n    return name\n\ndef other():\n    return 1\n"),
]


@pytest.fixture
def shop(tmp_path):
    shop = Sandbox(tmp_path / "shop")
    shop.entry, shop.memory = shop.remember("Round totals"), Memory(shop.root)
    return shop


def padded(size):
    return f"{TOTAL}# {'x' * size}\n"


@pytest.mark.parametrize(("path", "symbol", "text"), MISREAD, ids=["tsx", "python"])
def test_prove_and_outcomes_say_that_a_symbol_was_misread(shop, path, symbol, text):
    shop.write(path, text)
    warning = f"{path}::{symbol} could not be parsed, so any edit to {path} counts as a change to it."
    assert warning in shop.memory.add_receipt(shop.entry, PASS, scope=[f"{path}::{symbol}"]).warnings
    shop.replace(path, "return 1", "return 2")
    assert shop.memory.outcomes().warnings == [warning]
    assert [change.note for change in shop.memory.show(shop.entry, diff=True).differences] == [warning]


@pytest.mark.parametrize("size", [MIB, 9 * MIB])
def test_naming_a_symbol_in_a_large_file_is_refused_with_the_limit(shop, size):
    shop.write("price.py", padded(size))
    with pytest.raises(MemError, match="limit of 1 MiB"):
        shop.memory.prove(shop.entry, PASS, scope=["price.py::total"])


def test_a_receipt_keeps_its_verdict_in_a_large_file_and_the_last_limit_is_named(shop):
    shop.write("price.py", TOTAL)
    shop.memory.prove(shop.entry, PASS, scope=["price.py::total"])
    shop.write("price.py", padded(7 * MIB))
    assert [outcome.eligible for outcome in shop.memory.outcomes()] == [True]
    shop.write("price.py", padded(8 * MIB))
    assert "limit of 8 MiB" in shop.memory.outcomes().warnings[0]
