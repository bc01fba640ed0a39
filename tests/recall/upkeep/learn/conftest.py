import pytest

from tests.recall.upkeep.learn.fixes import Fixes


@pytest.fixture
def repo(project):
    return Fixes.started(project.root)
