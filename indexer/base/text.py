"""The one text decoder: bytes as people really save them, to text with LF line ends."""

import codecs
import re
from typing import NamedTuple

from indexer.base.errors import MemError

# Terminal controls, and the marks that reverse the direction of text.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# UTF-32 LE starts with the UTF-16 LE mark, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Decoded(NamedTuple):
    text: str
    encoding: str
    newline: str

    def encode(self, text: str) -> bytes:
        """`text` in the same encoding and line ends, without a byte order mark."""
        return text.replace("\n", self.newline).encode(self.encoding)


def decode(data: bytes) -> Decoded:
    encoding, data = _split_encoding(data)
    if b"\n\0" in data:
        _refuse_two_encodings(data, encoding)
    if encoding != "utf-8":
        text = data.decode(encoding, errors="replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode(errors="mem-windows-1252")
            if data.decode(errors="ignore").isascii():
                encoding = "cp1252"
    if "\0" in text:
        raise MemError("It is binary, not text.", "Save it as UTF-8, or move it away.")
    if "\r" not in text:
        return Decoded(text, encoding, "\n")
    pairs = text.count("\r\n")
    counts = {"\r\n": pairs, "\n": text.count("\n") - pairs, "\r": text.count("\r") - pairs}
    return Decoded(unify_newlines(text), encoding, max(counts, key=counts.__getitem__))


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
    return CONTROLS.sub(lambda control: control[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: max(limit - 1, 0)].rstrip() + "…"


def _split_encoding(data: bytes) -> tuple[str, bytes]:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding, data[len(mark) :]
    # UTF-16 without a mark shows as a NUL beside most characters, always on the same side.
    head = data[:512]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
        return ("utf-16-le" if odd > even else "utf-16-be"), data
    return "utf-8", data


def _refuse_two_encodings(data: bytes, encoding: str) -> None:
    """Shells append in their own encoding. Read as one, half of such a file would be noise."""
    head, tail = data[: data.index(0)], data[data.rindex(0) + 1 :]
    if b"\n" in head and (_is_plain(head) or (encoding == "utf-8" and data.endswith(b"\r\0\n\0"))):
        line = head.count(b"\n") + 1
        cause = f"It turns into UTF-16 at line {line}, as when PowerShell's >> appends to a UTF-8 file."
    elif encoding == "utf-16-le" and tail.endswith(b"\n") and _is_plain(tail):
        cause = "It is UTF-16 with UTF-8 at its end, as when >> appends to a file that PowerShell made."
    else:
        return
    raise MemError(cause, "Write the appended lines again in an editor, and save the file as UTF-8.")


def _is_plain(data: bytes) -> bool:
    """Whether these are lines of UTF-8, which the bytes of UTF-16 text hardly ever pass for."""
    text = data.replace(codecs.BOM_UTF16_LE, b"").decode(errors="replace")
    has_words = " " in text and len(text) > max(5, 3 * text.count("\n"))
    return has_words and "\ufffd" not in text and not CONTROLS.search(unify_newlines(text))


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("mem-windows-1252", _as_windows_1252)
