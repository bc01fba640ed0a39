import difflib
from contextlib import suppress

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from recall.hooks.calls import ToolCall
from recall.hooks.failures import error_lines, failed_tests, plain_lines
from recall.hooks.patches import patched_files
from recall.hooks.payload import Payload
from recall.hooks.undoing import text_before

seeded = settings(
    derandomize=True, deadline=None, max_examples=150, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
PIECES = [
    *("cat ", "sed -i ", "pytest ", "cd ", "bash -c ", "src/db.py", "'", '"', "\\", ";", "|", ">", "<<E", "\n", "\0"),
    *("\ud800", "*** Begin Patch\n", "*** Update File: ", "*** Move to: ", "@@ -1 +1 @@\n", "-a\n", "+b\n", "FAILED "),
]
KEYS = ["file_path", "command", "edits", "old_string", "new_string", "originalFile", "structuredPatch", "lines"]
KEYS += ["newStart", "returnDisplay", "fileDiff", "llmContent", "stdout", "error", "workdir"]
TOOLS = ["Read", "Edit", "MultiEdit", "Write", "Bash", "apply_patch", "replace", "run_shell_command"]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
values = st.recursive(
    texts | st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=8,
)
inputs = st.fixed_dictionaries({"file_path": texts, "command": texts}) | values
lines = st.lists(st.sampled_from(["a", "b", "", "    c", "-d", "@@ e", "*** f", "é"]), min_size=1, max_size=12)


@seeded
@given(tool=st.sampled_from(TOOLS), given_to_it=inputs, response=values)
def test_any_payload_is_answered_with_nothing_or_a_whole_frame(claude, lesson, tool, given_to_it, response):
    said = claude.hook("tool", tool_name=tool, tool_input=given_to_it, tool_response=response)
    assert said == "" or (said.startswith("<project-memory>") and said.endswith("</project-memory>"))


@seeded
@given(st.binary(max_size=40))
def test_any_bytes_are_read_or_refused_as_bad_input(data):
    with suppress(ValueError):
        assert ToolCall(Payload.parse(data)).edits == []


@seeded
@given(st.text(max_size=60), texts)
def test_any_output_gives_few_errors_and_well_formed_tests(first, second):
    found = plain_lines(second + first)
    assert len(error_lines(found)) <= 6
    assert all("::" in test for test in failed_tests(found))


@seeded
@given(lines, lines)
def test_undoing_a_patch_gives_the_earlier_text_or_admits_to_not_knowing(old, new):
    diff = list(difflib.unified_diff(old, new, lineterm=""))[2:]
    before, after = ("".join(f"{line}\n" for line in text).encode() for text in (old, new))
    shown = {"returnDisplay": {"fileDiff": "\n".join(["--- a", "+++ b", *diff, ""])}}
    (numbered,) = ToolCall(Payload({"tool_name": "replace", "tool_input": {"path": "a"}, "tool_response": shown})).edits
    assert text_before(numbered, after) == (before if diff else None)

    body = ["@@" if line.startswith("@@") else line for line in diff]
    (bare,) = patched_files("\n".join(["*** Begin Patch", "*** Update File: a", *body, "*** End Patch"]))
    assert text_before(bare, after) in (before, None)
