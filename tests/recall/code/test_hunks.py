import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall.code.edits import Edit
from recall.code.hunks import changed_lines, hunks_of
from recall.code.trees import File

SOURCE = "def a():\n    return 1\n\ndef b():\n    x = 2\n    return x\n"
LINES = st.lists(st.sampled_from([b"a", b"b", b"c", b""]), max_size=12)


@given(LINES, LINES)
def test_the_hunks_turn_the_old_lines_into_the_new(old, new):
    before, after = (File(b"".join(line + b"\r\n" for line in lines)) for lines in (old, new))
    patched = list(old)
    for hunk in hunks_of(Edit("a.txt", before, after)):
        patched[hunk.line - 1 : hunk.line - 1 + len(hunk.removed)] = hunk.added

    assert [line.strip() for line in patched] == new


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("x = 2", "x = 3", [5]), ("    x = 2\n", "", [4]), ("def b():\n    x = 2\n    return x\n", "", [3])],
)
def test_a_symbols_changed_lines_are_its_own(old, new, expected):
    after = SOURCE.replace("return 1", "return 0").replace(old, new)

    assert list(changed_lines(Edit("a.py", File(SOURCE.encode()), File(after.encode())), "b")) == expected
