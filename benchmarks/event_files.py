"""The real logs that some benchmarks read. Their terms keep them out of the project."""

import os
from pathlib import Path

from clipwell.progress import silent
from operations.log_ratings import ratings_in
from recommender.core.arrays import Records

SHARED = Path(__file__).resolve().parents[2] / "shared"
HOUSEHOLDS, MOVIELENS = "HOUSEHOLDS_FILE", "MOVIELENS_FILE"
DEFAULTS = {
    HOUSEHOLDS: SHARED / "tasks/households/train.csv.gz",
    MOVIELENS: SHARED / "data/ml-100k/u.data",
}


def read_ratings(variable: str) -> Records:
    """From the event file that this environment variable names."""
    path = Path(os.environ.get(variable, DEFAULTS[variable]))
    if not path.is_file():
        raise SystemExit(f"There is no event file at {path}. Name one with {variable}=PATH.")
    return ratings_in(path, silent)
