import os
import random
from contextlib import suppress

import pytest

from indexer.base.errors import MemError
from scanner.cards import parse_card, render_card
from scanner.description import describe_from_readme
from scanner.manifests import READERS
from tests.scanner.samples import SAMPLES

TOKEN = "ghp_" + "a1B2" * 9
PIECES = [
    *"[]{}()<>\"'#*&!:=,\\\n\t-|@$",
    "null",
    "1e999",
    "9" * 5000,
    "/*",
    "<!--",
    "\u2028",
    "é",
    "\\ud800",
    "[]",
    "{}",
]


def mutated(text, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        text = text[:start] + chance.choice(PIECES) * chance.choice((0, 1, 1, 3)) + text[start + chance.randrange(9) :]
    return text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("package.json", '{"name": ', "It is not valid JSON"),
        ("package.json", "", "It is not valid JSON"),
        ("package.json", "[1]", "It does not hold keys and values."),
        ("package.json", "[" * 100_000, "It is nested deeper than the limit of 64 levels."),
        ("package.json", " " * 2_000_000, "It is larger than the limit of 1,048,576 bytes."),
        ("package.json", b"\x7fELF\0\0\0\0\1\2", "It is binary, not text."),
        ("Cargo.toml", "[dependencies]\naxum = {\n", "It is not valid TOML"),
        ("Cargo.toml", "a = " + "[" * 100_000, "It is nested deeper than the limit of 64 levels."),
        ("Cargo.toml", "a." * 100_000 + "a = 1", "It is nested deeper than the limit of 64 levels."),
        ("compose.yaml", "[" * 100, "It is nested deeper than the limit of 64 levels."),
        ("compose.yaml", "a: &a [x]\nb: [" + "*a," * 2000 + "]", "It has more than 1,000 aliases."),
        ("pom.xml", '<!DOCTYPE p [<!ENTITY a SYSTEM "secret.txt">]><p>&a;</p>', "It declares a document type"),
        ("pom.xml", "<a>" * 100_000, "It is nested deeper than the limit of 64 levels."),
        ("setup.py", "-" * 100_000 + "1", "It is not valid Python 3."),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_manifest_is_a_warning_and_the_project_is_still_found(disk, name, content, cause):
    disk.add({f"shop/{name}": content, "shop/Gemfile": "gem 'rails'"})
    assert disk.only()["frameworks"] == ["Rails"]
    (warning,) = disk.warnings()
    assert warning.startswith(f"Skipped the manifest shop/{name}: {cause}")


def test_pipes_env_files_and_files_outside_are_never_opened(disk, home, monkeypatch):
    (home / "Gemfile").write_text("gem 'rails'")
    disk.add({"shop/.env": "flask", "shop/.env.local": "flask", "shop/shared.txt": "django", "shop/.git/config": ""})
    os.mkfifo(disk.root / "shop/package.json")
    links = {
        "Gemfile": home / "Gemfile",
        "README": ".env",
        ".git/HEAD": "../.env.local",
        "requirements.in": "shared.txt",
    }
    for link, target in links.items():
        (disk.root / "shop" / link).symlink_to(target)
    opened, os_open = set(), os.open
    monkeypatch.setattr(os, "open", lambda path, *rest: opened.add(str(path)) or os_open(path, *rest))
    assert disk.only()["frameworks"] == ["Django"]
    files = {os.path.basename(path) for path in opened if not os.path.isdir(path) and str(disk.root) in path}
    assert files == {"shared.txt", "config"}
    assert str(home / "Gemfile") not in opened
    assert [warning.rpartition(": ")[2] for warning in disk.warnings()] == [
        "It is a link out of the project.",
        "It is not a regular file.",
        *["It is a link to a file that is never read."] * 2,
    ]


def test_neither_a_manifest_nor_a_git_setting_runs_a_program(disk):
    marker = disk.root / "ran"
    program = disk.write("program", f"#!/bin/sh\ntouch {marker}\n")
    program.chmod(0o755)
    disk.write("shop/setup.py", f"open({str(marker)!r}, 'w')")
    shop = disk.repository("shop")
    settings = dict.fromkeys(("core.fsmonitor", "core.pager", "gpg.program", "remote.origin.uploadpack"), program)
    settings |= {"remote.origin.url": disk.root, "remote.origin.promisor": "true", "protocol.file.allow": "always"}
    for name, value in settings.items():
        shop.git("config", name, value)
    shop.write(".git/refs/heads/main", "1" * 40)  # A missing commit, which git would like to fetch.
    assert disk.warnings() == ["Took the status of shop from file times: Its last commit cannot be read."]
    assert not marker.exists()


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        (f"https://me:{TOKEN}@example.invalid/shop.git", "https://example.invalid/shop.git"),
        ("https://me:a/b@c@example.invalid/shop.git?key=abc", "https://example.invalid/shop.git"),
        ("https://me:a?b@example.invalid/shop.git", ""),
        ("git@example.invalid:team/shop.git", "example.invalid:team/shop.git"),
    ],
)
def test_credentials_are_stored_nowhere(disk, tmp_path, monkeypatch, url, kept):
    monkeypatch.setattr("scanner.watch.is_settled", lambda signature: True)
    disk.write("README.md", f"Log in with {TOKEN} first.")
    disk.repository(".").git("remote", "add", "origin", url)
    row = disk.only("--yes")
    assert (row["remote"], row["description"]) == (kept, "Log in with [masked] first.")
    files = [file for folder in ("brain", "cache") for file in (tmp_path / folder).rglob("*") if file.is_file()]
    assert len(files) == 3
    assert not any(TOKEN.encode() in file.read_bytes() for file in files)


def test_a_forged_worktree_does_not_bring_in_another_repository(disk):
    disk.repository("private").git("worktree", "add", "-q", "../fix")
    disk.write("download/.git", disk.read("fix/.git"))
    assert list(disk.found(under="download")) == ["download"]


def test_odd_folder_names_survive_a_card(disk):
    names = ["a\nb|c", "Đường 索引\u2028", os.fsdecode(b"caf\xe9"), "\x1b[31m[red]"]
    disk.add({f"{name}/go.mod": "" for name in names})
    disk.scan("--yes")
    assert sorted(disk.listed()) == sorted(names)
    assert {row["change"] for row in disk.found().values()} == {"same"}
    assert (disk.brain / "projects-index.md").read_text().count("\n| ") == 1 + len(names)


def test_mangled_text_gives_a_result_or_a_clear_error():
    chance = random.Random(1)
    texts = [text for text, _ in SAMPLES.values()]
    for _ in range(600):
        text = mutated(chance.choice(texts), chance)
        describe_from_readme(text)
        for read in dict.fromkeys(READERS.values()):
            with suppress(MemError):
                signs, description, workspace, _ = read(text)
                assert all(isinstance(value, str) for value in (*signs, description, *workspace))


def test_a_mangled_card_is_refused_or_keeps_its_values_when_written_again():
    chance = random.Random(2)
    text = 'path: "/a"\nname: no # why\nlanguages:\n  - C\nshown_by: {"C": "a.c"}\ngone: true\nowner: {a: 1}\n'
    for _ in range(2000):
        try:
            card = parse_card(mutated(text, chance), "a.yaml")
        except MemError:
            continue
        again = parse_card(render_card(card), "a.yaml")
        assert vars(again) | {"kept": ""} == vars(card) | {"kept": ""}


def test_mangled_git_files_never_stop_a_scan(disk, monkeypatch):
    disk.repository(".").git("gc", "-q")
    monkeypatch.setenv("PATH", "")
    chance = random.Random(3)
    git = disk.root / ".git"
    for file in [git / "HEAD", git / "config", git / "packed-refs", *sorted(git.glob("objects/pack/*"))]:
        file.chmod(0o644)
        whole = file.read_bytes()
        for _ in range(15):
            at = chance.randrange(len(whole))
            file.write_bytes(whole[:at] + chance.randbytes(4) + whole[at + chance.choice((4, 9999)) :])
            assert disk.scan()["count"] == 1
        file.write_bytes(whole)


def test_a_commit_too_large_to_read_in_place_is_left_to_git(disk):
    shop = disk.repository(".")
    shop.commit(random.Random(4).randbytes(30_000).hex())
    assert disk.only()["activityFrom"] == "commit"
    shop.git("gc", "-q")
    assert disk.only()["activityFrom"] == "commit"
