import pytest

from tests.runners import assert_results, check, require, write_all

GO = {
    "go.mod": "module example.invalid/shop\n\ngo 1.18\n",
    "price/price_test.go": """package price
import "testing"
func helper() {}
func TestPasses(t *testing.T) { t.Run("a b", func(t *testing.T) {}) }
func TestFails(t *testing.T) { t.Run("a", func(t *testing.T) { t.Fatal("wrong total") }) }
func TestSkips(t *testing.T) { t.Skip() }
func TestSkipsInside(t *testing.T) { t.Run("a", func(t *testing.T) { t.Skip() }) }
""",
    "tax/tax_test.go": """package tax
import "testing"
func TestPanics(t *testing.T) { panic("no") }
func TestPasses(t *testing.T) {}
""",
    "broken/broken_test.go": 'package broken\nimport "testing"\nfunc TestPasses(t *testing.T) { absent() }\n',
}
RUST_TESTS = """
#[cfg(test)]
mod tests {
    #[test] fn passes() { println!("noise"); }
    #[test] fn fails() { assert_eq!(1, 2); }
    #[test] #[ignore] fn ignored() {}
    #[test] #[should_panic] fn panics() { panic!() }
}
"""
RUST = {
    "Cargo.toml": '[workspace]\nmembers = ["shop", "tax"]\n',
    "shop/Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n',
    "shop/src/lib.rs": "mod price;\n",
    "shop/src/price.rs": RUST_TESTS,
    "shop/tests/total.rs": "#[test]\nfn adds() {}\n",
    "tax/Cargo.toml": '[package]\nname = "tax"\nversion = "0.1.0"\n',
    "tax/src/lib.rs": "",
    "tax/tests/total.rs": "#[test]\nfn adds() { panic!() }\n",
}


@pytest.fixture
def go(project):
    require("go")
    write_all(project, GO)
    return project


@pytest.fixture
def rust(project):
    require("cargo")
    write_all(project, RUST)
    return project


def test_go_tells_how_each_guard_ended(go):
    expected = {
        "price/price_test.go::TestPasses": "passed",
        "price/price_test.go::TestFails": "failed",
        "price/price_test.go::TestSkips": "not-run",
        "price/price_test.go::TestSkipsInside": "not-run",
        "tax/tax_test.go::TestPanics": "failed",
        "tax/tax_test.go::TestPasses": "not-run",
        "broken/broken_test.go::TestPasses": "not-run",
    }
    run = assert_results(go, ["go", "test", "{guards}"], expected)
    assert run.command[:-1] == ["go", "test", "./price", "./tax", "./broken", "-run"]
    assert "undefined: absent" in run.finding(["broken/broken_test.go::TestPasses"]).cause
    assert "wrong total" in run.run.output
    assert '"Action"' not in run.run.output


def test_go_runs_anew_and_a_guard_that_moved_out_of_the_package_has_not_run(go):
    expected = {"price/price_test.go::TestPasses": "passed", "tax/tax_test.go::TestPasses": "not-run"}
    for _ in range(2):
        run = assert_results(go, ["go", "test", "-run", "TestPasses", "."], expected, cwd="price")
    assert "(cached)" not in run.run.output


@pytest.mark.parametrize("flags", [["-q"], ["--", "--nocapture", "--test-threads=1"]])
def test_cargo_tells_how_each_guard_ended_in_a_workspace(rust, flags):
    expected = {
        "shop/src/price.rs::tests.passes": "passed",
        "shop/src/price.rs::tests.panics": "passed",
        "shop/src/price.rs::tests.fails": "failed",
        "shop/src/price.rs::tests.ignored": "not-run",
        "shop/tests/total.rs": "passed",
        "tax/tests/total.rs::adds": "failed",
    }
    run = assert_results(rust, ["cargo", "test", "{guards}", *flags], expected)
    assert '"reason"' not in run.run.output


def test_cargo_proves_nothing_with_no_tests_or_a_build_error(rust):
    guard = "shop/tests/total.rs"
    assert_results(rust, ["cargo", "test", "tests/total.rs"], {guard: "not-run"}, cwd="shop")
    assert_results(rust, ["cargo", "test", "adds"], {guard: "passed"}, cwd="shop")
    rust.write("shop/src/lib.rs", "fn broken(")
    run = check(rust, ["cargo", "test", "{guards}"], [guard], cwd="shop")
    assert run.command == ["cargo", "test", "--test=total"]
    assert run.finding([guard]).result == "not-run"
    assert "unclosed delimiter" in run.finding([guard]).cause
