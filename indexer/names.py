"""Telling a name that a person made up from a value that a machine drew at random."""

import re

_LONGEST = 80
_MAX_NUMBERS = 2
_SEPARATORS = r"[-_/]+"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
_UNSAYABLE = r"[^aeiouy]{6}|^[^aeiouy]{5}|^[^aeiouy]{4,}$|q(?![ul]|$)|[jvxz][jkqvxz]|[bcdfghkmpw][jqxz]"
_SMALL_WORDS = frozenset({"id", "db", "io", "ui", "to", "of", "v"})
_POINTING = frozenset({"see", "ask", "from", "stored", "kept"})  # As in `see-runbook-step-4`.
# The part of a type's name that holds its number.
_TECHNICAL = (
    r"(?:u?int|float|double|base|utf|sha|aes|rsa|bytes?|bits?|hash|hex|char|vec|array|buffer|[uif])"
    r"(?:8|16|20|32|58|64|128|256|384|512|1024|2048|4096)"
    r"|oauth[12]|argon2(?:id)?|pbkdf2|ed25519|x25519|x509|pkcs\d{1,2}|uuidv?\d|[hre]s256|k8s|ec2|md5|sha1|i18n"
)


def is_name(value: str, *, is_password: bool) -> bool:
    """`Uint8Array` or `color-blue-500`. People make passwords of words too, so there it must say where to look."""
    if len(value) > _LONGEST or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_/-]*", value):
        return False
    rest, technical = re.subn(rf"(?:(?<![A-Za-z0-9])|(?<=[a-z])(?=[A-Z]))(?i:{_TECHNICAL})(?![a-z0-9])", "", value)
    chunks = [re.findall(_PIECE, chunk) for chunk in re.split(_SEPARATORS, rest) if chunk]
    numbers = [piece for chunk in chunks for piece in chunk if piece.isdigit()]
    words = [piece.lower() for chunk in chunks for piece in chunk if not piece.isdigit()]
    if len(numbers) > _MAX_NUMBERS or any(len(number) > 3 for number in numbers):
        return False
    if not all(map(_reads_as_words, chunks)) or any(len(word) > 16 or re.search(_UNSAYABLE, word) for word in words):
        return False
    if technical:
        return True
    if not any(len(word) > 3 for word in words):
        return False
    if is_password:
        return len(chunks) > 2 and (words[0] in _POINTING or "/" in value)
    return len(chunks) > 1 or len(words) > 1


def _reads_as_words(pieces: list[str]) -> bool:
    """Of what stands between separators: a word with perhaps a number after it, or whole words in camel case."""
    if len(pieces) == 1 or (len(pieces) == 2 and pieces[1].isdigit()):
        return True
    words = [piece for piece in pieces if not piece.isdigit()]
    return (
        len(pieces) - len(words) <= 1
        and all(word[0].isupper() for word in words[1:])
        and any(len(word) > 4 and word[1:].islower() for word in words)
        and all(word.lower() in _SMALL_WORDS or (len(word) > 2 and re.search("[aeiouyAEIOUY]", word)) for word in words)
    )
