import re
from collections.abc import Iterable

from indexer.base.data import parse_toml, parse_yaml
from indexer.base.errors import MemError
from scanner.documents import IT
from scanner.manifests.common import Manifest, list_at, names_at, signs, table_at, text_at

_REQUIREMENT = re.compile(r"\s*+([A-Za-z0-9][\w.-]{0,99}+) ?(?:\[([^\]]{0,200})\])?(?![+:/])")
_REQUIRING = ("install_requires", "extras_require", "tests_require")


def pyproject(text: str) -> Manifest:
    data = parse_toml(text, IT)
    tools, poetry = table_at(data, "tool"), table_at(data, "tool", "poetry")
    lists = [
        list_at(data, "project", "dependencies"),
        *table_at(data, "project", "optional-dependencies").values(),
        *table_at(data, "dependency-groups").values(),
        *table_at(tools, "pdm", "dev-dependencies").values(),
        list_at(tools, "uv", "dev-dependencies"),
        table_at(poetry, "dev-dependencies"),
    ]
    owners = [poetry, *table_at(poetry, "group").values(), *table_at(tools, "hatch", "envs").values()]
    required = [name for listed in lists for name in names_at(listed)]
    required += [name for owner in owners for name in names_at(owner, "dependencies")]
    return Manifest(
        _packages(required) + [f"declares:tool.{tool}" for tool in tools],
        text_at(data, "project", "description") or text_at(poetry, "description"),
        names_at(tools, "uv", "workspace", "members"),
    )


def requirements(text: str) -> Manifest:
    return Manifest(["declares:pip", *_packages(text.split("\n"))])


def pipfile(text: str) -> Manifest:
    data = parse_toml(text, IT)
    return Manifest(_packages(names_at(data, "packages") + names_at(data, "dev-packages")))


def conda(text: str) -> Manifest:
    data = parse_yaml(text, IT)
    from_pip = next((names_at(item, "pip") for item in list_at(data, "dependencies") if isinstance(item, dict)), [])
    found = _packages(name[:300].rpartition("::")[2] for name in names_at(data, "dependencies") + from_pip)
    declared = ["conda"] if found else []
    if "pypi:python" in found:
        declared.append("python")
    return Manifest(found + signs("declares", declared))


def setup_cfg(text: str) -> Manifest:
    found, description, section, key = [], "", "", ""
    for line in text.split("\n"):
        if line.startswith("["):
            section, key = line.strip("[] "), ""
            found.append(f"declares:{section.replace(':', '.')}")
            continue
        if line[:1].isalpha():
            key, _, line = (part.strip() for part in line.partition("="))
        if (section, key) == ("metadata", "description"):
            description = description or line
        elif key in _REQUIRING or section == "options.extras_require":
            found += _packages([line])
    return Manifest(found, description)


def setup_py(text: str) -> Manifest:
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise MemError("It is not valid Python 3.") from error
    given = {node.arg: node.value for node in nodes if isinstance(node, ast.keyword)}
    variables = {
        node.targets[0].id: node.value
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }

    def strings(key: str) -> list[str]:
        parts = list(ast.walk(given[key])) if key in given else []
        for name in sorted({part.id for part in parts if isinstance(part, ast.Name)} & variables.keys()):
            parts += ast.walk(variables[name])
        return [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]

    is_literal = isinstance(given.get("description"), ast.Constant | ast.Name)
    description = next((found for found in strings("description") if " " in found and is_literal), "")
    return Manifest(_packages(name for key in _REQUIRING for name in strings(key)), description)


def _packages(required: Iterable[str]) -> list[str]:
    found = []
    for match in filter(None, map(_REQUIREMENT.match, required)):
        found.append("pypi:" + match[1].replace("_", "-").replace(".", "-"))
        if match[2]:
            found += signs("feature", match[2].replace(",", " ").split())
    return found
