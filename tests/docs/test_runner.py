import pytest

from tests.docs.runner import Reader


def console(text):
    return f"```console\n{text}\n```\n"


@pytest.mark.parametrize(
    "page",
    [
        console("$ echo one\ntwo"),
        console("$ echo unmentioned"),
        console("$ echo warning >&2"),
        console("$ false"),
        console("$ seq 3\n1\n...\n4"),
        console("$ echo 11111111 22222222\naaaaaaaa aaaaaaaa"),
        console("$ echo 11111111\naaaaaaaa\n$ echo 22222222\naaaaaaaa"),
        "```console status=1\n$ true\n```",
        "```python\nraise ValueError\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
    ],
)
def test_an_untrue_page_fails(tmp_path, page):
    with pytest.raises(AssertionError):
        Reader(tmp_path).follow(page)


def test_a_shown_id_stands_for_the_real_one_in_later_commands(tmp_path):
    Reader(tmp_path).follow(console("$ echo 11111111\naaaaaaaa\n$ touch aaaaaaaa"))

    assert (tmp_path / "11111111").exists()
