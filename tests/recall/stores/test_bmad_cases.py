"""BMAD+'s own verdicts on a project that it wrote, and the places where ours differ on purpose."""

import json

import pytest

from tests.support import REPOSITORY

FIXTURE = REPOSITORY / "fixtures/bmad-plus"
CASES = {case["name"]: case for case in json.loads((FIXTURE / "cases.json").read_text(encoding="utf-8"))}
UNTOUCHED = CASES["untouched"]["expect"]
WHOLE_PROJECT = CASES["context-scope-parent"]["expect"]
DIFFERENCES = {
    "receipt-line-tampered": UNTOUCHED,  # The damaged receipt was superseded anyway.
    "torn-last-line": UNTOUCHED,
    "nexus-lock-present": UNTOUCHED,
    "recall-receipt-line-tampered": WHOLE_PROJECT,
    "recall-context-scope-missing": WHOLE_PROJECT,
    "recall-contradicted-heading-renamed": WHOLE_PROJECT,
}


def answer_to(shop, case, status):
    for edit in case["edits"]:
        if edit["op"] == "replace":
            shop.replace(edit["path"], edit["old"], edit["new"])
        else:
            shop.write(edit["path"], (shop.read(edit["path"]) if edit["op"] == "append" else "") + edit["text"])
    return json.loads(shop.run(*case["command"], status=status).stdout)


@pytest.mark.parametrize("name", CASES)
def test_case(shop, name):
    expected = DIFFERENCES.get(name, CASES[name]["expect"])
    answer = answer_to(shop, CASES[name], expected["exit"])

    if expected["exit"]:
        assert list(answer) == ["error"]
    elif "outcomes" in expected:
        rows = {
            row["id"]: (row["eligible"], row["reason"] and row["reason"].split(":")[0]) for row in answer["results"]
        }
        assert rows == {key: tuple(verdict.values()) for key, verdict in expected["outcomes"].items()}
    elif "hits" in expected:
        shown = {hit["ref"]: hit["evidence"]["status"] for hit in answer["results"]}
        assert shown == expected["hits"] | expected["events"]
        assert len(answer["withheld"]) == len(expected["excluded"])
    else:
        receipt = {key: value for key, value in answer["written"].items() if key not in ("id", "ts")}
        assert json.dumps(receipt) == json.dumps(expected["receipt"])


def test_each_refusal_has_its_own_message(shop):
    refused = [case for name, case in CASES.items() if name.startswith("observe-") and case["expect"]["exit"]]
    errors = [answer_to(shop, case, 1)["error"] for case in refused]

    signs = ["Duplicate", "failed", "not been accepted", "not been verified", "wider"]
    assert [sign in error for sign, error in zip(signs, errors, strict=True)] == [True] * 5


@pytest.mark.parametrize(("name", "file"), [("artifact-edited", "build.py"), ("dependency-file-edited", "tokens.py")])
def test_reasons_name_the_changed_file(shop, name, file):
    rows = answer_to(shop, CASES[name], 0)["results"]
    reasons = [row["reason"] for row in rows if (row["reason"] or "").startswith("unavailable")]

    assert reasons and all(file in reason for reason in reasons)


@pytest.mark.parametrize(("name", "line"), [("receipt-line-tampered", 2), ("torn-last-line", 9)])
def test_a_damaged_line_is_named(shop, name, line):
    (warning,) = answer_to(shop, CASES[name], 0)["warnings"]

    assert f"outcomes.ndjson:{line} " in warning
