"""Looks up signs, such as `npm:react`, in `rules.txt`."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

_TEXT = Path(__file__).with_name("rules.txt").read_text(encoding="utf-8")
RULES_CHECKSUM = crc32(_TEXT.encode())


class Rule(NamedTuple):
    line: int
    group: str
    name: str


@cache
def _rules() -> dict[str, list[Rule]]:
    rules: dict[str, list[Rule]] = {}
    group = ""
    for number, line in enumerate(_TEXT.splitlines()):
        if line.startswith("["):
            group = line.strip("[]")
        elif line and not line.startswith("#"):
            name, _, clauses = line.partition(" = ")
            for kind, *signs in map(str.split, clauses.lower().split(";")):
                for sign in signs:
                    rules.setdefault(kind + sign, []).append(Rule(number, group, name))
    return rules


@cache
def _prefixes(kind: str) -> tuple[str, ...]:
    return tuple(sign[:-1] for sign in _rules() if sign.endswith("*") and sign.startswith(f"{kind}:"))


@lru_cache(maxsize=20_000)
def rules_for(sign: str) -> list[Rule]:
    sign = sign.lower()
    found = _rules().get(sign, [])
    prefixes = _prefixes(sign.partition(":")[0])
    if sign.startswith(prefixes):
        found = found + [rule for start in prefixes if sign.startswith(start) for rule in _rules()[start + "*"]]
    return found


def signs_of_kind(kind: str) -> frozenset[str]:
    return frozenset(sign.partition(":")[2] for sign in _rules() if sign.startswith(f"{kind}:"))
