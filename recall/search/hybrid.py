"""Scores by meaning, alone or added to scores by words. Whatever stands in the way raises `MemError`."""

from collections.abc import Collection, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from indexer.entries import Entry
from indexer.errors import MemError
from indexer.lexical.snapshot import Snapshot
from indexer.passages import analyse_entry
from indexer.scoring import Query, Scored, fade
from indexer.vectors.models import DEFAULT_MODEL, INDEX_AGAIN, is_warm, require_extra, warm_model
from recall.entries.view import View
from recall.formats import counted
from recall.search.choice import chosen_model

if TYPE_CHECKING:
    from indexer.vectors.store import Store

MEANING_WEIGHT = 0.5
FEW_PASSAGES = 16  # How many a recall embeds itself.
Place = tuple[str, int]


class Blend:
    """One query's candidates from the words and the vectors, on one scale."""

    def __init__(self, view: View, text: str, search: str) -> None:
        if not isinstance(view.corpus, Snapshot):
            raise MemError("Vectors are part of the index, which is not in use.")
        model = chosen_model(view.project)
        if model is None:
            _require_default_extra()
            raise MemError("This project has no vectors yet.", INDEX_AGAIN)
        if view.hurried and not (model.is_light or is_warm(model)):
            raise MemError(f"There was no time to load the model {model.name}.")
        embedder = warm_model(model)
        from indexer.vectors.index import VectorIndex

        self._snapshot = view.corpus
        self._weight = MEANING_WEIGHT if search == "hybrid" else 1.0
        self._index = VectorIndex(view.project.cache / "vectors", embedder, hurried=view.hurried)
        waiting = self._index.catch_up(view.corpus, 0 if view.hurried else FEW_PASSAGES)
        notice = f"{counted(waiting, 'passage waits', 'passages wait')} to be embedded. {INDEX_AGAIN}"
        self.warnings = [notice] if waiting else []
        self._vector = embedder.query(text)
        self._best: tuple[float, float] | None = None

    def rescore(
        self, query: Query, own: Sequence[Scored], others: Sequence[Scored], pool: int, types: Collection[str]
    ) -> tuple[list[Scored], list[Scored]]:
        """Take the lexical candidates of the project, and of places that have no vectors."""
        words = {_place(scored.entry): scored for scored in own}
        meanings: dict[Place, tuple[float, int]] = {}

        def consult(store: "Store") -> list[Scored]:
            from indexer.vectors.neighbours import Neighbours

            neighbours = Neighbours(store, self._snapshot, self._vector)
            nearest = {_place(entry): entry for entry in neighbours.nearest(pool, types)}
            kept = []
            for place, entry in ({place: scored.entry for place, scored in words.items()} | nearest).items():
                cosines = neighbours.cosines(entry)
                if cosines:
                    best = max(cosines, key=cosines.__getitem__)
                    blended = (cosines[best] + fmean(cosines.values())) / 2
                    meanings[place] = neighbours.noise.similarity(blended), best
                is_near = bool(cosines) and neighbours.noise.is_exceeded_by(cosines[best])
                if is_near or (place in words and (self._weight < 1 or not cosines)):
                    kept.append(words.get(place) or query.score(analyse_entry(entry)))
            return kept

        kept = self._index.using(consult)
        # The first pool sets the scale, so that a wider one changes no score.
        self._best = self._best or (
            max((sum(scored.parts.values()) for scored in (*kept, *others)), default=0) or 1,
            max((similarity for similarity, _ in meanings.values()), default=0) or 1,
        )
        return (
            [self._blend(scored, meanings.get(_place(scored.entry)), self._best) for scored in kept],
            [self._blend(scored, None, self._best) for scored in others],
        )

    def _blend(self, scored: Scored, meaning: tuple[float, int] | None, best: tuple[float, float]) -> Scored:
        words = sum(scored.parts.values()) / best[0]
        passage = scored.passage
        if meaning is None:  # With no vector, its words count in full.
            parts = {"words": words}
        else:
            parts = {"words": (1 - self._weight) * words, "meaning": self._weight * meaning[0] / best[1]}
            passage = meaning[1] if parts["meaning"] > 2 * parts["words"] else passage
        faded = fade(scored.entry)
        return scored._replace(score=sum(parts.values()) * faded, passage=passage, parts=parts, fade=faded)


def _require_default_extra() -> None:
    try:
        require_extra(DEFAULT_MODEL)
    except MemError as error:
        raise MemError(error.cause, f"{error.remedy} and then: mem index --vectors") from error


def _place(entry: Entry) -> Place:
    return entry.file, entry.line
