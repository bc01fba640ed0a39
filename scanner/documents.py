"""Parsers for files that anyone may have written. Each gives plain values or a MemError."""

import json
import re
from typing import Any

from indexer.base.errors import MemError
from indexer.base.text import clip, one_line

MAX_NESTING = 64
MAX_ALIASES = 1000
# Each alternative also matches when it is left open, so no text is scanned twice.
_JSON_STRING = r'("(?:[^"\\]|\\.?)*+"?)'


def parse_json(text: str) -> Any:
    """JSON, with the comments and trailing commas of JSONC."""
    try:
        try:
            return json.loads(text)
        except ValueError:
            text = re.sub(_JSON_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", _string_or_blank, text, flags=re.S)
            text = re.sub(_JSON_STRING + r"|,(?=\s*+[}\]])", _string_or_blank, text, flags=re.S)
            return json.loads(text, strict=False)
    except RecursionError:
        raise MemError("It is nested too deeply.") from None
    except ValueError as error:
        raise _invalid("JSON", error) from error


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    # tomllib needs time and memory by the square of a dotted key's length.
    if any(line.count(".") > 1000 for line in text.split("\n") if len(line) > 1000):
        raise MemError("It is nested too deeply.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise MemError("It is nested too deeply.") from None
    except ValueError as error:
        raise _invalid("TOML", error) from error


def parse_yaml(text: str) -> Any:
    """The first document. Scalars stay as typed, tags mean nothing, and aliases are shared, never copied."""
    import yaml

    anchors: dict[str, Any] = {}
    aliases = 0
    nest: list[tuple[Any, list[Any]]] = []
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                nest.append((event, []))
                if len(nest) > MAX_NESTING:
                    raise MemError("It is nested too deeply.")
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                event, items = nest.pop()
                value: Any = _mapping(items) if isinstance(event, yaml.MappingStartEvent) else items
            elif isinstance(event, yaml.ScalarEvent):
                value = event.value
            elif isinstance(event, yaml.AliasEvent):
                if (aliases := aliases + 1) > MAX_ALIASES:
                    raise MemError(f"It has more than {MAX_ALIASES:,} aliases.")
                value = anchors.get(event.anchor or "")
            else:
                continue
            if event.anchor:
                anchors[event.anchor] = value
            if not nest:
                return value
            nest[-1][1].append(value)
    except (yaml.YAMLError, ValueError) as error:
        raise _invalid("YAML", _yaml_problem(error)) from error
    return None


def parse_xml(text: str) -> list[tuple[str, dict[str, str], str]]:
    """Each element's path, attributes and text, in the order in which they close."""
    from xml.parsers import expat

    elements: list[tuple[str, dict[str, str], str]] = []
    nest: list[tuple[str, dict[str, str], list[str]]] = [("", {}, [])]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(nest) > MAX_NESTING:
            raise MemError("It is nested too deeply.")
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
        raise _invalid("XML", error) from error
    return elements


def _mapping(items: list[Any]) -> dict[str, Any]:
    mapping = {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}
    merged = mapping.pop("<<", [])
    for base in merged[:10] if isinstance(merged, list) else [merged]:
        if isinstance(base, dict) and len(base) <= 100:
            mapping = base | mapping
    return mapping


def _string_or_blank(match: re.Match[str]) -> str:
    return match[1] or " " + "\n" * match[0].count("\n")


def _yaml_problem(error: Exception) -> object:
    mark = getattr(error, "problem_mark", None)
    return f"{getattr(error, 'problem', '')} (line {mark.line + 1})" if mark else error


def _invalid(kind: str, error: object) -> MemError:
    return MemError(f"It is not valid {kind}: {clip(one_line(str(error)), 120)}.")
