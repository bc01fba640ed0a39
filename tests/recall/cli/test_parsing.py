"""How a line is read: the habits that scripts rely on, and the short cut beside typer."""

import inspect
import json
import shlex

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from recall import Memory
from recall.cli.app import load
from recall.cli.dispatch import dispatch
from recall.cli.session import Session
from recall.cli.shortcut import read_plain_recall
from tests.release.surface import all_commands

RECALL = load("recall")
TEXTS = ["cache", "a,b", "", " ", "-", "-5", "-.5", "-O2 breaks", "-d x", "--agent=a b", "--no such", "a=b", "缓存"]
VALUES = [*TEXTS, "evidence", "lexical", "hybrid", "portfolio", "3", "0", "٣", "²", "1_0", "9" * 5000]
FLAGS = sorted(flag for param in RECALL.params for flag in param.opts if flag.startswith("-"))
USUAL = [
    "--json",
    "--explain",
    "--no-index",
    "--history",
    "--rerank",
    "--ranking evidence",
    "--limit 3",
    "--search=hybrid",
    "--type a,b",
]
USUAL += [
    "--type=c",
    "--path a.py::f",
    "--context-scope src",
    "--scope portfolio",
    "--portfolio p",
    "-d x",
    "-dy",
    "-d=z",
    "--directory w",
]
flags, values = st.sampled_from([*FLAGS, "--", "-x", "--lim"]), st.sampled_from(VALUES)
usual = st.sampled_from(USUAL).map(str.split) | st.sampled_from(TEXTS).map(lambda text: [text])
unusual = st.tuples(flags) | st.tuples(flags, values) | st.tuples(st.tuples(flags, values).map("=".join))
lines = (st.lists(usual, max_size=5) | st.lists(usual | unusual, max_size=4)).map(
    lambda parts: [word for part in parts for word in part]
)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(lines)
@example(["a", "--limit", "2", "b", "--limit", "3", "--", "--json"])
@example(["--type", "--agent=a b"])
def test_the_short_cut_reads_a_line_as_typer_does(words):
    plain = read_plain_recall(words)
    if plain is None:
        return
    session = Session(as_json=False)
    by_typer = RECALL.make_context("recall", list(words), obj=session).params
    defaults = {name: value.default for name, value in inspect.signature(Memory.recall).parameters.items()}
    by_short_cut = defaults | {"path": [], "context_scope": [], "type": []} | plain.options | {"query": plain.query}

    assert session.directory == plain.directory
    for name, value in by_typer.items():
        assert (list(value) if isinstance(value, tuple) else value) == by_short_cut[name]


@pytest.mark.parametrize("flag", USUAL)
def test_every_flag_of_a_plain_recall_takes_the_short_cut(flag):
    assert read_plain_recall(["cache", *flag.split(), "expiry"]).query == ["cache", "expiry"]


@pytest.fixture
def mem(project, monkeypatch, capsys):
    monkeypatch.chdir(project.root)

    def run(line, status=0):
        assert dispatch(shlex.split(line)) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("'-O2 breaks the build'", "-O2 breaks the build"),
        ("-1 --body -2.5", "-1\n-2.5"),
        ("--body='--json is [bold]' -- --force", "--force\n--json is [bold]"),
        ("Flags --body '--force is unsafe'", "Flags\n--force is unsafe"),
    ],
)
def test_text_may_start_with_a_dash(mem, line, text):
    mem(f"remember pattern {line}")
    assert json.loads(mem("list --json").out)["results"][0]["text"] == text


@pytest.mark.parametrize("flag", ["-d other", "-dother", "-d=other", "--directory=other"])
def test_shared_flags_may_come_before_an_action(mem, project, flag):
    project.write("other/notes.md", "Plain notes.\n")
    mem(f"source add notes.md {flag}")
    assert json.loads(mem(f"source {flag} --json list").out)["count"] == 1
    assert json.loads(mem("source --json list").out)["count"] == 0


def test_query_words_stand_anywhere_and_bmads_flags_are_ignored(mem):
    assert json.loads(mem("recall a --agent x b --json -3 --ci=pass -- --c").out)["query"] == "a b -3 --c"


@pytest.mark.parametrize("room", ["", "crew"])
def test_a_facts_room_may_be_left_out(mem, room):
    mem("room enable crew")
    fact = json.loads(mem("fact propose crew Cached --source README.md --json").out)["written"]["id"]
    assert "[approved]" in mem(f"fact approve {room} {fact}").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("remember lesson Title --body", "--body needs a value"),
        ("remember lesson", "TITLE"),
        ("remember note Title", "invalid choice: 'note'"),
        ("recall x --limit many", "--limit"),
        ("recall x --explain=yes", "--explain takes no value"),
        ("recall x --rankng evidence", "Perhaps you meant --ranking"),
        ("list '[red]extra'", "[red]extra"),
        ("prove entry pytest", "A check's command goes after --"),
        ("prove entry", "Give exactly one check"),
        ("source", "needs one of: add, list, remove"),
        ("source drop", "needs one of: add, list, remove"),
        ("fact approve", "FACT"),
        ("fact approve a b c", "unknown argument c"),
        ("room wrap-up crew --yes --no", "--no"),
        ("write", "--agent"),
        ("-d x list", "comes before the command"),
    ],
)
def test_wrong_usage_exits_with_2_in_text_and_in_json(mem, line, message):
    assert message in mem(line, 2).err
    assert message in json.loads(mem(f"{line} --json", 2).out)["error"]


def test_a_checks_command_is_never_taken_for_the_entry(mem):
    assert "ENTRY" in mem("prove -- pytest tests", 2).err


@pytest.mark.parametrize("name", all_commands())
def test_every_command_has_help(mem, name):
    page = mem(f"{name} -h").out
    assert page.startswith(f"Usage: mem {name} ")
    assert page == mem(f"help {name}").out == mem(f"{name} --json --help").out


def test_mem_alone_gives_the_everyday_commands_first(mem):
    page = mem("").out
    assert page.index("  remember ") < page.index("  mem recall ") < page.index("  init ")
    assert "recall" in json.loads(mem("help --json").out)["commands"]
    assert mem("-V").out == f"mem {json.loads(mem('--version --json').out)['version']}\n"
