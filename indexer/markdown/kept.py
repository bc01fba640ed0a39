"""Keep an entry that a receipt or a link names, where the file's cut would no longer give it."""

from collections import defaultdict
from collections.abc import Collection

from indexer.entries import Name, body_hash_of, short_id

from .entries import Cut


def find_named(file: str, cuts: list[list[Cut]], names: Collection[Name]) -> dict[Name, Cut]:
    """The piece that each name means: by its id and text, else by its id, else by its text under a new heading."""
    titled: dict[str, dict[int, list[Cut]]] = defaultdict(dict)
    by_body: dict[str, Cut] = {}
    for piece in (piece for pieces in cuts for piece in pieces if not piece.marker):
        titled[piece.title].setdefault(piece.line, []).append(piece)
        by_body.setdefault(body_hash_of(piece.body), piece)
    # An id is made of a title, and of how many entries above have that title too.
    by_id = {
        short_id(file, title, str(count)): (places[line], places)
        for title, places in titled.items()
        for count, line in enumerate(sorted(places), 1)
    }
    found = {}
    for name in names:
        entry_id, body_hash = name
        if entry_id in by_id:
            likely, places = by_id[entry_id]
            namesakes = (piece for pieces in (likely, *places.values()) for piece in pieces)
            same = next((piece for piece in namesakes if body_hash_of(piece.body) == body_hash), likely[0])
            found[name] = same._replace(kept_id=entry_id)
        elif body_hash and body_hash in by_body:
            found[name] = by_body[body_hash]
    return found


def carve(own: list[Cut], others: list[list[Cut]], named: Collection[Cut]) -> list[Cut]:
    """The named pieces, and around them the coarsest pieces that cover the rest of the file's own cut."""
    kept = list({piece.kept_id or piece: piece for piece in named}.values())
    kept += [piece for piece in own if piece.marker]
    free = {line for piece in own for line in _lines(piece)} - {line for piece in kept for line in _lines(piece)}
    for piece in (piece for pieces in (own, *others) for piece in pieces):
        if free.issuperset(_lines(piece)):
            kept.append(piece)
            free.difference_update(_lines(piece))
    return sorted(kept, key=lambda piece: piece.line)


def _lines(piece: Cut) -> range:
    return range(piece.line, piece.end_line + 1)
