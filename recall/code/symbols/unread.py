"""Saying why a symbol is stale, or will be, though nobody edits it."""

import os
from collections.abc import Iterable

from indexer.base.storage import MIB
from recall.code.checkout import Checkout
from recall.code.symbols.cache import MAX_SOURCE_BYTES, as_utf8
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN, by_file, is_inside, join_target


def unread_warnings(checkout: Checkout, targets: Iterable[str]) -> list[str]:
    """A warning for each of these symbols that the grammar misreads, or whose file has outgrown the limit."""
    warnings = []
    for path, symbols in by_file(target for target in targets if "::" in target).items():
        file = checkout.project.root / path
        if os.path.isfile(file) and os.path.getsize(file) > MAX_SOURCE_BYTES:
            limit = f"the limit of {MAX_SOURCE_BYTES // MIB} MiB"
            warnings.append(f"{path} is larger than {limit} for reading symbols, so each of them counts as changed.")
        misread = _misread_in(checkout, path)
        warnings += [
            f"{symbol} could not be parsed, so any edit to {path} counts as a change to it."
            for symbol in symbols
            if any(is_inside(other, symbol.removesuffix(OWN)) for other in misread)
        ]
    return warnings


def _misread_in(checkout: Checkout, path: str) -> list[str]:
    from recall.code.symbols.outline import definitions, parse

    language, data = language_of(path), checkout.read(path)
    if language is None or data is None:
        return []
    source = as_utf8(data)
    if not parse(source, language).has_error:  # Far quicker than going through its symbols.
        return []
    return [join_target(path, found.name) for found in definitions(source, language) if found.is_misread]
