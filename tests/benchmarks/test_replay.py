from benchmarks.replay.history import Figures, replay

SOURCE = "def total(a):\n    return a - 1\n\n\n\n\n\ndef other():\n    return 1\n"


def test_it_counts_an_undone_fix_and_no_edit_elsewhere(project):
    project.write("price.py", SOURCE)
    project.commit("Start")
    project.replace("price.py", "a - 1", "a")
    project.write("tests/test_price.py", "def test_total():\n    assert 1\n")
    project.commit("Fix the total")
    project.replace("price.py", "return 1", "return 2")
    project.commit("Change the other")

    assert replay(project.root, commits=5, horizon=1) == Figures(commits=1, edits=1, lessons=1, undone=1)
