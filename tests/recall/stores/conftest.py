import shutil

import pytest

from tests.support import REPOSITORY, Sandbox


@pytest.fixture
def shop(tmp_path):
    return Sandbox(shutil.copytree(REPOSITORY / "fixtures/bmad-plus/project", tmp_path / "a b" / "shop"))
