"""Everything that `retrain` would fit, fitted in memory on part of the ratings."""

from dataclasses import dataclass, replace
from typing import Self

from clipwell.progress import Report
from recommender.backends import Backend
from recommender.core.arrays import NO_IDS, Ints, Records
from recommender.core.candidates import QUOTAS, Request
from recommender.core.evidence import Models
from recommender.core.itemcf import NO_CHANGES, Fans, ItemCF
from recommender.core.popular import Popular
from recommender.core.ranker import Ranker
from recommender.core.ranking import rank
from recommender.core.trends import Trends
from recommender.training.fitting import Fitting
from recommender.training.journal import Journal


@dataclass(frozen=True)
class RankedFeed:
    """The feed's candidates and ranker, without what needs a site: splices, follows and trials."""

    models: Models
    ranker: Ranker
    trends: Trends
    without: frozenset[str] = frozenset()

    def recommend(self, history: Records, count: int) -> Ints:
        cached = self.models.factors.recommend(history, QUOTAS["lfm"])
        request = Request(history, cached, NO_IDS, history["video"])
        return rank(request, self.models, self.ranker, self.trends, self.without).videos[:count]


@dataclass(frozen=True)
class OrElse:
    """A back end has nothing for a viewer without history, whom no site would leave a blank."""

    backend: Backend
    fallback: Backend

    def recommend(self, history: Records, count: int) -> Ints:
        videos = self.backend.recommend(history, count)
        return videos if len(videos) else self.fallback.recommend(history, count)


@dataclass(frozen=True)
class Contenders:
    fitting: Fitting
    popular: Popular
    itemcf: ItemCF
    feed: RankedFeed

    @classmethod
    def fit(cls, ratings: Records, report: Report) -> Self:
        fitting = Fitting(ratings, None, Journal({}, report))
        models = Models(fitting.factors(), fitting.neighbours())
        feed = RankedFeed(models, fitting.ranker(), Trends.fit(ratings))
        return cls(fitting, Popular.fit(ratings), ItemCF(Fans.fit(ratings), NO_CHANGES), feed)

    def by_name(self) -> dict[str, Backend]:
        return {
            "popular": self.popular,
            "itemcf": OrElse(self.itemcf, self.popular),
            "lfm": OrElse(self.feed.models.factors, self.popular),
            "feed": self.feed,
        }

    def feed_without(self, name: str) -> RankedFeed:
        """The feed less one source or feature, with the ranker trained again to do without."""
        if name == "learning":
            return replace(self.feed, ranker=Ranker.fixed())
        without = frozenset([name])
        return replace(self.feed, ranker=self.fitting.ranker(without), without=without)
