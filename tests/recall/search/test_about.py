"""What entries are about, on real files and real git."""

import json
import marshal

import pytest

from recall import MemError, Memory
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
    _, found = subjects(sandbox, **options)
    return [(subject.entry.id, *subject.targets) for subject in found.all_of_files([path])]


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
def test_the_narrowest_come_first(shop, no_index):
    folder, file = shop.remember("Folder", "About: shop"), shop.remember("File", "In cart.py")
    symbol = shop.remember("Symbol", "Use `total`")
    expected = [(symbol, "shop/cart.py::total"), (file, "shop/cart.py"), (folder, "shop")]
    assert of_file(shop, "shop/cart.py", no_index=no_index) == expected


def test_a_handoff_is_not_about_the_files_that_it_lists(shop):
    shop.write("shop/other.py", "LIMIT = 4\n")
    handed = Memory(shop.root).handoff("limits", next_steps="Raise it again")
    assert "`shop/other.py`" in shop.read(handed.source_file)
    assert of_file(shop, "shop/other.py") == []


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


def test_about_takes_paths_from_where_the_user_stands(shop):
    words = ("--about", "cart.py::add", "--about", "../tools", "--about", "d*.py", "--about", shop.root / "shop")
    entry_id = shop.json("remember", "lesson", "Check items", *words, cwd="shop")["written"]["id"]
    targets = ["shop/cart.py::Cart.add", "tools", "shop/d*.py", "shop"]
    assert f"- **About**: {', '.join(targets)}\n" in shop.read(".agents/memory/lessons.md")
    assert sorted(Memory(shop.root).show(entry_id).about) == sorted(targets)
    (hit,) = shop.json("recall", "--path", "cart.py::Cart", cwd="shop")["results"]
    assert (hit["id"], hit["about"]) == (entry_id, ["shop/cart.py::Cart.add"])


@pytest.mark.parametrize(
    ("target", "told"),
    [
        ("shop/kart.py", "Near ones: shop/cart.py"),
        ("shop/cart.py::totl", "Near ones: shop/cart.py::total"),
        ("parse_date", "Near ones: shop/dates.py::parse_date"),
        ("shop::total", "only in files of Python"),
        ("lib/**", "No file fits"),
        ("../cart.py", "outside the project"),
        (" ", "not a path"),
    ],
)
def test_a_target_that_is_not_there_is_refused(shop, target, told):
    with pytest.raises(MemError, match=told):
        shop.remember("A rule", about=target)
    assert Memory(shop.root).entries() == []


@pytest.mark.parametrize("ranking", ["lexical", "evidence"])
def test_a_path_alone_lists_the_entries_about_it(shop, ranking):
    old = shop.remember("Old", about="shop/cart.py")
    for title, target in [("Glob", "*.py"), ("Symbol", "shop/cart.py::total"), ("Sibling", "shop/cart.py::Cart")]:
        shop.remember(title, type="pattern", about=target)
    shop.remember("File", type="pattern", about="shop/cart.py", supersedes=old)
    assert shop.titles(None, path="shop/cart.py::total", ranking=ranking) == ["Symbol", "File", "Glob"]
    assert shop.titles(None, path="shop", ranking=ranking) == ["Sibling", "Symbol", "File", "Glob"]
    assert "not shown" in shop.recall(None, path="shop", ranking=ranking, limit=1).warnings[-1]
    assert "Near ones: shop/cart.py" in shop.recall(None, path="cart.py", ranking=ranking).warnings[0]


def test_with_a_query_a_path_boosts_and_never_filters(shop):
    filler = "".join(f"### Rounding {number}\nRound once.\n" for number in range(60))
    shop.write_lessons(f"{filler}### Rounding last\nRound once, in `total`.\n### Unrelated\nUse `total`.\n")
    assert "Rounding last" not in shop.titles("rounding")
    first, *others = shop.recall("rounding", path="shop/cart.py::total", explain=True).results
    assert (first.ref, first.explain["path"], len(others)) == ("Rounding last", 0.5, 7)
    assert first.score == pytest.approx(1.5 * first.lexical_score)


@pytest.mark.parametrize("is_committed", [False, True])
def test_only_a_symbol_that_was_here_and_is_gone_gives_a_warning(shop, is_committed):
    text = "Use `parse_date()`, `total`, `Cart.add`, `LIMIT`, `main`, `strip`, `json.loads` and `never_here`."
    entry_id = shop.remember("Dates", text)
    shop.write("shop/dates.py", DATES.replace("parse_date", "read_date"))
    shop.write("shop/cart.py", "def subtotal(total):\n    return total\n")
    shop.write("shop/other.py", "LIMIT = 4\n" + CART.partition("def total")[0])
    if is_committed:
        shop.commit()
    gone = "names parse_date, which is no longer in shop/dates.py."
    assert shop.recall("dates", ranking="evidence").warnings == [f"The entry {entry_id} {gone}"]
    (finding,) = [found for found in Memory(shop.root).health().findings if found.kind == "removed-symbol"]
    assert finding.message.endswith(gone)


def test_a_project_without_git_or_a_commit_is_read_as_it_stands(project):
    project.write("shop/cart.py", CART)
    entry_id = project.remember("Sum", "Use `total`, not `sum_all`.")
    for _ in ("without git", "without a commit"):
        assert of_file(project, "shop/cart.py") == [(entry_id, "shop/cart.py::total")]
        assert project.recall("sum", ranking="evidence").warnings == []
        project.git("init", "-q")


def test_a_folder_that_was_emptied_keeps_its_entries(shop):
    entry_id = shop.remember("Tools", about="tools")
    shop.git("rm", "-q", "tools/dates.py")
    assert of_file(shop, "tools/dates.py") == [(entry_id, "tools")]


def test_the_prompt_hook_labels_an_entry_whose_symbol_is_gone(shop):
    shop.remember("Invoice timezone offsets need `parse_date`", "Invoice timezone offsets drift without it.")
    shop.write("shop/dates.py", MAIN)
    event = {"session_id": "s", "cwd": str(shop.root), "prompt": "Why do invoice timezone offsets drift in parse_date?"}
    said = shop.run("hook", "prompt", stdin=json.dumps(event)).stdout
    assert "[unverified; names parse_date, which is no longer in shop/dates.py]" in said
