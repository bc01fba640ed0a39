"""Scores by meaning, alone or added to scores by words. Whatever stands in the way raises `MemError`."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from indexer.analysis import analyse
from indexer.base.errors import MemError
from indexer.corpus import Corpus, file_order
from indexer.entries import Entry
from indexer.lexical.snapshot import Snapshot
from indexer.passages import analyse_entry
from indexer.scoring import Query, Scored, inverse_frequency
from indexer.vectors.models import DEFAULT_MODEL, INDEX_AGAIN, require_extra, warm_model
from recall.entries.view import View
from recall.project.wording import counted
from recall.search.choice import chosen_model

if TYPE_CHECKING:
    from indexer.vectors.neighbours import Meaning
    from indexer.vectors.store import Store

MEANING_WEIGHT = 0.4
CONTEXT_WEIGHT = 0.4  # The share of the way that an entry is lifted toward a better neighbour.
COMMON_WORD = 0.1  # What every word of the query weighs in its vector. Being rare adds up to 1.
FEW_PASSAGES = 16  # How many a recall embeds itself.


class _Best(NamedTuple):
    """The highest score of each kind. Dividing by it puts the two on one scale."""

    words: float
    meaning: float


class Blend:
    """One query's candidates from the words and the vectors, on one scale."""

    def __init__(self, view: View, text: str, search: str) -> None:
        if not isinstance(view.corpus, Snapshot):
            raise MemError("Vectors are part of the index, which is not in use.")
        model = chosen_model(view.project)
        if model is None:
            _require_default_extra()
            raise MemError("This project has no vectors yet.", INDEX_AGAIN)
        embedder = warm_model(model)
        from indexer.vectors.index import VectorIndex

        self._snapshot = view.corpus
        self._weight = MEANING_WEIGHT if search == "hybrid" else 1.0
        self._index = VectorIndex(view.project.cache / "vectors", embedder)
        waiting = self._index.catch_up(view.corpus, FEW_PASSAGES)
        notice = f"{counted(waiting, 'passage waits', 'passages wait')} to be embedded. {INDEX_AGAIN}"
        self.warnings = [notice] if waiting else []
        self._vector = embedder.query(text, partial(_rarity, view.corpus))
        self._best: _Best | None = None

    def rescore(
        self, query: Query, own: Sequence[Scored], others: Sequence[Scored], pool: int, types: Collection[str]
    ) -> tuple[list[Scored], list[Scored]]:
        """Take the lexical candidates of the project, and of places that have no vectors."""
        weighed = self._index.using(lambda store: self._weigh(store, query, own, pool, types))
        # The first pool sets the scale, so that a wider one changes no score.
        self._best = best = self._best or _Best(
            max((sum(scored.parts.values()) for scored in (*own, *others)), default=0) or 1,
            max((meaning.similarity for _, meaning in weighed if meaning), default=0) or 1,
        )
        blended = [self._blend(*pair, best) for pair in weighed]
        return _in_context(blended), [self._blend(scored, None, best) for scored in others]

    def _weigh(
        self, store: "Store", query: Query, by_words: Sequence[Scored], pool: int, types: Collection[str]
    ) -> list[tuple[Scored, "Meaning | None"]]:
        """Each candidate gets both scores, whichever side proposed it."""
        from indexer.vectors.neighbours import Neighbours

        neighbours = Neighbours(store, self._snapshot, self._vector)
        places = {(scored.entry.file, scored.entry.line) for scored in by_words}
        nearest = [entry for entry in neighbours.nearest(pool, types) if (entry.file, entry.line) not in places]
        candidates = [*by_words, *(query.score(analyse_entry(entry)) for entry in nearest)]
        weighed = [(scored, neighbours.meaning(scored.entry)) for scored in candidates]
        # A shared word shows that the query is no nonsense, however short and odd it looks to the model.
        return [(scored, meaning) for scored, meaning in weighed if scored.terms or (meaning and meaning.is_match)]

    def _blend(self, scored: Scored, meaning: "Meaning | None", best: _Best) -> Scored:
        words = sum(scored.parts.values()) / best.words
        if meaning is None:  # With no vector, its words count in full.
            parts = {"words": words}
        elif self._weight == 1:
            parts = {"meaning": meaning.similarity / best.meaning}
            scored = scored._replace(terms={})
        else:
            parts = {"words": (1 - self._weight) * words, "meaning": self._weight * meaning.similarity / best.meaning}
        passage = meaning.passage if meaning and parts["meaning"] > 2 * parts.get("words", 0) else scored.passage
        return scored._replace(score=sum(parts.values()) * scored.fade, passage=passage, parts=parts)


def _rarity(corpus: Corpus, word: str) -> float:
    """The model does not know which words are in most of these entries, and so tell none of them apart."""
    count = min(map(corpus.frequency, analyse(word).split()), default=corpus.size)
    return COMMON_WORD + inverse_frequency(count, corpus.size) / inverse_frequency(0, corpus.size)


def _in_context(candidates: list[Scored]) -> list[Scored]:
    """An entry that was written beside a better match often continues it. It is lifted, but never past that one."""
    ordered = sorted(candidates, key=lambda scored: file_order(scored.entry))
    gaps = [0.0] * len(ordered)
    for at, (above, below) in enumerate(pairwise(ordered)):
        if _written_together(above.entry, below.entry):
            gaps[at] = max(gaps[at], below.score - above.score)
            gaps[at + 1] = max(above.score - below.score, 0)
    return [_lifted(scored, CONTEXT_WEIGHT * gap) if gap else scored for scored, gap in zip(ordered, gaps, strict=True)]


def _written_together(above: Entry, below: Entry) -> bool:
    """On one day, with at most a blank line between them. Events are left out, since their scores fade."""
    is_next = above.file == below.file and below.line - above.end_line <= 2
    return is_next and bool(above.date) and above.date == below.date and not (above.time or below.time)


def _lifted(scored: Scored, lift: float) -> Scored:
    return scored._replace(score=scored.score + lift, parts=scored.parts | {"context": lift})


def _require_default_extra() -> None:
    try:
        require_extra(DEFAULT_MODEL)
    except MemError as error:
        raise MemError(error.cause, f"{error.remedy} and then: mem index --vectors") from error
