"""Pieces of a file's text that cannot all stay as they are while one of its symbols changes."""

from collections.abc import Collection

from indexer.base.storage import load_cached, save_cached
from indexer.entries import digest
from recall.code.hashes import content_digest
from recall.code.symbols.cache import MAX_NAMED_BYTES, OUTLINE_VERSION
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN, is_member
from recall.project.root import Project

_CACHE_VERSION = (1, OUTLINE_VERSION)


def cached_fence(project: Project, path: str, data: bytes, symbols: Collection[str]) -> dict[str, int] | None:
    """Each file's last fence is kept, so that reading an unchanged file loads no parser."""
    cache = project.cache / "fences" / digest(path)[:32]
    version = (_CACHE_VERSION, content_digest(data), sorted(symbols))
    fence: dict[str, int] | None = load_cached(cache, version)
    if fence is None and (fence := fence_around(path, data, symbols)):
        save_cached(cache, version, fence)
    return fence


def fence_around(path: str, data: bytes, symbols: Collection[str]) -> dict[str, int] | None:
    """How often each piece stands in the file, with LF line ends and a NUL at each end. None if there are no such.

    The pieces are bytes spelled as Latin-1. Each symbol comes with the lines next to it, so that a line added at its
    edge shows, and with the headings around it. Its name is a piece too, which shows a second definition.
    """
    from recall.code.symbols.outline import definitions

    language, data = language_of(path), data.replace(b"\r\n", b"\n")
    if language is None or len(data) > MAX_NAMED_BYTES:
        return None
    wanted = {symbol.removesuffix(OWN) for symbol in symbols}
    found = definitions(data, language)
    if not wanted <= {one.name for one in found if not (one.is_misread or one.is_conditional)}:
        return None
    text = b"\0" + data + b"\0"
    pieces = {symbol.rpartition(".")[2].encode() for symbol in wanted}
    for one in found:
        start, end = one.nodes[0].start_byte + 1, one.nodes[-1].end_byte + 1
        if one.name in wanted:
            pieces.add(_with_neighbours(text, start, end))
        elif one.body and any(is_member(symbol, one.name) for symbol in wanted):
            pieces.add(_with_neighbours(text, start, one.body.start_byte))
    return {piece.decode("latin-1"): text.count(piece) for piece in pieces}


def _with_neighbours(text: bytes, start: int, end: int) -> bytes:
    """From the last character of the line above, to the first word below that starts no comment."""
    above = len(text[:start].rstrip()) - 1
    below = text.find(b"\n", end) + 1 or len(text)
    for line in text[below:].splitlines(keepends=True):
        if line.strip() and not line.lstrip().startswith((b"#", b"//")):
            below += len(line) - len(line.lstrip()) + len(line.split()[0])
            break
        below += len(line)
    return text[max(above, 0) : below]
