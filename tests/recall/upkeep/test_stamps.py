import time

import pytest

from recall import Memory
from recall.entries.view import open_view
from recall.evidence.ledger import Ledger
from recall.project.root import Project
from recall.upkeep.overview.stamps import Kept, entries_stamp, project_stamp
from tests.recall.shop import CHECK, Shop


def stamps(shop):
    time.sleep(0.05)  # A file that was written within a tick of the clock gives no stamp.
    view = open_view(Project(shop.root))
    return entries_stamp(view), project_stamp(view, Ledger(view))


@pytest.mark.parametrize(
    ("change", "touches_entries"),
    [
        (Shop.refactor, False),
        (Shop.commit, False),
        (lambda shop: shop.write("new.py", ""), False),
        (lambda shop: Memory(shop.root).checks.revoke(), False),
        (lambda shop: next((shop.root / ".agents/memory/evidence").glob("*.json")).write_text("{"), False),
        (lambda shop: shop.replace(".agents/memory/lessons.md", "drift", "slide"), True),
    ],
)
def test_a_stamp_lasts_until_something_that_it_covers_changes(shop, change, touches_entries):
    Memory(shop.root).prove(shop.entry, CHECK, undo=False)
    before = stamps(shop)
    assert None not in before
    assert stamps(shop) == before
    change(shop)
    entries, whole = stamps(shop)
    assert (entries != before[0], whole != before[1]) == (touches_entries, True)


def test_nothing_is_kept_without_a_stamp():
    kept, numbers = Kept(), iter(range(9))
    assert [kept.get(stamp, numbers.__next__) for stamp in ("a", "a", "b", None, None)] == [0, 0, 1, 2, 3]
