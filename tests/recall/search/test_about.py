"""What entries are about, on real files and real git."""

import marshal

import pytest

from recall import Memory
from recall.entries.view import open_view
from recall.evidence.ledger import Ledger
from recall.project.root import Project
from recall.search.about import Subjects
from recall.search.about_watch import may_be_watched
from tests.support import PASS

CART = "class Cart:\n    def add(self, item):\n        return item\n\n\ndef total(items):\n    return sum(items)\n"
DATES = "def parse_date(text):\n    return text.strip()\n"
MAIN = "\n\ndef main():\n    return 0\n"


@pytest.fixture
def shop(project):
    project.write("shop/cart.py", CART)
    project.write("shop/dates.py", DATES + MAIN)
    project.write("tools/dates.py", "import sys\n" + MAIN)
    project.write("shop/other.py", "LIMIT = 3\n")
    project.commit()
    return project


def subjects(sandbox, **options):
    view = open_view(Project(sandbox.root), **options)
    return view, Subjects(view, Ledger(view))


def about(sandbox, entry_id):
    view, found = subjects(sandbox)
    return found.of_entry(view.entry(entry_id))


def of_file(sandbox, path, **options):
    return [(found.entry.id, *found.targets) for found in subjects(sandbox, **options)[1].of_files([path])]


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("See cart.py.", ["shop/cart.py"]),
        ("See shop\\cart.py:12 and `tools/`", ["shop/cart.py", "tools"]),
        ("See dates.py, or https://example.org/shop/cart.py", []),
        ("Call `total()` and `Cart.add`", ["shop/cart.py::total", "shop/cart.py::Cart.add"]),
        ("Call `shop.cart.total(items)`", ["shop/cart.py::total"]),
        ("The total, `math.total`, `main` and `pytest`", []),
        ("`main` in tools/dates.py", ["tools/dates.py::main"]),
        ("See cart.py::Cart::add.", ["shop/cart.py::Cart.add"]),
        ("About: `shop/cart.py::add`, ./tools/, *.{md,rst}", ["shop/cart.py::Cart.add", "tools", "*.{md,rst}"]),
        ("**About**: ../outside.py, the weather", []),
    ],
)
def test_an_entry_is_about_what_resolves_to_one_place(shop, text, targets):
    assert about(shop, shop.remember("A rule", text)) == targets


@pytest.mark.parametrize(
    "front",
    [
        'paths:\n  - "shop/**/c*.{py,ts}"  # The cart\n  - docs/**',
        "globs: docs/**,cart.*\nalwaysApply: false",
        "globs: ['docs/**', 'shop/c*.py']",
        'applyTo: "**/cart.py, docs/**"',
    ],
)
def test_frontmatter_globs_hold_for_each_entry_of_the_file(shop, front):
    shop.write(".agents/memory/rules.md", f"---\n{front}\n---\n- Never round a price twice\n- Keep prices in cents\n")
    assert [targets for _, *targets in of_file(shop, "shop/cart.py")] == [["shop/cart.py"]] * 2
    assert of_file(shop, "shop/dates.py") == []


@pytest.mark.parametrize("no_index", [False, True])
def test_the_narrowest_come_first_and_superseded_ones_never(shop, no_index):
    folder, file = shop.remember("Folder", "About: shop"), shop.remember("File", "In cart.py")
    symbol = shop.remember("New", "`total`", supersedes=shop.remember("Old", "Use `total`"))
    expected = [(symbol, "shop/cart.py::total"), (file, "shop/cart.py"), (folder, "shop")]
    assert of_file(shop, "shop/cart.py", no_index=no_index) == expected


@pytest.mark.parametrize("how", ["unstaged", "staged", "committed"])
@pytest.mark.parametrize("is_proved", [False, True])
def test_moves_are_followed(shop, how, is_proved):
    ids = {}
    for target in ("shop/cart.py", "shop/dates.py::main"):
        ids[target] = shop.remember(f"Rule {len(ids)}", "" if is_proved else f"About: {target}")
        if is_proved:
            Memory(shop.root).prove(ids[target], PASS, scope=[target], undo=False)
    shop.commit()
    (shop.root / "shop/cart.py").unlink()
    shop.write("store/basket.py", CART + "# Moved\n")
    shop.write("shop/dates.py", DATES)
    shop.write("shop/other.py", "LIMIT = 3\n" + MAIN.replace("0", "1"))
    if how == "staged":
        shop.git("add", "-A")
    elif how == "committed":
        shop.commit()
    assert of_file(shop, "store/basket.py") == [(ids["shop/cart.py"], "store/basket.py")]
    assert of_file(shop, "shop/other.py") == [(ids["shop/dates.py::main"], "shop/other.py::main")]
    assert of_file(shop, "tools/dates.py") == []


def test_what_was_just_deleted_still_has_its_entries(shop):
    named, declared = shop.remember("Sum", "`total`"), shop.remember("Exit", "About: shop/dates.py::main")
    (shop.root / "shop/cart.py").unlink()
    shop.write("shop/dates.py", DATES)
    assert of_file(shop, "shop/cart.py") == [(named, "shop/cart.py::total")]
    assert of_file(shop, "shop/dates.py") == [(declared, "shop/dates.py::main")]


def test_watched_rules_out_only_files_that_nothing_is_about(shop):
    shop.remember("Sum", "`total`\nAbout: tools/*.py")
    watched = marshal.loads(marshal.dumps(subjects(shop)[1].watched()))
    paths = ["shop/cart.py", "tools/dates.py", "shop/new.py", "shop/dates.py", "shop/other.py"]
    assert [path for path in paths if may_be_watched(watched, path)] == paths[:3]
    assert may_be_watched(watched, "shop/other.py", b"def total(): pass")
