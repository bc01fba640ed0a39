"""The decoder and the analyser."""

import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.analysis import MAX_TERM_LENGTH, analyse
from indexer.base.errors import MemError
from indexer.base.text import decode, well_formed
from indexer.passages import matching_spans, split_passages

LINES = st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff\x1a")), min_size=2)
WORDS = st.text("abeXYZ019_-.'+# éÉßЖж索引를\u0301")


@given(
    LINES,
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_a_marked_file_decodes_and_encodes_back(lines, encoding, newline):
    decoded = decode(("\ufeff" + newline.join(lines)).encode(encoding))
    assert decoded == ("\n".join(lines), encoding, newline)
    assert decoded.encode(decoded.text) == newline.join(lines).encode(encoding)


@given(st.binary())
def test_any_bytes_are_clean_text_or_refused(data):
    with suppress(MemError):
        assert not {0, 13} & set(decode(data).text.encode())


@given(LINES)
def test_utf8_is_never_taken_for_another_encoding(lines):
    assert decode("\n".join(lines).encode()) == ("\n".join(lines), "utf-8", "\n")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", ["é!", "### Café\n", 'def é(self, ctx: Context | None) -> str:\n    """\n', "“5 €”\n"])
def test_short_text_and_code_need_no_mark(text, encoding):
    text = f"- {text}- and so on"
    assert decode(text.encode(encoding)) == (text, encoding, "\n")


@pytest.mark.parametrize("pasted", ["索引", "“quoted”"])
def test_windows_1252_pasted_into_utf8_spoils_neither(pasted):
    assert decode(pasted.encode() + " café".encode("cp1252")) == (f"{pasted} café", "utf-8", "\n")


@given(st.text(st.characters()))
def test_any_text_can_be_made_well_formed(text):
    assert well_formed(text).encode().decode() == well_formed(well_formed(text))


@given(st.text(st.characters()) | WORDS)
def test_terms_are_short_and_separated_by_single_spaces(text):
    terms = analyse(text)
    assert " ".join(terms.split()) == terms
    assert all(len(term) <= MAX_TERM_LENGTH for term in terms.split())


@given(WORDS)
def test_composed_and_decomposed_text_give_the_same_terms(text):
    assert analyse(unicodedata.normalize("NFD", text)) == analyse(unicodedata.normalize("NFC", text))


@given(WORDS, WORDS)
def test_a_word_gives_the_same_terms_whatever_its_neighbours(first, second):
    assert analyse(f"{first}\n{second}").split() == analyse(first).split() + analyse(second).split()


def test_identifiers_are_kept_whole_and_in_parts():
    assert analyse("max_retries") == analyse("maxRetries") == "maxretri max retri"
    assert analyse("the HTTPServer's v1.2") == "httpserver http server v1.2 v 1 2"


@given(st.lists(st.sampled_from(["word " * 90, "\n", "\n\n", "x" * 2000, "。"]), max_size=12).map("".join))
def test_passages_cover_the_text_once(text):
    assert "".join(split_passages(text)) == text


def test_only_the_matching_part_of_unspaced_text_is_marked():
    text = "缓存失效时先清理索引，parser를 caches."
    spans = matching_spans(text, frozenset(analyse("索引 parser cache").split()))
    assert [text[start:end] for start, end in spans] == ["索引", "parser", "caches"]
