"""Scores candidates: fixed weights, plus a correction that is learned where there is data."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.core.arrays import Floats
from recommender.core.features import FEATURES

FIXED = {
    "after.last": 0.2,
    "after.few": 0.4,
    "after.many": 0.4,
    "before.few": 0.2,
    "before.many": 0.3,
    "likeness.few": 0.7,
    "likeness.many": 1.0,
    "fit.lately": 0.3,
    "fit.always": 0.5,
    "trend": 0.55,
}
FIXED_WEIGHTS = np.array([FIXED.get(name, 0) for name in FEATURES], np.float32)


@dataclass(frozen=True)
class Ranker:
    """A linear score and one hidden layer of rectifiers beside it."""

    direct: Floats  # (FEATURES,)
    inner: Floats  # (FEATURES, units)
    biases: Floats  # (units,)
    outer: Floats  # (units,)

    @classmethod
    def fixed(cls) -> Self:
        no_units = np.empty((len(FEATURES), 0), np.float32)
        return cls(FIXED_WEIGHTS, no_units, no_units[0], no_units[0])

    @property
    def is_learned(self) -> bool:
        return len(self.outer) > 0

    def score(self, features: Floats) -> Floats:
        return self.forward(features)[0]

    def forward(self, features: Floats) -> tuple[Floats, Floats]:
        """The rows' scores, and their hidden units."""
        hidden = np.maximum(features @ self.inner + self.biases, 0)
        return features @ self.direct + hidden @ self.outer, hidden
