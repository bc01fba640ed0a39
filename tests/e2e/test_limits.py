"""Past a limit the refusal is clear, and below it large input is answered, both under caps on memory and work."""

import json
import os
import subprocess
import sys

import pytest

from indexer.entries import content_hash
from tests.support import MEM

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Other systems do not enforce these caps.")

MIB = 1024 * 1024
MEMORY = ".agents/memory"
SETTINGS = f"{MEMORY}/config.toml"


def capped(project, *words, stdin=""):
    """All that the command prints. The caps are far above its needs, and far below those of quadratic work."""

    def cap():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (2048 * MIB, 2048 * MIB))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    # Each thread reserves address space, and the number of threads depends on the machine.
    environment = os.environ | {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [MEM, *words], cwd=project.root, input=stdin, capture_output=True, text=True, env=environment, preexec_fn=cap
    )
    assert done.returncode in (0, 1), done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("path", "command", "limit"),
    [
        (f"{MEMORY}/lessons.md", "recall cache", "67,108,864"),
        (f"{MEMORY}/lessons.md", "remember lesson Cache", "67,108,864"),
        (".bmad/memory/journal.ndjson", "recall cache", "67,108,864"),
        ("_bmad-output/party-mode/memories/installed/.memlog.md", "room join installed", "67,108,864"),
        (f"{MEMORY}/evidence/{'0' * 64}.json", "outcomes", "67,108,864"),
        (SETTINGS, "recall cache", "1,048,576"),
        ("input.json", "observe --input input.json", "2,097,152"),
    ],
)
def test_a_file_larger_than_the_memory_is_not_read(project, path, command, limit):
    os.truncate(project.write(path, ""), 8192 * MIB)  # Sparse, so it takes no room.

    assert f"larger than the limit of {limit} bytes" in capped(project, *command.split())


NESTED = {
    "json": ("input.json", '{"a":' * 65 + "1" + "}" * 65),
    "json without end": ("input.json", "[" * MIB),
    "toml arrays": (SETTINGS, "a = " + "[" * 65 + "]" * 65),
    "toml without end": (SETTINGS, "a = " + "{a = " * 100_000),
    "toml dotted key": (SETTINGS, "a." * 400_000 + "a = 1"),
    "toml table name": (SETTINGS, "[" + "'a' . " * 100_000 + "a]"),
}


@pytest.mark.parametrize("shape", NESTED)
def test_deep_nesting_is_refused(project, shape):
    path, text = NESTED[shape]
    project.write(path, text)
    command = ["source", "list"] if path == SETTINGS else ["observe", "--input", path]

    assert "nested deeper than the limit of 64 levels" in capped(project, *command)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["recall", "a " * 30_000, "b " * 30_000], "limit of 100,000 characters"),
        (["remember", "lesson", "a" * 281], "1 to 280 characters"),
        (["remember", "lesson", "Cache", "--body", "-"], "limit of 100,000 characters"),
        (["note", "write", "a.md"], "limit of 65,536 bytes"),
        (["room", "log", "installed", "a" * 70_001], "1 to 70,000 characters"),
        (["fact", "propose", "installed", "a" * 2001, "--source", "b"], "1 to 2,000 characters"),
        (["handoff", "--summary", "a" * 100_001], "up to 100,000 characters"),
    ],
    ids=["query", "title", "entry", "note", "post", "fact", "handoff"],
)
def test_long_text_is_refused(project, words, message):
    assert message in capped(project, *words, stdin="a" * 100_001)


def test_a_scope_of_too_many_files_is_refused(project):
    first = project.write("src/0", "")
    for number in range(1, 20_001):
        os.link(first, first.with_name(str(number)))

    assert "past the limit of 20,000" in capped(project, "verify", "task", "--scope", "src", "--", "true")


def test_yaml_aliases_are_never_expanded(project, home):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 99))
    project.write(f"{MEMORY}/cache.md", f"---\n{bomb}---\nCache it.\n")
    project.write(home / ".bmad-plus/brain/identity.yaml", bomb)

    assert "Cache it." in capped(project, "recall", "cache")
    assert "- a1: x\n" in capped(project, "brief")


LARGE = {
    "underscores": lambda: "### Cache " + "_" * MIB,
    "accents": lambda: "### Cache a" + "\u0301\u0316" * (MIB // 4),
    "blank lines": lambda: "### Cache\nIt supersedes nothing." + "\n" * 200_000 + "End.",
    "nested lists": lambda: "".join(f"{'  ' * depth}- Cache\n" for depth in range(2000)),
    "a chain of equal entries": lambda: (
        "### Old\nSame.\n<!-- mem:id 000000000000 -->\n"
        + "".join(
            f"### Cache {n}\nSame.\n<!-- mem:id {n + 1:012x} supersedes:{n:012x}:{content_hash('Same.')[:16]} -->\n"
            for n in range(3000)
        )
    ),
}


@pytest.mark.parametrize("shape", LARGE)
def test_large_input_is_answered(project, shape):
    project.write_lessons(LARGE[shape]())

    assert json.loads(capped(project, "recall", "cache", "--ranking", "evidence", "--json"))["count"] == 1


AWKWARD_CHECKS = {
    "digits": ["print('1' * 65_000 + '\\n', end=''); raise SystemExit(1)"],
    "a class of many parts": [
        "import sys; open(sys.argv[1], 'w').write('<testcase classname=\"%s\"/>' % ('a.' * 500_000))",
        "{junit}",
    ],
}


@pytest.mark.parametrize("shape", AWKWARD_CHECKS)
def test_awkward_output_of_a_check_is_read(project, shape):
    project.write("a.txt", "")
    command = [sys.executable, "-c", *AWKWARD_CHECKS[shape]]

    assert json.loads(capped(project, "verify", "task", "--scope", "a.txt", "--json", "--", *command))["written"]
