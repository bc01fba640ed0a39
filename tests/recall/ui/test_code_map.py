import os
import sys
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall import Memory
from recall.ui.treemap import CANVAS, tiles
from recall.upkeep.overview.coverage import Area, Cover
from tests.recall.upkeep.learn.fixes import Fixes
from tests.support import PASS


def drawn(page):
    """What each tile says of itself, with its classes."""
    return {
        tile.locator("title").text_content().strip(): tile.get_attribute("class")
        for tile in page.locator("a.tile").all()
    }


def test_the_map_shows_where_memory_is_proved_stale_or_absent(project, page):
    for name in ("sure", "moved_on", "noted", "bare"):
        project.write(f"src/{name}.py", "X = 1\n")
    memory = Memory(project.root)
    for name in ("sure", "moved_on"):
        memory.prove(project.remember(f"About {name}"), PASS, scope=f"src/{name}.py", undo=False)
    project.remember("A remark", about="src/noted.py")
    memory.retire(project.remember("Withdrawn", about="src/bare.py"))
    page.goto("/map")
    project.write("src/moved_on.py", "X = 2\n")
    page.reload()
    assert drawn(page) == {
        "src: 1 proved, 1 stale, 1 unproved": "tile open",
        "src/sure.py: 1 proved": "tile proved",
        "src/moved_on.py: 1 stale": "tile stale",
        "src/noted.py: 1 unproved": "tile unproved",
        "src/bare.py: no memory": "tile absent",
    }
    assert page.locator("[style]").count() == 0
    page.locator("a.tile.open").focus()
    page.keyboard.press("Enter")
    page.wait_for_url("**/map?folder=src")
    page.locator("a.tile.stale").click()
    page.wait_for_url("**/entries?path=src%2Fmoved_on.py")
    assert page.locator(".row-title").all_inner_texts() == ["About moved_on"]


def test_fixes_cluster_until_an_entry_names_them(project, page):
    repo = Fixes.started(project.root)
    first = repo.fix("total")
    repo.replace("total.py", "right", "exact")
    repo.replace("tests/test_total.py", "right", "exact")
    repo.commit("Fix the rounding of a total")
    page.goto("/map")
    assert drawn(page)["total.py: no memory; past fixes with no lesson: 2"] == "tile absent cluster"
    assert page.locator("#clusters li a").all_inner_texts() == ["total.py"]
    repo.remember("Totals", f"See {first}.")
    page.reload()
    assert page.locator("a.cluster").count() == 0


def test_only_folders_of_the_project_are_drawn(project, served):
    assert "no code to draw" in served.get("/map").text
    project.write("a & b/é#.py", "")
    assert "path=a+%26+b%2F%C3%A9%23.py" in served.get("/map?folder=a+%26+b").text
    assert [served.get(f"/map?folder={folder}").status for folder in ("..", "absent")] == [400, 400]


@given(st.lists(st.floats(10, 450), min_size=1, max_size=40), st.integers(0, 3000))
def test_tiles_account_for_every_file_and_never_overlap(weights, small):
    parts = [Area(str(n), weight) for n, weight in enumerate(sorted([*weights, 1e5], reverse=True) + [10] * small)]
    found = tiles(Area(".", sum(part.weight for part in parts), parts=parts))
    assert sum(tile.left_out or 1 for tile in found) == len(parts)
    boxes = [tile.box for tile in found]
    assert all(box.x + box.width <= CANVAS.width + 3 and box.y + box.height <= CANVAS.height + 3 for box in boxes)
    for one, other in combinations(boxes, 2):
        wide = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
        high = min(one.y + one.height, other.y + other.height) - max(one.y, other.y)
        assert min(wide, high) <= 1


def test_a_stale_file_shows_even_if_it_is_too_small_to_draw():
    parts = [Area("large", 1e6), Area("tiny", 10), Area("stale", 10, entries=Counter([Cover.STALE]))]
    assert [(tile.left_out, tile.cover) for tile in tiles(Area(".", 1e6 + 20, parts=parts))] == [
        (0, "absent"),
        (2, "stale"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_does_not_spoil_the_map(project, served):
    project.write(os.fsdecode(b"caf\xe9/caf\xe9.py"), "")
    project.write("plain.py", "")
    assert "path=plain.py" in served.get("/map").text
