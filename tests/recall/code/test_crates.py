import pytest

from recall.code.crates import Crate, crate_of
from recall.code.declared import DeclaredTests

PACKAGE = '[package]\nname = "shop"\n'
TOML_1_1 = '[dependencies]\ntax = {\n    path = "../tax",\n}\n'


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [(PACKAGE, Crate("shop", "shop", {})), (PACKAGE + TOML_1_1, Crate("shop", "shop", {})), ("[package", None)],
)
def test_a_file_belongs_to_the_nearest_manifest_that_can_be_read(project, manifest, expected):
    project.write("shop/Cargo.toml", manifest)
    assert crate_of(DeclaredTests(project.root), "shop/src/lib.rs") == expected
