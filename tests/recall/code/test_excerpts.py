"""Cutting tests out of their files, and putting them back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall.code.excerpts import Source
from recall.code.symbols.languages import language_of
from recall.code.symbols.outline import outline, parse

PYTHON = b"""\
import pytest

@pytest.fixture(autouse=True)
def test_database():
    yield

def helper():
    return 1

@pytest.mark.slow
def test_other():
    assert "unrelated"

def test_called():
    assert helper()

class Base:
    def test_inherited(self):
        assert True

class OtherCase:
    def test_more(self):
        assert "unrelated"

class TestTotal(Base):
    def setup_method(self):
        test_called()

    def test_rounds(self):
        assert 1 == 1

    def test_sibling(self):
        assert "unrelated"

if pytest:
    def test_alone_under_a_condition():
        pass
"""
JAVASCRIPT = b"""\
import { total } from "./price";
describe("price", () => {
  beforeEach(() => reset());
  it("rounds", async () => { expect(total()).toBe(1 == 1); });
  it("adds", () => { expect("unrelated"); });
});
describe("tax", () => { it("is due", () => { expect("unrelated"); }); });
"""
RUST = b"""\
pub fn total() -> i32 { 1 }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds() { assert!(1 == 1); }
}
"""
GO = b"""\
package price
import "testing"
func TestRounds(t *testing.T) { _ = 1 == 1 }
func TestAdds(t *testing.T) {}
"""
JAVA = b"class PriceTest {\n  @Test void rounds() { check(1 == 1); }\n}\n"
FILES = [
    ("test_price.py", PYTHON, "TestTotal.test_rounds"),
    ("price.test.ts", JAVASCRIPT, "price.rounds"),
    ("lib.rs", RUST, "tests.rounds"),
    ("price_test.go", GO, "TestRounds"),
    ("PriceTest.java", JAVA, "PriceTest.rounds"),
]


def hash_of(path, data, symbol):
    assert not parse(data, language_of(path)).has_error
    return outline(data, language_of(path))[symbol][0]


def test_a_python_excerpt_keeps_all_that_its_test_needs():
    excerpt = Source("test_price.py", PYTHON).without_other_tests(["TestTotal.test_rounds"]).decode()
    compile(excerpt, "excerpt", "exec")
    assert "unrelated" not in excerpt
    assert "slow" not in excerpt
    for kept in ("test_database", "def helper", "def test_called", "test_inherited", "setup_method", "test_rounds"):
        assert kept in excerpt


def test_a_javascript_excerpt_keeps_its_hooks_and_a_go_file_stays_whole():
    excerpt = Source("price.test.ts", JAVASCRIPT).without_other_tests(["price.rounds"])
    assert (b"beforeEach" in excerpt, b"import" in excerpt, b"unrelated" in excerpt) == (True, True, False)
    assert Source("price_test.go", GO).without_other_tests(["TestRounds"]) == GO


def test_inline_tests_are_cut_out_without_the_source_code():
    assert b"fn total" not in Source("lib.rs", RUST).only(["tests.rounds"])


@pytest.mark.parametrize(("path", "data", "symbol"), FILES, ids=[path for path, _, _ in FILES])
@pytest.mark.parametrize("edit", ["weakened", "renamed", "emptied"])
def test_a_spliced_test_has_its_recorded_hash(path, data, symbol, edit):
    today = {
        "weakened": data.replace(b"1 == 1", b"2 == 2"),
        "renamed": data.replace(b"ounds", b"oundsUp"),
        "emptied": b"",
    }[edit]
    recorded = Source(path, Source(path, data).only([symbol]))
    spliced = Source(path, today).with_symbol_from(recorded, symbol)
    assert hash_of(path, spliced, symbol) == hash_of(path, data, symbol)


@pytest.mark.parametrize(("path", "data", "symbol"), FILES, ids=[path for path, _, _ in FILES])
def test_a_test_made_to_fail_still_parses(path, data, symbol):
    assert hash_of(path, Source(path, data).with_failing(symbol), symbol) != hash_of(path, data, symbol)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sets(st.sampled_from(sorted(set(outline(PYTHON, language_of("a.py"))) - {""})), min_size=1))
def test_any_excerpt_compiles_and_keeps_the_hashes_of_its_guards(symbols):
    excerpt = Source("test_price.py", PYTHON).without_other_tests(list(symbols))
    compile(excerpt, "excerpt", "exec")
    assert [hash_of("a.py", excerpt, s) for s in symbols] == [hash_of("a.py", PYTHON, s) for s in symbols]
