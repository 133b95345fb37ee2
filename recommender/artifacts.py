"""Keeps versions of the model's parts as plain arrays, which each process maps into memory."""

import io
import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from django.core.files import File
from django.core.files.storage import storages

from recommender.core.arrays import Records
from recommender.models import Artifact, TrainingRun

VERSIONS_KEPT = 4


def write(
    kind: str,
    arrays: Mapping[str, Records],
    *,
    as_of: int,
    run: TrainingRun | None = None,
    details: Mapping[str, Any] | None = None,
) -> Artifact:
    """Store the arrays. They are in service from when the returned row is saved."""
    folder = f"{kind}/{as_of}-{secrets.token_hex(4)}"
    artifact = Artifact(
        kind=kind, run=run, as_of=as_of, folder=folder, arrays=list(arrays), details=details or {}
    )
    try:
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            storages["models"].save(f"{folder}/{name}.npy", File(content))
    except BaseException:
        delete_files(artifact)
        raise
    return artifact


def in_service(kind: str) -> Artifact | None:
    return Artifact.objects.filter(kind=kind, retired=False).order_by("-as_of").first()


def read(artifact: Artifact) -> dict[str, Records]:
    paths = {name: f"{artifact.folder}/{name}.npy" for name in artifact.arrays}
    return {
        name: np.asarray(np.load(storages["models"].path(path), mmap_mode="r"))
        for name, path in paths.items()
    }


def prune(kind: str) -> None:
    versions = Artifact.objects.filter(kind=kind).order_by("-as_of")
    for old in [*versions.filter(retired=True), *versions.filter(retired=False)[VERSIONS_KEPT:]]:
        old.delete()
        delete_files(old)


def delete_files(artifact: Artifact) -> None:
    for name in artifact.arrays:
        storages["models"].delete(f"{artifact.folder}/{name}.npy")
    storages["models"].delete(artifact.folder)
