import codecs

import pytest

from scanner.description import describe_from_readme
from tests.scanner.samples import SAMPLES, stack_of

SAVED = {
    "clean": str.encode,
    "bom-crlf": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": lambda text: text.rstrip().encode("cp1252"),
}


@pytest.mark.parametrize("manifest", SAMPLES)
def test_a_manifest_shows_its_stack_however_it_was_saved(disk, manifest):
    text, stack = SAMPLES[manifest]
    disk.add({f"{way}/{manifest}": save(text) for way, save in SAVED.items()})
    result = disk.scan()
    assert [stack_of(row) for row in result["results"]] == [stack] * len(SAVED)
    assert {file for row in result["results"] for file in row["shownBy"].values()} == {manifest}
    assert len({row["description"] for row in result["results"]}) == 1
    assert result["warnings"] == []


def test_laravel_with_a_package_json_is_first_of_all_php(disk):
    disk.add({"composer.json": SAMPLES["composer.json"][0], "package.json": '{"devDependencies": {"vue": "3"}}'})
    disk.add({"app/User.php": "", "routes/web.php": "", "resources/js/app.js": ""})
    row = disk.only()
    assert row["stack"] == "PHP, JavaScript, Laravel, Vue"
    assert (row["shownBy"]["Laravel"], row["shownBy"]["Vue"]) == ("composer.json", "package.json")


def test_source_files_show_a_language_but_a_stray_script_does_not(disk):
    disk.add({f"src/{number}.c": "" for number in range(30)} | {"tools/plot.py": "", "run.sh": ""})
    (disk.root / ".git").mkdir()
    assert disk.only()["shownBy"] == {"C": "src/0.c"}


def test_examples_are_not_the_stack_and_test_folders_add_only_runners(disk):
    disk.write("package.json", '{"name": "library"}')
    disk.write("examples/shop/package.json", '{"dependencies": {"next": "1"}}')
    disk.write("tests/package.json", '{"dependencies": {"express": "4", "jest": "1"}}')
    assert stack_of(disk.only()) == "JavaScript |  |  | npm | Jest"


def test_files_beside_a_manifest_add_to_it(disk):
    disk.add({"README.md": "", "package.json": "{}", "yarn.lock": "", "requirements/base.txt": "django"})
    disk.write("prisma/schema.prisma", 'datasource db {\n provider = "mysql"\n}')
    disk.write("environment.yml", "dependencies:\n- conda-forge::pytorch=2\n- pip:\n  - duckdb\n")
    assert stack_of(disk.only()) == "Python, JavaScript | Django, PyTorch | MySQL, DuckDB | conda, pip, Yarn | "


def test_the_manifest_describes_a_project_before_its_readme(disk):
    disk.add({"a/package.json": '{"description": "Takes orders"}', "a/README.md": "Something else"})
    disk.add({"b/pyproject.toml": '[project]\ndescription = "Add your description here"', "b/README": "Sends bills"})
    assert [row["description"] for row in disk.found().values()] == ["Takes orders", "Sends bills"]


@pytest.mark.parametrize(
    "readme",
    [
        "# Shop\n\n[![CI](a.svg)](b) ![x][y]\n\nTakes **orders**\nfor [the shop](https://example.invalid/(a)).\n\nMore.",
        '<h1 align="center">Shop</h1>\n<p><img src="a.png"></p>\n\n<p>Takes orders for the&#32;shop.</p>',
        "====\nShop\n====\n\n.. image:: a.svg\n   :target: b\n\nTakes orders for the ``shop``.",
        "---\ntitle: x\n---\n<!-- Generated -->\n# Shop\n> [!NOTE]\n> We have moved.\n\n> Takes orders for the shop.",
        "# Shop\n## Install\nRun the installer.\n```\n# About\ncode here\n```\n## About\nTakes orders for the shop.",
        "# Takes orders for the shop.\n## Install\nRun the installer.",
    ],
)
def test_a_readme_gives_its_first_prose(readme):
    assert describe_from_readme(readme) == "Takes orders for the shop."


def test_a_manifest_in_toml_1_1_is_read(disk):
    disk.write(
        "Cargo.toml", '[package]\ndescription = "Caf\\xe9 tills"\n[dependencies]\naxum = {\n  version = "0.8",\n}\n'
    )
    row = disk.only()
    assert (row["frameworks"], row["description"], disk.warnings()) == (["Axum"], "Café tills", [])
