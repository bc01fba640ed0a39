"""A second look at the best candidates, by a model that reads each of them beside the query."""

from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import fmean
from typing import TypeVar

from indexer.scoring import Scored, best_first
from indexer.vectors.rerankers import Reranker, default_reranker, warm_reranker
from indexer.vectors.texts import passage_texts
from recall.project.root import Project
from recall.search.choice import chosen_reranker

DEPTH = 30  # How many candidates the model reads, at the most.
CHARACTERS = 12_000  # It stops sooner after this much text, which bounds its time: a dozen passages of long records.
RERANK_WEIGHT = 0.75  # Where it reads them whole.
SPAN = 20  # A candidate whose log-odds are this far below the best one's gets nothing from the model.
T = TypeVar("T")


def reranker_for(project: Project) -> Reranker:
    """Whatever stands in the way raises `MemError`. Nothing is downloaded."""
    return warm_reranker(chosen_reranker(project) or default_reranker())


def rerank(reranker: Reranker, query: str, ranked: Iterable[tuple[T, Scored]]) -> Iterator[tuple[T, Scored]]:
    """Take candidates best first, each with whatever its caller keeps beside it, and give them best first again.

    The model's part is never negative. So a boost still raises a score, and those that it did not read come last.
    """
    rest = iter(ranked)
    read, texts, shares = [], [], []
    for kept, scored in islice(rest, DEPTH):
        passages = passage_texts(scored.entry)
        read.append((kept, scored))
        texts.append(passages[scored.passage])
        shares.append(1 / len(passages))
        if sum(map(len, texts)) >= CHARACTERS:
            break
    if not read:
        return
    odds = reranker.log_odds(query, texts)
    # One passage says little of a long record, all of which the first score has taken in.
    weight = RERANK_WEIGHT * fmean(shares)
    scale = (1 - weight) / (max(sum(scored.parts.values()) for _, scored in read) or 1)
    parts = [weight * max(1 - (max(odds) - own) / SPAN, 0) for own in odds]
    rescored = [(kept, _with_part(scored, scale, part)) for (kept, scored), part in zip(read, parts, strict=True)]
    yield from sorted(rescored, key=lambda pair: best_first(pair[1]))
    yield from ((kept, _with_part(scored, scale, 0)) for kept, scored in rest)


def _with_part(scored: Scored, scale: float, part: float) -> Scored:
    """What multiplied the old parts, such as age and nearness to a path, multiplies the new ones."""
    before = sum(scored.parts.values())
    factor = scored.score / before if before else scored.fade
    parts = {name: value * scale for name, value in scored.parts.items()} | {"rerank": part}
    return scored._replace(score=sum(parts.values()) * factor, parts=parts)
