"""A project, a brain and a user's state, as a release wrote them."""

import shutil

from recall.project.root import Project
from tests.support import REPOSITORY, Sandbox


def unpack(release, tmp_path, monkeypatch):
    stored = shutil.copytree(REPOSITORY / f"fixtures/release-{release}", tmp_path / "release")
    monkeypatch.setenv("MEM_HOME", str(stored / "brain"))
    # A user's choices are filed under the project's path, which is another one here.
    state_file = Project(stored / "shop").state_file
    state_file.parent.mkdir(parents=True)
    shutil.copy(stored / "state/project.json", state_file)
    shutil.copytree(stored / "state/server", state_file.parents[1] / "servers" / state_file.stem)
    return Sandbox(stored / "shop")


def rows(answer, *keys):
    assert not answer.get("warnings")
    return [tuple(row[key] for key in keys) for row in answer["results"]]
