"""Weighs a household's interests by the time of day at which each one is usually watched."""

import numpy as np

from recommender.core.arrays import Floats, Ints

MICROSECONDS_PER_DAY = 86_400 * 10**6
CONCENTRATION = 4.0  # a play counts 0.6 two hours from its time of day, and 0.14 four hours from it
PRIOR_PLAYS = 1.0  # at the household's usual times, so that one play does not make a habit
FLOOR = 0.02  # no interest vanishes, and an hour at which nobody watches changes nothing


def timeliness(couplings: Floats, times: Ints, now: int) -> Floats:
    """For each interest, about the share of its plays that fell near this time of day.

    Only the distance round the clock from each play to `now` matters, so the time zone cancels out.
    """
    angles = 2 * np.pi * ((times - now) % MICROSECONDS_PER_DAY / MICROSECONDS_PER_DAY)
    nearness = np.exp(CONCENTRATION * (np.cos(angles) - 1))
    near = couplings @ nearness + PRIOR_PLAYS * nearness.mean()
    return np.asarray(near / (couplings.sum(axis=1) + PRIOR_PLAYS) + FLOOR, np.float32)
