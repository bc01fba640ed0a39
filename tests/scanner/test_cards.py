import hashlib
import json
import shutil
import subprocess

import pytest
import yaml

from scanner import cards, portfolio
from scanner.cards import parse_card
from scanner.portfolio import Portfolio
from scanner.scan import scan
from tests.support import MEM


@pytest.fixture
def shop(disk):
    disk.add({"shop/requirements.txt": "flask\nredis", "web/package.json": '{"dependencies": {"next": "1"}}'})
    return disk


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def test_without_a_terminal_a_scan_only_lists(shop):
    assert shop.run("scan", stdin="a\n").stdout.splitlines() == [
        f"shop\tactive\tPython, Flask, Redis\t{shop.root}/shop",
        f"web\tactive\tJavaScript, Next.js\t{shop.root}/web",
        "2 projects: 2 active.",
        "Nothing was stored. To store them all, add --yes.",
    ]
    assert not shop.brain.exists()


def test_a_card_has_bmads_name_and_keys_one_json_value_a_line(shop):
    shop.write("shop/_bmad/config.yaml", "")
    shop.scan("--yes")
    digits = hashlib.sha256(str(shop.root / "shop").encode()).hexdigest()[:8]
    text = (shop.brain / "projects" / f"{digits}.yaml").read_text()
    values = {key: json.loads(value) for key, _, value in (line.partition(": ") for line in text.splitlines())}
    assert values == yaml.safe_load(text)
    assert list(values.values())[:7] == [
        str(shop.root / "shop"),
        "shop",
        digits,
        "Python, Flask",
        "active",
        True,
        False,
    ]
    assert list(values)[:8] == ["path", "name", "hash", "stack", "status", "bmad_installed", "has_git", "last_scanned"]
    assert values["card_version"] == 1
    assert "| shop | active | Python, Flask | Redis |" in (shop.brain / "projects-index.md").read_text()


@pytest.mark.parametrize("typed", ["no", "1.10", "0123456", "12:30", "Cache: keep it warm", "C#", "[a"])
def test_values_are_kept_as_typed(typed):
    card = parse_card(f"path: /a\nname: {typed}\n", "a.yaml")
    assert card.name == typed
    assert parse_card(cards.render_card(card), "a.yaml").name == typed


def test_a_card_may_be_ordinary_yaml():
    text = '---\npath: "C:\\code\\shop"\nlanguages:\n- C\n- 1.10\ndescription: >\n  Takes\n  orders\nhas_git: yes\n'
    card = parse_card(text, "a.yaml")
    assert (card.name, card.languages, card.description, card.has_git) == ("shop", ["C", "1.10"], "Takes orders", True)


def test_a_rescan_keeps_edits_by_hand_and_updates_the_rest(shop):
    shop.scan("--yes")
    card = shop.card("shop")
    edit(card, 'status: "active"', "status: paused  # until spring")
    edit(card, "card_version", "owner:\n  since: 12:30\ncard_version")
    shop.write("shop/requirements.txt", "django")
    for _ in range(2):
        row = shop.found("--yes")["shop"]
        assert (row["status"], row["frameworks"], row["edited"]) == ("paused", ["Django"], ["status"])
    assert card.read_text().endswith("# until spring\nowner:\n  since: 12:30\n")
    edit(card, 'edited: ["status"]\n', "")
    assert shop.found()["shop"]["status"] == "active"


def test_a_bmad_card_is_read_and_its_guesses_corrected(shop):
    card = shop.card("shop")
    card.parent.mkdir(parents=True)
    text = f'path: "{shop.root}/shop"\nname: "Till"\nstack: "Node.js"\nstatus: "archived"\nnotes: "Ask first"\n'
    card.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert shop.listed("--stack", "node") == ["Till"]
    row = shop.found("--yes")["shop"]
    assert (row["name"], row["stack"], row["status"]) == ("Till", "Python, Flask", "active")
    assert card.read_text().endswith('notes: "Ask first"\n')


def test_a_rescan_marks_what_is_gone_and_what_came_back(shop):
    shop.scan("--yes")
    shutil.move(shop.root / "web", shop.root.parent / "away")
    assert shop.scan("--yes", under="shop")["gone"] == []
    assert [row["name"] for row in shop.scan("--depth", 0)["gone"]] == ["web"]
    assert shop.listed("--status", "gone") == []
    shop.scan("--yes")
    assert (shop.listed("--status", "gone"), shop.listed("--status", "active")) == (["web"], ["shop"])
    shutil.move(shop.root.parent / "away", shop.root / "web")
    shop.scan("--yes")
    assert shop.listed("--status", "active") == ["shop", "web"]


def test_projects_filters_by_stack_and_status(shop):
    shop.scan("--yes")
    assert shop.listed("--stack", "PYTHON,redis", "--status", "active,paused") == ["shop"]
    assert shop.listed("--stack", "next") == ["web"]
    assert shop.listed("--stack", "java") == shop.listed("--status", "paused") == []
    assert shop.mem("projects", "--status", "activ", status=2)["error"].startswith("There is no status 'activ'.")


def test_paths_with_the_same_eight_digits_keep_a_card_each(disk, monkeypatch):
    monkeypatch.setattr(portfolio, "path_hash", lambda path, digits=8: "0" * 8 + cards.path_hash(path, digits - 8))
    for name in "abc":
        disk.write(f"{name}/go.mod", "")
        disk.scan("--yes")
    assert disk.listed() == ["a", "b", "c"]
    assert sorted(len(file.stem) for file in (disk.brain / "projects").iterdir()) == [8, 12, 12]


@pytest.mark.parametrize("text", ["my notes", 'path: "/a"\ncard_version: 2\n'])
def test_a_card_that_cannot_be_read_is_named_and_left_alone(shop, text):
    shop.scan("--yes")
    shop.card("shop").write_text(text)
    result = shop.scan("--yes", status=1)
    assert [warning.split(" /")[0] for warning in result["warnings"]] == ["Skipped the card", "Did not store"]
    assert (shop.card("shop").read_text(), shop.listed()) == (text, ["web"])


def test_an_edit_made_while_a_scan_waits_for_answers_is_kept(shop):
    shop.scan("--yes")
    shop.write("shop/requirements.txt", "django")
    waiting = Portfolio(shop.brain)
    found = scan(shop.root, waiting).found
    edit(shop.card("shop"), 'name: "shop"', "name: Till")
    waiting.store(found)
    assert shop.listed("--stack", "django") == ["Till"]


def test_scans_at_once_lose_nothing_from_the_index(disk):
    disk.add({f"p{number}/go.mod": "" for number in range(5)})
    scans = [
        subprocess.Popen([MEM, "scan", folder, "--yes"], stdout=subprocess.DEVNULL) for folder in disk.root.iterdir()
    ]
    assert [process.wait() for process in scans] == [0] * 5
    assert (disk.brain / "projects-index.md").read_text().count("| Go |") == 5
