"""Telling a match from noise. Something is always nearest, and each model has its own range of cosines."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from indexer.vectors.models import Vectors

_UNRELATED = (
    "The orchard was covered in snow by morning.",
    "Simmer the lentils with cumin for half an hour.",
    "The goalkeeper was sent off in the second half.",
    "Saturn takes thirty years to circle the sun.",
    "Her violin was made in the eighteenth century.",
    "Interest rates fell again in the spring.",
)
_GIBBERISH = (
    "qzxv wkjq",
    "asdkjh lkjsdf",
    "blorf snargle wibbet",
    "xkcdq zzyzx vrrp",
    "flumox grindlewap",
    "jjjj kkkk",
    "a8f3k2 9zq7x1",
    "thrumbly ozzik plarn",
    "zzzzqqq",
    "mnbvc poiuy",
    "nobake tilu sefori",
    "gumira pode",
    "dalo mepi ruzanu",
    "vokeli",
)
DECOYS = _UNRELATED + _GIBBERISH
LEAST_SIMILARITY = 0.22
# A model whose cosines are all high puts gibberish near every text, so a match may fall a little short of it.
_SLACK = 0.03


class Noise(NamedTuple):
    """What chance alone gives one query."""

    unrelated: float  # The cosine of texts with nothing in common: near 0 for MiniLM, and 0.7 for E5.
    gibberish: float  # The query's cosine with the nearest gibberish.

    @classmethod
    def of(cls, query: "Vectors", decoys: "Vectors") -> "Noise":
        count = len(_UNRELATED)
        pairs = decoys[:count] @ decoys[:count].T
        unrelated = (pairs.sum() - pairs.trace()) / (count * (count - 1))
        return cls(min(float(unrelated), 0.99), float((decoys[count:] @ query).max()))

    def similarity(self, cosine: float) -> float:
        """0 for unrelated texts and 1 for equal ones, whatever the model."""
        return max(cosine - self.unrelated, 0) / (1 - self.unrelated)

    def is_exceeded_by(self, cosine: float) -> bool:
        return self.similarity(cosine) >= LEAST_SIMILARITY and cosine > self.gibberish - _SLACK * self.unrelated
