"""Warnings on entries with no receipt that name a path which is gone."""

import pytest


@pytest.fixture(autouse=True)
def history(project):
    for path in ("src/old/cache.py", "src/gone.py", "a/util.py", "b/util.py"):
        project.write(path, f"# {path}\n")
    project.commit()
    project.git("mv", "src/old", "src/mid")
    project.git("rm", "-q", "src/gone.py", "a/util.py")
    project.commit()
    project.git("mv", "src/mid", "src/new")
    project.commit()


def warnings(project, **options):
    found = project.recall("layout", **options)
    assert len(found.results) == 1
    return [warning.partition(" names ")[2] for warning in found.warnings]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("See `src/old/cache.py:12`.", ["src/old/cache.py, which moved to src/new/cache.py."]),
        ("See old\\cache.py", ["old/cache.py, which moved to src/new/cache.py."]),
        ("All of src/old/ is slow.", ["src/old, which moved to src/new."]),
        ("See gone.py.", ["gone.py, which was removed."]),
        ("See cache.py, util.py, one.py, never.py and https://example.invalid/src/gone.py", []),
    ],
)
def test_a_path_that_is_gone_is_a_warning_in_evidence_ranking_only(project, body, expected):
    project.remember("Layout", body)
    assert warnings(project, ranking="evidence") == expected
    assert warnings(project, ranking="lexical") == []


def test_the_warning_keeps_up_with_the_checkout(project):
    project.remember("Layout", "See b/util.py")
    assert warnings(project, ranking="evidence") == []
    project.git("mv", "b/util.py", "b/tools.py")
    assert warnings(project, ranking="evidence") == ["b/util.py, which moved to b/tools.py."]
    project.write("b/util.py", "")
    assert warnings(project, ranking="evidence") == []
