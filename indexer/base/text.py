"""The one text decoder: bytes as people really save them, to text with LF line ends."""

import codecs
import re
from collections.abc import Callable
from typing import NamedTuple

from indexer.base.errors import MemError

# Terminal controls, and the marks that reverse the direction of text.
CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_WIDE = ("utf-16", "utf-32")
_ONE_BYTE = ("cp1252", "iso8859-1")


class Decoded(NamedTuple):
    text: str
    encoding: str
    newline: str

    def encode(self, text: str) -> bytes:
        """`text` in the same encoding and line ends, without a byte order mark."""
        return text.replace("\n", self.newline).encode(self.encoding)


def decode(data: bytes) -> Decoded:
    text, encoding = _as_detected(data)
    if "\r" not in text:
        return Decoded(text, encoding, "\n")
    pairs = text.count("\r\n")
    counts = {"\r\n": pairs, "\n": text.count("\n") - pairs, "\r": text.count("\r") - pairs}
    return Decoded(unify_newlines(text), encoding, max(counts, key=counts.__getitem__))


def _as_detected(data: bytes) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    # With no sample to weigh, the library takes a byte order mark's word, or else the first encoding that fits
    # every byte. Its weighing is made for prose: it takes code and tables for noise, and UTF-16 for Chinese.
    match = from_bytes(data, cp_isolation=_candidates(data), steps=1, chunk_size=0, preemptive_behaviour=False).best()
    encoding = codecs.lookup(match.encoding).name if match else ""
    if encoding in _WIDE:  # An append needs the byte order, and no second mark.
        encoding += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
    if b"\n\0" in data:
        _refuse_two_encodings(data, encoding)
    if match is None or "\0" in (text := str(match)):
        raise MemError("It is binary, not text.", "Save it as UTF-8, or move it away.")
    if encoding in _ONE_BYTE and not data.decode(errors="ignore").isascii():
        # Mostly UTF-8, with a pasted byte or two. Ids rest on the titles, so the rest must read as it always has.
        encoding, text = "utf-8", data.decode("utf-8-sig", errors="mem-windows-1252")
    return text, encoding


def unify_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def well_formed(text: str) -> str:
    """`text` without lone surrogates, which JSON escapes and undecodable arguments can bring in."""
    if text.isascii():
        return text
    try:
        return text.encode(errors="surrogateescape").decode(errors="mem-windows-1252")
    except UnicodeEncodeError:
        return text.encode("utf-16", errors="surrogatepass").decode("utf-16", errors="replace")


def inert(text: str) -> str:
    """`text` with its controls spelled out, so that it can do nothing to a terminal."""
    return replace_controls(text, lambda control: control.encode("unicode_escape").decode())


def replace_controls(text: str, spelling: Callable[[str], str]) -> str:
    if text.replace("\n", "").isprintable():  # As most text is, and the pattern is slow to compile.
        return text
    return re.sub(CONTROLS, lambda control: spelling(control[0]), text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: max(limit - 1, 0)].rstrip() + "…"


def _candidates(data: bytes) -> list[str]:
    marked = ["utf_16", "utf_32"]  # The library tries these only behind a byte order mark.
    # Nearly any bytes fit UTF-16, so without a mark it needs a NUL beside most characters, on one side.
    head = data[:512]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
        return [*marked, "utf_16_le" if odd > even else "utf_16_be"]
    return [*marked, "utf_8", "cp1252", "latin_1"]  # Latin-1 has the five bytes that Windows-1252 lacks.


def _refuse_two_encodings(data: bytes, encoding: str) -> None:
    """Shells append in their own encoding. Read as one, half of such a file would be noise."""
    head, tail = data[: data.index(0)], data[data.rindex(0) + 1 :]
    if b"\n" in head and (_is_plain(head) or (not encoding.startswith(_WIDE) and data.endswith(b"\r\0\n\0"))):
        line = head.count(b"\n") + 1
        cause = f"It turns into UTF-16 at line {line}, as when PowerShell's >> appends to a UTF-8 file."
    elif data.startswith(codecs.BOM_UTF16_LE) and tail.endswith(b"\n") and _is_plain(tail):
        cause = "It is UTF-16 with UTF-8 at its end, as when >> appends to a file that PowerShell made."
    else:
        return
    raise MemError(cause, "Write the appended lines again in an editor, and save the file as UTF-8.")


def _is_plain(data: bytes) -> bool:
    """Whether these are lines of UTF-8, which the bytes of UTF-16 text hardly ever pass for."""
    text = data.replace(codecs.BOM_UTF16_LE, b"").decode(errors="replace")
    has_words = " " in text and len(text) > max(5, 3 * text.count("\n"))
    return has_words and "\ufffd" not in text and not re.search(CONTROLS, unify_newlines(text))


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("mem-windows-1252", _as_windows_1252)
