"""Seeded damage to every file that `mem` parses gives an answer, a warning or a refusal, and nothing else.

`MEM_DEBUG` is set, so any other failure is raised. `FUZZ_ROUNDS=500` makes a longer run.
"""

import json
import os
import random
import shutil

import pytest

from indexer.entries import digest
from recall.cli.dispatch import dispatch
from recall.stores.bmad.javascript import json_hash
from tests.support import REPOSITORY, Sandbox

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "5"))
MEMORY = ".agents/memory"
ROOM = "_bmad-output/party-mode/memories/team"
WORDS = ["", " ", ".", "..", "../x", "/", "-x", "a::b", "::", "a\0b", "\ud800", "é缓", "\n", "x" * 5000, "0" * 64]
WORDS += ["src", "src/cache", "src/cache/ttl.py/x", "src/cache/ttl.py::f", "{guards}", "passed", "approve", "a/" * 3000]
VALUES = [*WORDS, None, True, 0, -1, 1.5, 10**400, 1e308, float("nan"), [], {}, [[]], [None], {"a": {}}, [""]]
PIECES = ["\n", "\n\n", "### ", "## ", "# ", "- ", "  ", "|", "|-|\n", "```", "<!--", "-->", "---\n", "===\n", ":"]
PIECES += ["<!-- mem:id 0123456789ab supersedes:", "**", "(by )", "[supersedes ", "2026-13-45", "\ufeff", "\x1b", "²"]
PIECES += ["\r", "\u2028", "[", "]", "=", '"', "'", "\\", ".", "{", "缓", "9" * 5000]
TOML_VALUES = ["1", "true", "nan", "9" * 400, '""', '"\\u0000"', '".."', '"/"', "[]", "[[]]", "[1]", '[""]', "{}"]
TOML_VALUES += ["[{}]", "2026-01-01", '["a\\u0000"]', '"' + "x" * 5000 + '"', '["' + "x" * 5000 + '"]', '"\'"']

SEARCH = ["recall cache --ranking evidence", "recall cache --json --no-index", "list", "health", "brief"]
EVIDENCE = ["recall cache auth --ranking evidence --context-scope src", "outcomes", "health", "list --json"]
CHECKS = ["trust --list", "recheck --all"]
ROOMS = ["room join team --goal cache", "room list", "fact list", "room log team More", "room wrap-up team --yes"]
OBSERVE = "observe --input observations/pending-accepted.json"
REINFORCE = "reinforce --ci pass --pattern 0123456789ab"
NOTES = ["note list", "note read a.md", "note history a.md", "note write a.md --text More", "brief"]
TARGETS = {
    "entries": (f"{MEMORY}/*s.md", [*SEARCH, "remember lesson More", "consolidate"]),
    "frontmatter": (f"{MEMORY}/context.md", SEARCH),
    "handoffs": (f"{MEMORY}/sessions/*.md", SEARCH),
    "records": (f"{MEMORY}/evidence/*.json", [*EVIDENCE, *CHECKS, "brief", "accept task"]),
    "receipts": (".bmad/memory/outcomes.ndjson", [*EVIDENCE, *CHECKS, "brief", OBSERVE]),
    "runs": (".bmad-plus/nexus/runs/*.json", [*EVIDENCE, OBSERVE]),
    "journal": (".bmad/memory/journal.ndjson", [*SEARCH, "recall cache --json", "write --agent a"]),
    "scores": (".bmad/memory/pattern-scores.json", ["health", REINFORCE]),
    "proposals": (".bmad/memory/promotions.ndjson", ["health", "promotion list", REINFORCE]),
    "observation": ("observations/pending-accepted.json", [OBSERVE]),
    "settings": (f"{MEMORY}/config.toml", [*SEARCH, *CHECKS, "source list", "source add src", "init"]),
    "party settings": ("_bmad/**/*.*ml", [*SEARCH, *ROOMS, "room enable other"]),
    "room log": (f"{ROOM}/.memlog.md", [*SEARCH, *ROOMS]),
    "facts": (f"{ROOM}/facts.ndjson", [*SEARCH, *ROOMS, "fact propose team Cache --source a"]),
    "notes": ("../home/**/*.note", [*NOTES, "recall cache --scope portfolio"]),
    "state": ("../home/.local/**/*.json", [*SEARCH, *CHECKS, "source list", "note list"]),
    "brain link": (f"{MEMORY}/.brain-link", ["health", "brief", "init"]),
    "identity": ("../home/**/identity.yaml", ["brief"]),
}


@pytest.fixture
def shop(tmp_path, monkeypatch, capsys):
    """A project with one of everything."""
    shop = Sandbox(shutil.copytree(REPOSITORY / "fixtures/bmad-plus/project", tmp_path / "shop"))
    monkeypatch.chdir(shop.root)
    shop.write(f"{MEMORY}/context.md", "---\nname: shop\ndescription: 'A shop'\ntags:\n  - a\n---\n# Shop\n- Cache.\n")
    shop.write(f"{MEMORY}/config.toml", 'version = 1\nsources = ["README.md"]\n[checks]\nunit = ["true"]\n'
               '[checks.slow]\ncommand = "true"\ntimeout = 5\n')  # fmt: skip
    shop.write(f"{MEMORY}/more-patterns.md", "### Cache warm\nEarly.\n<!-- mem:id 0123456789ab -->\n")
    score = {"elo": 1200, "alpha": 9, "beta": 1, "mean": 0.9, "updates": 8, "lastTs": "2026-01-01T00:00:00Z"}
    shop.write(".bmad/memory/pattern-scores.json", json.dumps({"Cache warm": score}))
    shop.write("_bmad/core/config.yaml", 'output_folder: "{project-root}/_bmad-output"\n')
    shop.write("_bmad/config.toml", '[core]\noutput_folder = "_bmad-output"\n[agents.dev]\nname = "Dev"\n')
    shop.write("_bmad/custom/bmad-party-mode.toml", '[workflow]\nparty_memory = true\n'
               'memory_dir = "{output_folder}/party-mode/memories"\n[[workflow.party_groups]]\n'
               'id = "team"\nname = "Team"\nmembers = ["dev"]\nmemory = true\n')  # fmt: skip
    for command in [
        "init",
        "handoff cache --next Warm --question Why",
        "prove 0123456789ab --scope src/cache --guard checks/banned.txt -- true",
        "verify task --scope src/cache/ttl.py -- true",
        "room log team Cache --type goal --by dev",
        "room log team Warm --by guest",
        "note write a.md --text Cache",
        "fact propose team Cached --source README.md --json",
    ]:
        capsys.readouterr()
        assert dispatch(command.split()) == 0
    assert dispatch(["fact", "approve", json.loads(capsys.readouterr().out)["written"]["id"], "--yes"]) == 0
    shop.write("src/cache/new.py", "x = 1\n")
    assert dispatch(["recheck"]) == 0
    return shop


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def damage_value(chance, value):
    """Change one field. Half of the changes keep its type, to get past the checks of shape."""
    holder, key = chance.choice(list(slots(value)))
    roll = chance.random()
    if roll < 0.1:
        del holder[key]
    elif roll < 0.2 and isinstance(holder, dict):
        holder[chance.choice(WORDS)] = holder.pop(key)
    else:
        holder[key] = chance.choice(WORDS if roll < 0.7 and isinstance(holder[key], str) else VALUES)


def damage_text(chance, text):
    for _ in range(chance.randint(1, 8)):
        at = chance.randint(0, len(text))
        at = text.rfind("\n", 0, at) + 1 if chance.random() < 0.5 else at
        text = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 0, 1, 30, 300]) :]
    return text


def damage_json(chance, text):
    """With its hashes made right again."""
    value = json.loads(text)
    damage_value(chance, value)
    if isinstance(run := value.get("run"), dict):
        run["planHash"] = json_hash(run.get("plan"))
        value["sha256"] = json_hash(run)
    elif value.get("kind") == "accepted-outcome":
        value["id"] = json_hash({key: field for key, field in value.items() if key != "id"})
    return json.dumps(value)


def store_record(file, text):
    """Under its new hash, and likewise each record that names it."""
    record = {key: value for key, value in json.loads(text).items() if key != "id"}
    new_id = digest(json.dumps(record, sort_keys=True, separators=(",", ":")))
    file.unlink()
    file.with_stem(new_id).write_text(json.dumps({"id": new_id, **record}))
    while new_id != file.stem and (naming := [f for f in file.parent.iterdir() if file.stem in f.read_text()]):
        store_record(naming[0], naming[0].read_text().replace(file.stem, new_id))


def damage(chance, file):
    text = file.read_text(encoding="utf-8")
    lines = text.split("\n")
    if chance.random() < 0.2 or file.suffix in (".md", ".yaml"):
        text = damage_text(chance, text)
    elif file.suffix == ".toml":
        at = chance.choice([at for at, line in enumerate(lines) if " = " in line])
        lines[at] = f"{lines[at].partition(' = ')[0]} = {chance.choice(TOML_VALUES)}"
        text = "\n".join(lines)
    elif file.suffix in (".ndjson", ".note"):
        at = chance.choice([at for at, line in enumerate(lines) if line.startswith("{")])
        text = "\n".join([*lines[:at], damage_json(chance, lines[at]), *lines[at + 1 :]])
    elif file.parent.name == "evidence":
        store_record(file, damage_json(chance, text))
        return
    else:
        text = damage_json(chance, text)
    file.write_bytes(text.encode(chance.choice(["utf-8"] * 9 + ["utf-16"])))


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


@pytest.mark.parametrize("target", TARGETS)
def test_damage_is_never_a_crash(shop, target, capsys):
    pattern, commands = TARGETS[target]
    sound = {file: file.read_bytes() for file in sorted(shop.root.glob(pattern))}
    for seed in range(ROUNDS):
        chance = random.Random(f"{target} {seed}")
        # Records are named by hashes that hold the time, so they are put in the order of writing.
        files = sorted(sound, key=lambda file: json.loads(sound[file])["ts"]) if target == "records" else list(sound)
        damage(chance, chance.choice(files))
        for command in commands:
            capsys.readouterr()
            assert dispatch(command.split()) in (0, 1), (seed, command)
            if "--json" in command:
                json.loads(capsys.readouterr().out, parse_constant=refuse_constant)
        for file in list(shop.root.glob(pattern)):
            file.unlink()
        for file, data in sound.items():
            file.write_bytes(data)


@pytest.mark.parametrize("value", ["a\0b", "\ud800", "x" * 5000, 10**400, float("nan")], ids=range(5))
def test_values_that_no_path_or_number_can_hold(shop, value, capsys):
    """Every field that is looked up on disk or in the index, or reckoned with."""
    folder = shop.root / MEMORY / "evidence"
    shop.write("src/cache/newer.py", "x = 2\n")
    sound = {file: file.read_text() for file in folder.iterdir()}
    for kind, part, key in [
        ("attempt", "check", "cwd"),
        ("attempt", "check", "timeout"),
        ("receipt", "memory", "entryId"),
    ]:
        for file in [file for file, text in sound.items() if json.loads(text)["kind"] == kind]:
            record = json.loads(sound[file])
            record[part][key] = value
            store_record(file, json.dumps(record))
        for command in [*CHECKS, "outcomes --json"]:
            capsys.readouterr()
            assert dispatch(command.split()) in (0, 1)
        json.loads(capsys.readouterr().out, parse_constant=refuse_constant)
        shutil.rmtree(folder)
        for file, text in sound.items():
            shop.write(file, text)
