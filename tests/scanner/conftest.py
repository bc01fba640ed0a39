import pytest

from tests.scanner.disk import Disk


@pytest.fixture
def disk(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("MEM_HOME", str(tmp_path / "brain"))
    return Disk(tmp_path / "code", capsys)
