"""BMAD+ hashes what JavaScript prints. This is the one place that imitates it."""

import json
import math
import re
from typing import Any, NamedTuple

from indexer.entries import digest

_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
_LAST_ARRAY_INDEX = 2**32 - 2
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Section(NamedTuple):
    line: int
    heading: str
    body: str

    def text_hash(self, heading: str | None = None) -> str:
        """The hash that a receipt holds, or would hold if the section still had `heading`."""
        return digest(f"{self.heading if heading is None else heading}\n{self.body}".strip(_SPACE))


def sections(text: str) -> list[Section]:
    """Cut as BMAD+ does: at every `###` line, fenced or not, and nowhere else."""
    found = []
    before, *chunks = f"\n{text}".split("\n###")
    line = before.count("\n") + 1
    for chunk in chunks:
        first, _, body = chunk.partition("\n")
        if first and first[0] in _SPACE:
            heading = first.lstrip(_SPACE).split("\r")[0].split("\u2028")[0].split("\u2029")[0]
            found.append((line, heading.strip(_SPACE), [body] if "\n" in chunk else []))
        elif found:
            found[-1][2].append(f"###{chunk}")
        line += chunk.count("\n") + 1
    return [Section(line, heading, "\n".join(body)) for line, heading, body in found]


def stringify(value: Any, indent: str = "", _margin: str = "\n") -> str:
    """`JSON.stringify(value, null, indent)`."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(value)
    if not isinstance(value, dict | list) or not value:
        return _encode(value).encode(errors="backslashreplace").decode()
    inner = _margin + indent
    if isinstance(value, list):
        items, brackets = [stringify(item, indent, inner) for item in value], "[]"
    else:
        colon = ": " if indent else ":"
        items = [stringify(key) + colon + stringify(value[key], indent, inner) for key in _key_order(value)]
        brackets = "{}"
    if not indent:
        return brackets[0] + ",".join(items) + brackets[1]
    return brackets[0] + inner + f",{inner}".join(items) + _margin + brackets[1]


def json_hash(value: Any) -> str:
    return digest(stringify(value))


def has_hash(value: Any, expected: object) -> bool:
    # Python's encoder is twenty times faster, and agrees except on some numbers and keys.
    return digest(_encode(value)) == expected or json_hash(value) == expected


def utf16_length(text: str) -> int:
    return len(utf16_order(text)) // 2


def utf16_order(text: str) -> bytes:
    return text.encode("utf-16-be", "surrogatepass")


def _key_order(mapping: dict[str, Any]) -> list[str]:
    indexes = [
        key
        for key in mapping
        if key.isdigit() and re.fullmatch("0|[1-9][0-9]{0,9}", key) and int(key) <= _LAST_ARRAY_INDEX
    ]
    return list(dict.fromkeys([*sorted(indexes, key=int), *mapping]))


def _number(value: float) -> str:
    if abs(value) > 1.7976931348623157e308 or math.isnan(value):
        return "null"
    if value == 0:
        return "0"
    mantissa, _, exponent = repr(abs(float(value))).partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    point = len(digits) - len(fraction) + int(exponent or 0)  # How many digits stand before the point.
    digits = digits.rstrip("0")
    if len(digits) <= point <= 21:
        text = digits.ljust(point, "0")
    elif 0 < point <= 21:
        text = f"{digits[:point]}.{digits[point:]}"
    elif -6 < point <= 0:
        text = f"0.{'0' * -point}{digits}"
    else:
        text = f"{digits[0]}.{digits[1:]}".removesuffix(".") + f"e{point - 1:+}"
    return f"-{text}" if value < 0 else text
