"""The two formats that only manifests come in: JSON with comments, and XML."""

import re
from typing import Any

from indexer.base.data import MAX_NESTING, parse_json
from indexer.base.errors import MemError

IT = "It"  # What an error calls a manifest, since the warning around it gives the path.
# Each alternative also matches when it is left open, so no text is scanned twice.
_JSON_STRING = r'("(?:[^"\\]|\\.?)*+"?)'


def parse_jsonc(text: str) -> Any:
    """JSON that may have comments and trailing commas."""
    try:
        return parse_json(text, IT)
    except MemError:
        text = re.sub(_JSON_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", _string_or_blank, text, flags=re.S)
        text = re.sub(_JSON_STRING + r"|,(?=\s*+[}\]])", _string_or_blank, text, flags=re.S)
        return parse_json(text, IT)


def parse_xml(text: str) -> list[tuple[str, dict[str, str], str]]:
    """Each element's path, attributes and text, in the order in which they close."""
    from xml.parsers import expat

    elements: list[tuple[str, dict[str, str], str]] = []
    nest: list[tuple[str, dict[str, str], list[str]]] = [("", {}, [])]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(nest) > MAX_NESTING:
            raise MemError(f"It is nested deeper than the limit of {MAX_NESTING} levels.")
        nest.append((f"{nest[-1][0]}/{name[:50]}", attributes, []))

    def end(name: str) -> None:
        path, attributes, pieces = nest.pop()
        elements.append((path, attributes, "".join(pieces).strip()))

    def refuse(*declaration: object) -> None:
        raise MemError("It declares a document type, whose entities are not expanded.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda piece: nest[-1][2].append(piece)
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(text.lstrip(), True)
    except (expat.ExpatError, ValueError) as error:
        raise MemError(f"It is not valid XML: {error}.") from error
    return elements


def _string_or_blank(match: re.Match[str]) -> str:
    """JSON allows no bare tab or line break in a string, but people type them."""
    return re.sub(r"[\x00-\x1f]", " ", match[1]) if match[1] else " " + "\n" * match[0].count("\n")
