import pytest

from tests.recall.shop import Shop


@pytest.fixture
def shop(tmp_path):
    return Shop.with_uncommitted_fix(tmp_path / "shop")
