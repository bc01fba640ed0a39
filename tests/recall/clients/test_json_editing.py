"""Generated settings, in every layout. `json.loads` on the same tokens is the judge of their meaning."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.base.errors import MemError
from recall.clients.catalog import CLIENTS
from recall.clients.document import Document
from recall.clients.json_settings import JsonSettings
from recall.clients.jsonc import parse

TEXTS = st.sampled_from(["a", "é", "http://x/*y*/", 'q"\\', "},]", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.sampled_from([0, -1.5, 1e30]) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.dictionaries(TEXTS, VALUES, max_size=3)
GAPS = ["", "", " ", "\n", "\n  ", "\r\n\t", "  \n\n", ' // NOTE "},\n', "/* NOTE // */", "/* NOTE\n*/ ", "\r"]
THEIRS = st.lists(st.sampled_from([{"command": "lint"}, {"hooks": [{"command": "x"}]}, {"hooks": []}]), max_size=2)
EVENTS = st.sampled_from(["SessionStart", "sessionStart", "BeforeAgent", "Stop"])
CLIENT_SETTINGS = st.fixed_dictionaries(
    {},
    optional={"version": st.just(1), "mcpServers": OBJECTS, "hooks": st.dictionaries(EVENTS, THEIRS), "x": VALUES},
)


def written(value, random):
    def gap():
        return random.choice(GAPS)

    if isinstance(value, dict):
        items = [json.dumps(key) + gap() + ":" + written(item, random) for key, item in value.items()]
    elif isinstance(value, list):
        items = [written(item, random) for item in value]
    else:
        return gap() + json.dumps(value, ensure_ascii=False) + gap()
    inside = ",".join(gap() + item for item in items) + random.choice(["", ","] if items else [""]) + gap()
    return gap() + ("{%s}" if isinstance(value, dict) else "[%s]") % inside + gap()


def containers(value, place=()):
    if isinstance(value, dict | list):
        yield place, value
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from containers(value[key], (*place, key))


@settings(max_examples=200)
@given(OBJECTS, VALUES, st.randoms(use_true_random=True))
def test_an_added_item_is_the_only_change_and_removing_it_restores_the_text(value, extra, random):
    text = written(value, random)
    document = Document(text, "f")
    assert document.get(()) == value
    value = json.loads(json.dumps(value))
    place, parent = random.choice(list(containers(value)))
    blank = document.blank(place)
    key = "new" if isinstance(parent, dict) else len(parent)
    document.add(place, extra, "new" if key == "new" else None)
    parent.update(new=extra) if key == "new" else parent.append(extra)
    assert document.get(()) == value
    document.remove((*place, key))
    if blank:
        document.rewrite(place, blank)
    assert document.text == text


@settings(max_examples=200)
@given(st.dictionaries(TEXTS, VALUES, min_size=1, max_size=4), st.randoms(use_true_random=True))
def test_removing_any_item_keeps_the_others_and_the_comments_around_it(value, random):
    document = Document(written(value, random), "f")
    gone = random.choice(parse(document.text, "f").children)
    comments = document.text.count("NOTE") - document.text.count("NOTE", gone.lead, gone.end)
    document.remove((gone.key,))
    assert document.get(()) == {key: item for key, item in value.items() if key != gone.key}
    assert document.text.count("NOTE") == comments


@settings(max_examples=200)
@given(CLIENT_SETTINGS, st.sampled_from(["gemini", "cursor", "claude-code"]), st.randoms(use_true_random=True))
def test_connecting_repeats_and_reverses_in_any_layout(value, name, random):
    def opened(text):
        return JsonSettings(CLIENTS[name], CLIENTS[name].hook_file, text, "\n")

    text = written(value, random)
    found = opened(text).found()
    connected = opened(text).connect(["mem"])
    assert connected.count("mem hook prompt") == 1
    assert connected.count("NOTE") == text.count("NOTE")
    assert opened(connected).connect(["mem"]) == connected
    moved = opened(connected).connect(["/it's (here)/mem"])
    assert opened(moved).connect(["mem"]) == connected
    assert opened(moved).disconnect(found) == text


@settings(max_examples=200)
@given(OBJECTS, st.randoms(use_true_random=True))
def test_damaged_text_is_refused_or_read_as_plain_json_is(value, random):
    text = json.dumps(value)
    at = random.randrange(len(text))
    text = text[:at] + random.choice(["", "{", "]", '"', ":", "\\", "0", "\n"]) + text[at + 1 :]
    try:
        expected = json.loads(text)
    except ValueError:
        if ", ]" not in text and ",]" not in text and ", }" not in text and ",\n" not in text:
            with pytest.raises(MemError):
                parse(text, "f")
    else:
        assert parse(text, "f").value == expected
