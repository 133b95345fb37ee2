"""How good a list is, given the videos that were wanted."""

from collections.abc import Sequence

import numpy as np

from recommender.core.arrays import Floats, Ints, places_in

CLEAR_LOSS = 0.15  # a share of the better score
STANDARD_ERRORS = 2


def ndcg(videos: Ints, wanted: Ints, gains: Floats, depth: int) -> float:
    """The ideal comes from all that was wanted, not from what the list happened to find."""
    discounts = 1 / np.log2(np.arange(depth) + 2)
    places = places_in(videos[:depth], wanted)
    ideal = np.sort(gains)[::-1][:depth]
    found = gains[places >= 0] @ discounts[places[places >= 0]]
    return float(found / (ideal @ discounts[: len(ideal)]))


def measure(
    lists: Sequence[Ints], wanted: Sequence[Ints], depth: int, catalogue: int
) -> dict[str, float]:
    """The means over viewers, and the share of the catalogue that the lists show."""
    pairs = [(videos[:depth], wish) for videos, wish in zip(lists, wanted, strict=True)]
    recalls = np.array([np.mean(places_in(videos, wish) >= 0) for videos, wish in pairs])
    ndcgs = [ndcg(videos, wish, np.ones(len(wish)), depth) for videos, wish in pairs]
    return {
        "recall": float(recalls.mean()),
        "hit_rate": float(np.mean(recalls > 0)),
        "ndcg": float(np.mean(ndcgs)),
        "coverage": len(np.unique(np.concatenate([videos for videos, _ in pairs]))) / catalogue,
    }


def clearly_worse(scores: Floats, rival: Floats) -> bool:
    """By a margin that matters, and that chance does not explain. One score for each viewer."""
    losses = rival - scores
    noise = STANDARD_ERRORS * losses.std() / np.sqrt(len(losses))
    return bool(losses.mean() > max(noise, CLEAR_LOSS * rival.mean()))
