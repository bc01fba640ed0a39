import re

from indexer.base.data import parse_yaml
from scanner.documents import IT, parse_jsonc
from scanner.manifests.common import Manifest, names_at, signs, table_at, text_at, top_table, without_slash_comments

_NEEDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_BUILT_IN_RUNNERS = {"node --test": "node-test", "bun test": "bun-test", "deno test": "deno-test"}
_IMPORT = re.compile(r"(npm:|jsr:|https://deno\.land/x/|https://esm\.sh/)/?\*?((?:@[\w.-]+/)?[\w.-]+)")


def package(text: str) -> Manifest:
    data = top_table(parse_jsonc(text))
    found = [f"npm:{name}" for key in _NEEDS if key in data for name in names_at(data, key)]
    if manager := text_at(data, "packageManager"):
        found.append(f"declares:{manager.partition('@')[0]}")
    return Manifest(
        found + _runners(text_at(data, "scripts", "test")),
        text_at(data, "description"),
        names_at(data, "workspaces", "packages") or names_at(data, "workspaces"),
    )


def pnpm_workspace(text: str) -> Manifest:
    return Manifest(workspace=names_at(parse_yaml(text, IT), "packages"))


def deno(text: str) -> Manifest:
    data = top_table(parse_jsonc(text))
    imports = (_IMPORT.match(text_at(target)) for target in table_at(data, "imports").values())
    found = [f"{'npm' if match[1] in ('npm:', 'https://esm.sh/') else 'deno'}:{match[2]}" for match in imports if match]
    return Manifest(
        found + _runners(text_at(data, "tasks", "test")),
        text_at(data, "description"),
        names_at(data, "workspace", "members") or names_at(data, "workspace"),
    )


def prisma(text: str) -> Manifest:
    return Manifest(signs("feature", re.findall(r'\bprovider\s*+=\s*+"(\w++)"', without_slash_comments(text))))


def _runners(command: str) -> list[str]:
    return [f"declares:{name}" for words, name in _BUILT_IN_RUNNERS.items() if words in command]
