import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Sandbox

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Models and toolchains are large, so tests share the user's. All else is isolated.
os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
os.environ.setdefault("RUSTUP_HOME", str(Path.home() / ".rustup"))
os.environ.setdefault("GOCACHE", str(Path.home() / ".cache/go-build"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.invalid\n")
    for name in list(os.environ):
        if name.startswith(("MEM_", "XDG_", "GIT_")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("MEM_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("MEM_DEBUG", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    # Without bytecode every process would compile the package again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    return folder


@pytest.fixture
def project(tmp_path):
    return Sandbox(tmp_path / "project")
