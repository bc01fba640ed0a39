"""Finding entries that are nearly the same, without comparing all pairs.

Each entry gets a MinHash sketch of its terms. Sorting by a few of its values puts alike entries side by
side, so an entry is compared with one neighbour in each of a fixed number of orders.
"""

import sys
from collections.abc import Collection, Sequence
from itertools import chain
from zlib import crc32

from indexer.entries import Entry
from recall.entries.similarity import likeness, term_set

_SKETCH = 48
_SORT_KEYS = 4


def alike_groups(entries: Sequence[Entry], threshold: float) -> list[list[Entry]]:
    """Groups of two or more, in the given order. A close pair is very likely to be found, but not certain."""
    # Tuples of shared strings take a tenth of the memory of sets.
    terms = [tuple(map(sys.intern, term_set(entry))) or (entry.text,) for entry in entries]
    leaders = list(range(len(entries)))

    def leader(member: int) -> int:
        while leaders[member] != member:
            leaders[member] = leaders[leaders[member]]
            member = leaders[member]
        return member

    for first, second in candidate_pairs(terms, threshold):
        one, other = sorted((leader(first), leader(second)))
        # Leaders are compared, so that a chain of small differences does not make one group.
        if one != other and likeness(frozenset(terms[one]), frozenset(terms[other])) >= threshold:
            leaders[other] = one
    groups: dict[int, list[Entry]] = {}
    for position, entry in enumerate(entries):
        groups.setdefault(leader(position), []).append(entry)
    return [group for group in groups.values() if len(group) > 1]


def candidate_pairs(terms: Sequence[Collection[str]], threshold: float) -> list[tuple[int, int]]:
    if len(terms) < 2:
        return []
    import numpy as np

    hashes = np.fromiter(map(crc32, map(str.encode, chain.from_iterable(terms))), np.uint64)
    starts = np.cumsum([0, *map(len, terms[:-1])])
    factors = np.random.default_rng(0).integers(2**62, 2**64, _SKETCH, dtype=np.uint64) | np.uint64(1)
    mixed = hashes * factors[0] ^ hashes * factors[1] >> np.uint64(29)
    sketches = np.stack([np.minimum.reduceat(mixed * factor, starts) for factor in factors], axis=1)
    least_agreement = (threshold / (2 - threshold) - 0.2) * _SKETCH  # From Dice to Jaccard, with a margin.
    pairs: set[tuple[int, int]] = set()
    for start in range(0, _SKETCH, 2):
        order = np.lexsort([sketches[:, (start + offset) % _SKETCH] for offset in range(_SORT_KEYS)])
        in_order = sketches[order]
        close = (in_order[1:] == in_order[:-1]).sum(axis=1) >= least_agreement
        pairs.update(zip(order[:-1][close].tolist(), order[1:][close].tolist(), strict=True))
    return sorted(pairs)
