"""Rust, Go, Ruby, PHP, Elixir, Swift, Dart and compose files."""

import re

from indexer.base.data import parse_toml, parse_yaml
from scanner.documents import IT, parse_jsonc
from scanner.manifests.common import (
    QUOTED,
    Manifest,
    assigned,
    names_at,
    signs,
    table_at,
    text_at,
    top_table,
    without_hash_comments,
    without_slash_comments,
)

_CRATES_WITH_DRIVERS = ("sqlx", "diesel", "diesel-async", "sea-orm")


def cargo(text: str) -> Manifest:
    data = parse_toml(text, IT)
    found = []
    for owner in (data, table_at(data, "workspace"), *table_at(data, "target").values()):
        for section in ("dependencies", "dev-dependencies"):
            for alias, details in table_at(owner, section).items():
                name = text_at(details, "package") or alias
                found.append(f"cargo:{name}")
                if name in _CRATES_WITH_DRIVERS:
                    found += signs("feature", names_at(details, "features"))
    description = text_at(data, "package", "description") or text_at(data, "workspace", "package", "description")
    return Manifest(found, description, names_at(data, "workspace", "members"))


def go_module(text: str) -> Manifest:
    indirect = re.findall(r"(?m)^[ \t]*+(?:require[ \t]++)?(\S++)[ \t]++v\S++[ \t]*+//[ \t]*+indirect", text)
    return Manifest(_go_signs(_go_directive("require", text)), indirect=_go_signs(indirect))


def _go_signs(modules: list[str]) -> list[str]:
    return [f"go:{re.sub(r'/v[0-9]{1,3}$', '', name)}" for name in modules]


def go_workspace(text: str) -> Manifest:
    return Manifest(workspace=_go_directive("use", text))


def ruby(text: str) -> Manifest:
    text = without_hash_comments(text)
    found = re.findall(rf"\b(?:gem|add_(?:runtime_|development_)?dependency)[ \t(]++{QUOTED}", text)
    return Manifest(signs("gem", found), assigned("summary", text) or assigned("description", text))


def composer(text: str) -> Manifest:
    data = top_table(parse_jsonc(text))
    found = names_at(data, "require") + names_at(data, "require-dev")
    return Manifest(signs("composer", found), text_at(data, "description"))


def mix(text: str) -> Manifest:
    text = without_hash_comments(text)
    apps = assigned("apps_path", text)
    found = signs("hex", re.findall(r"\{\s*+:(\w++)\s*+,", text))
    return Manifest(found, assigned("description", text), [f"{apps}/*"] if apps else [])


def swift(text: str) -> Manifest:
    text = without_slash_comments(text)
    urls = re.findall(rf"\burl:\s*+{QUOTED}", text)
    found = signs("swift", (url.rstrip("/").rpartition("/")[2].removesuffix(".git") for url in urls))
    if ".testTarget" in text:
        found.append("declares:testTarget")
    return Manifest(found)


def podfile(text: str) -> Manifest:
    return Manifest(signs("swift", re.findall(rf"\bpod[ \t(]++{QUOTED}", without_hash_comments(text))))


def pubspec(text: str) -> Manifest:
    data = top_table(parse_yaml(text, IT))
    found = signs("pub", names_at(data, "dependencies") + names_at(data, "dev_dependencies"))
    return Manifest(found, text_at(data, "description"), names_at(data, "workspace"))


def compose(text: str) -> Manifest:
    data = top_table(parse_yaml(text, IT))
    found = []
    for service in (table_at(data, "services") or data).values():  # The first format had no `services`.
        image = re.sub(
            r"\$\{\w++(?::?-([^${}]*+))?\}", lambda variable: variable[1] or "", text_at(service, "image")[:300]
        )
        name = image.partition("@")[0].rpartition("/")[2].partition(":")[0]
        found.append("mssql" if "/mssql/" in image else name)
    return Manifest(signs("image", found))


def _go_directive(directive: str, text: str) -> list[str]:
    found, block = [], ""
    for line in text.split("\n"):
        code, _, comment = line.partition("//")
        words = code.replace("(", " ( ").replace('"', "").split()
        if words[-1:] == ["("]:
            block = words[0]
        elif words == [")"]:
            block = ""
        elif not comment.strip().startswith("indirect"):
            words = [block, *words] if block else words
            found += words[1:2] if words[:1] == [directive] else []
    return found
