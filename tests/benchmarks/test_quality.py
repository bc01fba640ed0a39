"""The quality benchmark's marks, and how it loads a set."""

import json
import os

import pytest

from benchmarks.quality import main, mark


def write_set(folder, documents, *queries):
    folder.mkdir(parents=True)
    corpus = [{"id": name, "title": title, "text": text} for name, title, text in documents]
    for name, rows in (("corpus", corpus), ("queries", queries)):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.mark.parametrize(
    ("ranking", "relevant", "marks"),
    [
        ("ab", "a", (1, 1)),
        ("xya", "a", (0.5, 1)),
        ("aaa", "ab", (0.6131, 0.5)),
        ("0123456789a", "a", (0, 0)),
        ("0123456789", "0123456789ab", (1, 10 / 12)),
        ("", "a", (0, 0)),
    ],
)
def test_marks_count_each_relevant_id_once_in_the_first_ten(ranking, relevant, marks):
    assert mark(list(ranking), set(relevant)) == pytest.approx(marks, abs=1e-4)


def test_turns_and_records_are_searched_beside_the_baseline(tmp_path, capsys):
    turns = [("t1", "Monday", "Hello.\n### Not a turn"), ("t2", "Monday", "Hi."), ("t3", "Monday", "I painted it.")]
    write_set(tmp_path / "sets/locomo-1", turns, {"text": "painting", "relevant": ["t3"]})
    write_set(tmp_path / "sets/locomo-2", turns, {"text": "hello", "relevant": ["t1"]})
    texts = ["Ship on Tuesdays.", "Queue the webhook retries.", "Retries use jitter.", "Log as JSON.", "Pin tools."]
    records = [(f"adr-000{at}", text, f"# ADR {at}\n\n{text}\n") for at, text in enumerate(texts)]
    query = {"text": "webhook retries", "relevant": ["adr-0002"], "exclude": ["adr-0001"]}
    write_set(tmp_path / "sets/adrs", records, query)

    assert main([str(tmp_path / "sets"), "--work", str(tmp_path / "work")]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert lines[2:6] + lines[9:] == [
        "| locomo | 2 | rank-bm25 | 0.750 | 1.00 | 1.000 |",
        "| locomo | 2 | lexical | 1.000 | 1.33 | 1.000 |",
        "| adrs | 1 | rank-bm25 | 1.000 | 1.00 | 1.000 |",
        "| adrs | 1 | lexical | 1.000 | 1.00 | 1.000 |",
        "| locomo, lexical | 1.33 | at least 1.30 | yes |",
        "| records, lexical, mean | 1.00 | at least 1.10 | NO |",
        "| records, lexical, lowest | 1.00 | at least 1.00 | yes |",
    ]
    assert (tmp_path / "work/cache").is_dir()
    assert not os.path.exists(os.environ["MEM_CACHE_DIR"])


def test_a_sample_takes_every_nth_query(tmp_path, capsys):
    queries = [{"text": "jitter", "relevant": ["a"]}] * 5
    write_set(tmp_path / "adrs", [("a", "Jitter", "# Jitter\n\nRetries use jitter.\n")], *queries)
    main([str(tmp_path), "--every", "2"])
    assert "| adrs | 2 | lexical |" in capsys.readouterr().out
    assert main([str(tmp_path), "--every", "6"]) == main([str(tmp_path), "--every", "0"]) == 1
    assert capsys.readouterr().err.count("would leave a set without queries") == 2


def test_a_missing_or_broken_set_is_named(tmp_path, capsys):
    write_set(tmp_path / "adrs", [("a", "Title", "Text")], {"text": "no labels"})
    assert main([str(tmp_path), "--sets", "eips"]) == main([str(tmp_path)]) == 1
    errors = capsys.readouterr().err
    assert "There is no eips*/corpus.jsonl" in errors
    assert "Cannot read the set" in errors
