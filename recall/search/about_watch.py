"""A quick answer to "is any entry about this file?", for a hook. Nothing is imported here, to keep it quick."""

# The names of the files and folders that entries are about; every file that the project had, between NULs;
# the last words of the symbols that entries name; and the plain start and end of each glob.
Watched = tuple[frozenset[str], str, frozenset[str], tuple[tuple[str, str], ...]]

_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte in b"_$" or byte > 127 else 32 for byte in range(256))


def may_be_watched(watched: Watched, path: str, content: bytes = b"") -> bool:
    """False means that certainly no entry is about `path`, which is relative to the project's root.

    Give the file's `content` after an edit, which may have moved a named symbol into it.
    """
    names, files, words, globs = watched
    if not (names or words or globs):
        return False
    return (
        f"\0{path}\0" not in files  # A new file may be a watched one that has moved.
        or not names.isdisjoint([".", *path.split("/")])
        or any(path.startswith(start) and path.endswith(end) for start, end in globs)
        or bool(watched_words(watched, content))
    )


def watched_words(watched: Watched, content: bytes) -> list[str]:
    """The words of `content`, in order, that end the name of a symbol that an entry is about."""
    _, _, words, _ = watched
    return list(filter(words.__contains__, content.translate(_WORDS_ONLY).decode(errors="replace").split()))
