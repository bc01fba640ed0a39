"""Literals in one spelling each, whichever a formatter prefers. No two values share a spelling."""

import re
import warnings
from collections.abc import Iterator

from tree_sitter import Node

_TEXT = b"\4"  # Sets a literal's text apart from code that reads the same.


def text_of(node: Node) -> bytes:
    return node.text or b""


def between(parent: Node, start: int, end: int) -> bytes:
    return text_of(parent)[start - parent.start_byte : end - parent.start_byte]


def number(text: bytes) -> bytes:
    """`0XFF` is `0xff`, `.5` is `0.5`, and `1.` is `1.0` but not `1`."""
    text = text.lower()
    if found := re.fullmatch(rb"([\d_]*)\.(\d*?)0*(e[+-]?\d+)?(j?)", text):
        text = (found[1] or b"0") + b"." + found[2] + (found[3] or b"") + found[4]
    return text.replace(b"e+", b"e")


def python_string(strings: list[Node]) -> Iterator[Node | bytes]:
    """The value of adjacent literals, with the expressions of f-strings in their places."""
    kinds = {letter for string in strings for letter in _prefix(string) if letter in "bt"}
    yield "".join(sorted(kinds)).encode() + b'"'
    value = ""
    for string in strings:
        at = string.children[0].end_byte
        for child in string.children:
            if child.type in ("interpolation", "string_end"):
                # After a backslash the grammar can count some text as part of the closing quotes.
                end = child.start_byte if child.type == "interpolation" else string.end_byte - len(_quotes(string))
                value += _python_value(between(string, at, end).decode(), string)
                at = child.end_byte
            if child.type == "interpolation":
                yield _TEXT + ascii(value).encode()
                value = ""
                # `f"{x = }"` prints its own spacing.
                yield text_of(child) if any(part.type == "=" for part in child.children) else child
    yield _TEXT + ascii(value).encode()


def docstring(string: Node) -> bytes | None:
    """Less the margins, which a formatter sets. The rest counts: doctests and help texts read it."""
    from textwrap import dedent

    if set(_prefix(string)) - set("ru"):
        return None
    body = text_of(string).decode()[len(text_of(string.children[0])) : -len(_quotes(string))]
    first, _, rest = body.partition("\n")
    lines = [first, *dedent(rest.expandtabs()).split("\n")]
    raw = "r" if "r" in _prefix(string) and "\\" in body else ""
    return _TEXT + (raw + '"' + "\n".join(line.rstrip() for line in lines).strip()).encode()


def javascript_string(string: Node) -> bytes:
    body, parent = text_of(string)[1:-1], string.parent
    if parent and parent.type == "jsx_attribute":  # A backslash is no escape here.
        return _TEXT + body
    is_key = parent and parent.type == "pair" and parent.children[0] == string
    if is_key and re.fullmatch(rb"[A-Za-z_$][\w$]*", body):
        return body
    return _TEXT + re.sub(rb"(?s)\\(.)", lambda found: found[1] if found[1] in b"'\"" else found[0], body)


def jsx_content(element: Node) -> Iterator[Node | bytes]:
    """Text as JSX reads it: spaces count within a line, and not where it breaks."""
    at, text = element.start_byte, b""
    for child in element.children:
        if child.type in ("jsx_text", "html_character_reference"):
            continue
        lines = re.split(rb"[ \t]*\n[ \t\n]*", between(element, at, child.start_byte))
        text += b" ".join(filter(None, lines))
        at = child.end_byte
        if text_of(child) in (b'{" "}', b"{' '}"):
            text += b" "
        elif child.type != "jsx_expression" or any(part.type != "comment" for part in child.named_children):
            yield from (_TEXT + text, child)
            text = b""


def _prefix(string: Node) -> str:
    return text_of(string.children[0]).decode().rstrip("'\"").lower()


def _quotes(string: Node) -> str:
    return text_of(string.children[0]).decode()[len(_prefix(string)) :]


def _python_value(spelling: str, string: Node) -> str:
    prefix, quotes = _prefix(string), _quotes(string)
    if "f" in prefix or "t" in prefix:
        spelling = spelling.replace("{{", "{").replace("}}", "}")
    if "r" in prefix or "\\" not in spelling:
        return spelling
    import ast

    try:
        with warnings.catch_warnings(action="ignore"):  # Such as for `"\d"`.
            value = ast.literal_eval(f"{'b' * ('b' in prefix)}{quotes}{spelling} {quotes}")[:-1]
    except (SyntaxError, ValueError):
        return f"\0unreadable\0{spelling}"
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
