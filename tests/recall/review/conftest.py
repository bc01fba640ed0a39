import pytest

from recall import Memory
from tests.recall.shop import CHECK, PRICE, TEST


@pytest.fixture
def proved(shop):
    """The shop, with its fix proved and committed."""
    targets = {"scope": [f"{PRICE}::total"], "guards": [f"{TEST}::test_total"]}
    shop.receipt = Memory(shop.root).prove(shop.entry, CHECK, undo=False, **targets)
    shop.commit()
    return shop
