"""C and C++."""

import re

from scanner.documents import parse_jsonc
from scanner.manifests.common import (
    QUOTED,
    Manifest,
    assigned,
    first,
    list_at,
    signs,
    text_at,
    top_table,
    without_hash_comments,
)

_CMAKE_NEED = (
    r"(?i)\b(?:find_package|FetchContent_Declare|CPM(?:Add|Find)Package)\s*+\(\s*+"
    r'(?:NAME\s++|"?g[hl]:[\w.-]++/)?([\w+-]++)'
)


def cmake(text: str) -> Manifest:
    text = without_hash_comments(text)
    project = first(r'(?i)\bproject\s*+\(((?:"[^"]{0,500}+"|[^()"]){0,500}+)\)', text)
    declared = [word for word in re.sub(r'"[^"]*"', '""', project).split()[1:] if word in ("C", "CXX")]
    if re.search(r"(?i)\benable_testing\s*+\(|\binclude\s*+\(CTest", text):
        declared.append("ctest")
    found = signs("native", re.findall(_CMAKE_NEED, text)) + signs("declares", declared)
    return Manifest(found, assigned("DESCRIPTION", project))


def meson(text: str) -> Manifest:
    text = without_hash_comments(text)
    arguments = re.findall(QUOTED, first(r"\bproject\s*+\(([^():]{0,500}+)", text))
    languages = [word for word in arguments[1:] if word in ("c", "cpp")]
    return Manifest(signs("native", re.findall(rf"\bdependency\(\s*+{QUOTED}", text)) + signs("declares", languages))


def autoconf(text: str) -> Manifest:
    compilers = {"AC_PROG_CXX": "cxx", "AC_PROG_CC": "c"}
    return Manifest([f"declares:{language}" for macro, language in compilers.items() if macro in text])


def conan(text: str) -> Manifest:
    text = without_hash_comments(text)
    found = re.findall(r"(?<![\w./+-])([\w.+-]++)/[\d\[]", text)
    return Manifest(signs("native", found), assigned("description", text))


def vcpkg(text: str) -> Manifest:
    data = top_table(parse_jsonc(text))
    found = (text_at(need) or text_at(need, "name") for need in list_at(data, "dependencies"))
    return Manifest(signs("native", found), text_at(data, "description"))
