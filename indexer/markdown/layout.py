"""Telling a change of layout, such as a formatter makes, from a change of what a text says."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import TYPE_CHECKING

from .blocks import BLANK, CODE, scan

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_OUR_TAG = re.compile(r"\s*<!--\s+mem:of\s+[0-9a-f]{6}\s+-->")
_SPACES = ("softbreak", "hardbreak", "paragraph_open", "paragraph_close")
_UNTELLING = ("inline", "bullet_list_open", "bullet_list_close", "ordered_list_close")


def differ_only_in_layout(first: str, second: str) -> bool:
    first, second = _OUR_TAG.sub("", first), _OUR_TAG.sub("", second)
    # Most edits show here, without the parser. It also covers what the parser drops, such as an unused link.
    if _letters(first) != _letters(second):
        return False
    # An entry's first line is either its heading, or the start of a paragraph that may be wrapped anew.
    return any(
        _meaning(first.replace("\n", gap, 1)) == _meaning(second.replace("\n", gap, 1)) for gap in ("\n\n", "\n")
    )


def earlier_layouts(text: str) -> Iterator[str]:
    """Guesses at how a text was typed, before a formatter came by. Only a hash can tell if one is right."""
    known = [text]
    yield text
    for undo in _UNDOINGS:
        for guess in [undo(layout) for layout in known]:
            if guess not in known:
                known.append(guess)
                yield guess


def _letters(text: str) -> str:
    """Digits are left to the parser, which knows a list's numbering from a number."""
    return re.sub(r"[\W\d_]+", "", html.unescape(text)).lower()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


def _meaning(text: str) -> list[object]:
    """Words, code and structure in their order, with nothing of how they were spelled."""
    environment: dict[str, dict[str, dict[str, str]]] = {}
    lines, found = text.split("\n"), list[object]()
    prose, columns = "", 0
    for token in _flattened(_parser().parse(text + "\n", environment)):
        if token.type in ("text", "text_special"):
            prose += token.content
        elif token.type in _SPACES:
            prose += " "
        elif token.type not in _UNTELLING:
            found += [*prose.split(), _essence(token)]
            prose = ""
        if token.type in ("table_open", "th_open"):
            columns = columns + 1 if token.type == "th_open" else 0
        elif token.type == "tr_open" and token.map and columns:  # The parser drops cells that have no column.
            cells = re.split(r"(?<!\\)\|", lines[token.map[0]].strip().strip("|"))
            found += [cell.strip() for cell in cells[columns:]]
    links = sorted((label, link["href"], link["title"]) for label, link in environment.get("references", {}).items())
    return [*found, *prose.split(), *links]


def _flattened(tokens: "list[Token]") -> "Iterator[Token]":
    for token in tokens:
        yield token
        yield from _flattened(token.children or [])


def _essence(token: "Token") -> tuple[object, ...]:
    if token.type in ("fence", "code_block"):
        return "code", token.info.strip(), [line.rstrip() for line in token.content.strip("\n").split("\n")]
    if token.type == "code_inline":
        return token.type, token.content
    attributes = {name: value for name, value in token.attrs.items() if name != "style"}
    return token.type, token.tag, attributes, token.content.split()


def _in_prose(pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Callable[[str], str]:
    change = replacement if callable(replacement) else lambda found: found.expand(replacement)
    return lambda text: re.sub(
        rf"(?m)(?P<code>^ *```(?s:.*?)^ *```|`[^`\n]+`)|{pattern}",
        lambda found: found["code"] or change(found),
        text,
    )


def _without_blank_lines(text: str) -> str:
    lines = text.split("\n")
    kinds = scan(lines)
    kept = (i for i, kind in enumerate(kinds) if kind != BLANK or set(kinds[i - 1 : i + 2 : 2]) == {CODE})
    return "\n".join(lines[index] for index in kept)


def _counted(text: str) -> str:
    """mdformat gives every item of a list the number 1."""
    numbers = count(1)
    return _in_prose(r"^1(?=\. )", lambda _: str(next(numbers)))(text)


def _unpadded(row: re.Match[str]) -> str:
    if row[0].strip("|-: "):
        return re.sub(" {2,}", " ", row[0])
    return re.sub("-+", "---", row[0].replace(" ", ""))


def _unwrapped(text: str) -> str:
    title, _, body = text.partition("\n")
    return title + "\n" + _in_prose(r"(?<=[^\s`])\n *+(?![-*+] |\d+\. |```|[|>#\s])", " ")(body)


_UNDOINGS: tuple[Callable[[str], str], ...] = (
    _in_prose(r"^\* (?=\*\*[^*\n]+\*\*: )", "- "),  # After another list, formatters give the fields another sign.
    _in_prose(r"\n\n(?=- \*\*[^*\n]+\*\*: )", "\n"),  # Release 1.0 wrote its fields straight below the body.
    _in_prose(r"\n\n(?= *(?:[-*+] |\d+\. |```|[|>]))", "\n"),
    _without_blank_lines,
    _in_prose(r"\\(?P<sign>[*_\[\]<>#&~`\\])", r"\g<sign>"),
    _in_prose(r"\b_(?P<words>[^_\n]+)_\b", r"*\g<words>*"),
    _in_prose(r"^(?P<indent> *)- (?!\*\*[^*\n]+\*\*: )", r"\g<indent>* "),
    _counted,
    _in_prose(r"^\|.*\|$", _unpadded),
    _unwrapped,
)
