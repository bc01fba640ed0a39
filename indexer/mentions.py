"""The code that an entry names, read from its text alone. Whether that code exists is for the caller to find out."""

import re
from functools import cache
from typing import NamedTuple

from indexer.entries import Entry

# How the index files a mention: a path under its last part, a symbol under its last word, and a glob whole.
PATH, SYMBOL, GLOB = "p:", "s:", "g:"

# These are compiled on first use, since most runs need few of them.
_ABOUT = r"(?im)^[ \t>]*+(?:[-*+] ++)?(?:\*\*)?about(?:\*\*)?:(?:\*\*)?[ \t]*+(.+)"
_LISTED = r"(?:\{[^{}]*+\}|[^,])++"  # A comma between braces belongs to its glob.
_PATH = r"(?a)([\w.@+-]++(?:[/\\][\w.@+-]++)*+)((?:::[\w$]++(?:\.[\w$]++)*+)*+)"
_WITH_SEPARATOR = r"(?<!\S)[^\s./\\]*+[./\\]\S++"
_FILE_NAME = r"(?a)(?:\w\w\.[A-Za-z]|\w\.[A-Za-z]\w)\w{0,9}$"
_CODE = r"`([^`\n]{2,200}+)`"
_SYMBOL = r"[@.]?((?!\d)[\w$]++(?:(?:\.|::|#)[\w$]++)*+)(?:\(.*\))?"
_ODD_PATH = r"[\w.-]++/|\.\w[\w.-]++|[A-Z][a-z]+file"  # In prose, these would be ordinary words.
_WILDCARD = r"[*?]|\{.*,.*\}"


class Mentions(NamedTuple):
    declared: list[str]  # The targets in its `About` field and its frontmatter, from the project's root.
    globs: list[str]
    paths: list[str]  # Each is a path or the end of one, and may have a `::Symbol`.
    symbols: list[str]


def mentions(entry: Entry) -> Mentions:
    text = entry.text
    listed = declared_targets(entry)
    if listed:
        text = re.sub(_ABOUT, "", text)
    spans = re.findall(_CODE, text) if "`" in text else []
    odd_paths = [span.rstrip("/") for span in spans if re.fullmatch(_ODD_PATH, span)]
    symbols = [
        found[1].replace("::", ".").replace("#", ".") for span in spans if (found := re.fullmatch(_SYMBOL, span))
    ]
    return Mentions(
        declared=[target for target in listed if not is_glob(target)],
        globs=[target for target in listed if is_glob(target)],
        paths=list(dict.fromkeys(named_targets(text) + odd_paths)),
        symbols=list(dict.fromkeys(symbols)),
    )


def declared_targets(entry: Entry) -> list[str]:
    """What the `About` field and the frontmatter list, as it was written."""
    lists = [entry.applies_to] if entry.applies_to else []
    if _may_declare(entry.text):
        lists += re.findall(_ABOUT, entry.text)
    if not lists:
        return []
    items = (item.strip("\"'`").replace("\\", "/") for listed in lists for item in split_list(listed))
    return list(dict.fromkeys(filter(None, (item.removeprefix("./").strip("/") for item in items))))


def split_list(listed: str) -> list[str]:
    return [item.strip() for item in re.findall(_LISTED, listed) if item.strip()]


def is_glob(target: str) -> bool:
    return bool(re.search(_WILDCARD, target.partition("::")[0]))


def named_targets(text: str) -> list[str]:
    """The words that look like paths, each with its `::Symbol` if it has one."""
    if not _may_name_a_path(text):
        return []
    likely = [word.partition("://")[0] for word in re.findall(_WITH_SEPARATOR, text)]
    targets = []
    for word, symbol in re.findall(_PATH, " ".join(likely)):
        path = word.replace("\\", "/").rstrip(".")
        if ("/" in path or re.search(_FILE_NAME, path)) and (path := re.sub(r"^(\.\.?/)+", "", path)):
            targets.append(path + symbol)
    return list(dict.fromkeys(targets))


def _may_name_a_path(text: str) -> bool:
    return "/" in text or "\\" in text or _inner_dot().search(text) is not None


@cache
def _inner_dot() -> re.Pattern[str]:
    """Most text has none, and this search is far quicker than one for paths."""
    return re.compile(r"\.[^\s.]")


def _may_declare(text: str) -> bool:
    return "bout:" in text or "bout**:" in text


def mention_keys(entry: Entry) -> list[str]:
    text = entry.text
    if not (entry.applies_to or "`" in text or _may_name_a_path(text) or _may_declare(text)):
        return []
    found = mentions(entry)
    keys = [GLOB + glob for glob in found.globs] + [SYMBOL + last_word(symbol) for symbol in found.symbols]
    for target in found.declared + found.paths:
        path, _, symbol = target.partition("::")
        keys.append(PATH + path.rpartition("/")[2])
        if symbol:
            keys.append(SYMBOL + last_word(symbol))
    return keys


def last_word(symbol: str) -> str:
    return symbol.replace("::", ".").rpartition(".")[2]
