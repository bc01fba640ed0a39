"""Lines of code without their layout. Nothing is imported here, since the tool hook uses it after an edit."""

_ONE_QUOTE = bytes.maketrans(b"'", b'"')
_LAYOUT = b" \t\r\f,;\\"


def keys_of(text: bytes) -> list[bytes]:
    """One for each line. Lines that differ only in spacing, quotes, commas or a closing comment have the same."""
    code, *commented = text.replace(b" // ", b" # ").split(b" # ")
    code += b"".join(piece[piece.find(b"\n") :] for piece in commented if b"\n" in piece)
    return code.replace(b" (\n", b"\n").translate(_ONE_QUOTE, _LAYOUT).split(b"\n")
