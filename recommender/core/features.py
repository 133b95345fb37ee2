"""Describes candidates to the ranker. Training and serving both call `describe`.

Features are shares, cosines or relative to the best candidate, so that they keep their meaning
from the hold-out's models to the published ones.
"""

from functools import cache

import numpy as np

from recommender.core.arrays import Floats, Ints, Mask
from recommender.core.evidence import SEED_DECAYS, TASTE_DECAYS, Evidence, Models
from recommender.core.ordered import KINDS
from recommender.core.trends import Trends

# "around" helps to find candidates, and adds nothing to ranking them.
LINK_KINDS = list(KINDS)[:-1]
FEATURES = (
    *(f"{kind}.{span}" for span in SEED_DECAYS for kind in LINK_KINDS),
    *(f"likeness.{span}" for span in SEED_DECAYS),
    *(f"fit.{span}" for span in TASTE_DECAYS),
    "trend",
    "experience",
)

# Below these a strength or a share is mostly noise; above them, ratios are what counts.
FAINT_LINK = 3e-3
FAINT_SHARE = 1e-4
TINY = 1e-9


def describe(
    videos: Ints, evidence: Evidence, models: Models, trends: Trends, without: frozenset[str]
) -> Floats:
    """A row of FEATURES for each of these distinct videos."""
    totals = evidence.seed_weights.sum(axis=1, keepdims=True)
    seed_shares = evidence.seed_weights / (totals + TINY)
    links = np.tensordot(seed_shares, evidence.endorsed.to(videos), axes=1)
    factors = models.factors.factors_of(videos)
    seed_factors = models.factors.factors_of(evidence.endorsed.seeds)
    fits = evidence.tastes @ factors.T
    columns = [
        *np.log1p(links[:, : len(LINK_KINDS)] / FAINT_LINK),
        seed_shares @ _directions(seed_factors) @ _directions(factors).T,
        fits / np.abs(fits).max(axis=1, keepdims=True, initial=TINY),
        np.log1p(trends.of(videos) / FAINT_SHARE),
        np.full(len(videos), np.log1p(totals[-1])),
    ]
    features = np.vstack(columns, dtype=np.float32)
    features[switched_off(without)] = 0
    return features.T


@cache
def switched_off(names: frozenset[str]) -> Mask:
    """Which FEATURES are named, in full ("after.few") or by either part ("after", "few")."""
    return np.array([not names.isdisjoint([name, *name.split(".")]) for name in FEATURES])


def _directions(factors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", factors, factors))
    return factors / (lengths[:, np.newaxis] + TINY)
