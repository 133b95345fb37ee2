"""The model in service: how its parts are stored, and how each process comes by them."""

from dataclasses import asdict, dataclass
from functools import lru_cache

from recommender import artifacts
from recommender.core.capiptv import CapIPTV, Settings
from recommender.core.evidence import Models
from recommender.core.lfm import LatentFactors, Loss
from recommender.core.ordered import Neighbours
from recommender.core.ranker import Ranker
from recommender.models import Artifact, TrainingRun
from recommender.refreshing import RefreshingEachSecond

Part = LatentFactors | Neighbours | Ranker | CapIPTV
KINDS: dict[type[Part], str] = {
    LatentFactors: "lfm",
    Neighbours: "neighbours",
    Ranker: "ranker",
    CapIPTV: "capiptv",
}


@dataclass(frozen=True)
class InService:
    """The feed's own parts are always there, and empty until they have been trained."""

    models: Models
    ranker: Ranker
    capiptv: CapIPTV | None
    factors_as_of: int  # 0 until the factors have been trained
    run: int | None  # the latest run that contributed


def write(part: Part, *, as_of: int, run: TrainingRun) -> Artifact:
    """Store a part's arrays. It is in service from when the returned row is saved."""
    arrays = {name: getattr(part, name) for name in part.__dataclass_fields__}
    settings = arrays.pop("loss", None) or arrays.pop("settings", None)
    details = asdict(settings) if settings else {}
    return artifacts.write(KINDS[type(part)], arrays, as_of=as_of, run=run, details=details)


@RefreshingEachSecond
def in_service() -> InService:
    versions = Artifact.objects.filter(kind__in=KINDS.values(), retired=False).order_by("as_of")
    latest = dict(versions.values_list("kind", "folder"))
    return _load(frozenset(latest.values()))


@lru_cache(maxsize=1)
def _load(folders: frozenset[str]) -> InService:
    stored = {artifact.kind: artifact for artifact in Artifact.objects.filter(folder__in=folders)}
    arrays = {kind: artifacts.read(artifact) for kind, artifact in stored.items()}
    factors, neighbours, ranker = LatentFactors.empty(), Neighbours.empty(), Ranker.fixed()
    if lfm := stored.get("lfm"):
        factors = LatentFactors(**arrays["lfm"], loss=Loss(**lfm.details))
    if "neighbours" in stored:
        neighbours = Neighbours(**arrays["neighbours"])
    # What the ranker learned holds only beside both models that it learned it with.
    if stored.keys() >= {"lfm", "neighbours", "ranker"}:
        ranker = Ranker(**arrays["ranker"])
    capiptv = None
    if capsules := stored.get("capiptv"):
        capiptv = CapIPTV(**arrays["capiptv"], settings=Settings(**capsules.details))
    run = max((artifact.run_id or 0 for artifact in stored.values()), default=None)
    return InService(Models(factors, neighbours), ranker, capiptv, lfm.as_of if lfm else 0, run)
