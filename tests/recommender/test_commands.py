import csv
import json
from io import StringIO
from xml.etree import ElementTree

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from clipwell import clock, progress
from operations.imports.readers import Action, read_events
from operations.log_ratings import ratings_in
from recommender import feedback, store
from recommender.core.splits import SPLITS
from recommender.models import Artifact
from tests.recommender import worlds
from tests.recommender.worlds import START, event, feed_titles, viewer


def command(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def recommended(*arguments):
    return [row["video"] for row in csv.DictReader(StringIO(command("recommend", *arguments)))]


def test_recommend_prints_what_the_api_would_serve_and_records_nothing(trained, stranger):
    stranger.play(trained["a0"])
    stranger.like(trained["b0"])
    printed = recommended("--user", "stranger", "--top", 20)
    assert store.pop_pages(1) == []
    assert printed == feed_titles(stranger, 20)


def test_recommend_reads_names_from_a_file_and_treats_strangers_as_newcomers(trained, tmp_path):
    (tmp_path / "users.txt").write_bytes(b"\xef\xbb\xbfu1\r\n\r\nnobody\r\n")
    rows = command("recommend", "--users", tmp_path / "users.txt", "--top", 2).splitlines()
    assert [row.rsplit(",", 1)[0] for row in rows] == [
        *("user,rank", "u1,1", "u1,2", "nobody,1", "nobody,2")
    ]


def test_the_cached_list_is_the_lfms_after_a_retrain(trained):
    cached = recommended("--user", "u0", "--source", "cached")
    assert cached == recommended("--user", "u0", "--source", "lfm")
    assert [title[0] for title in cached] == ["a"] * 10


def test_an_untrained_back_end_says_what_to_do(videos):
    with pytest.raises(CommandError, match="Run 'retrain' first"):
        recommended("--user", "u0", "--source", "lfm")


def test_a_name_that_looks_like_a_formula_stays_text(empty_site):
    worlds.load([event("a", "=1+1", Action.PLAY, START), event("b", "-Xy_3", Action.PLAY, START)])
    assert sorted(recommended("--user", "nobody")) == ["'=1+1", "-Xy_3"]


@pytest.mark.parametrize("name", SPLITS)
def test_a_split_hides_only_later_ratings_and_trains_on_none_of_them(videos, name):
    split = SPLITS[name](feedback.all_ratings())
    assert len(split.known) + len(split.hidden) == 800
    assert len(split.hidden) == {"time": 160, "leave-one-out": 80, "users": 16}[name]
    for hidden in split.hidden:
        assert split.known["at"][split.known["viewer"] == hidden["viewer"]].max() < hidden["at"]
        assert (hidden["viewer"] in split.train["viewer"]) == (name != "users")


def test_evaluate_compares_the_back_ends_and_changes_nothing(videos, tmp_path, redis):
    plot, models = tmp_path / "scores.svg", Artifact.objects.count()
    options = ["--json", "--plot", plot, "--reaction", "--replay", "--ablate", "trending"]
    result = json.loads(command("evaluate", *options))
    scores = {name: row["ndcg"] for name, row in result["scores"].items()}
    assert list(scores) == ["popular", "itemcf", "lfm", "feed", "feed without trending"]
    assert min(scores["itemcf"], scores["lfm"], scores["feed"]) > 2 * scores["popular"]
    assert len(result["reaction_ms"]) == 3
    assert 0.5 < result["replay"]["feed"] <= 1
    assert f"{scores['feed']:.3f}" in "".join(ElementTree.parse(plot).getroot().itertext())
    assert (Artifact.objects.count(), redis.keys("*:list")) == (models, [])


def test_a_file_gives_the_ratings_that_importing_it_would(empty_site, tmp_path):
    path = tmp_path / "events.csv"
    path.write_text(
        "user,video,action,time,watched,duration\n"
        "a,x,play,1600000000,8,20\na,x,play,1600000000,8,20\na,x,like,1600000009,,\n"
        "a,x,dislike,1600000005,,\na,y,favorite,1600000010,,\nb,y,play,1600000011,0.5,20\n"
        "b,x,like,1600000012,,\nb,x,dislike,1600000013,,\nb,x,favorite,1600000014,,\n"
    )
    worlds.load(read_events(path))
    columns = ["at", "score", "attention"]
    from_file, imported = ratings_in(path, progress.silent), feedback.all_ratings()
    assert np.sort(from_file[columns]).tolist() == np.sort(imported[columns]).tolist()
    assert from_file["score"].tolist() == [3, 3, 1, 1]
    assert imported["at"].max() == 1600000014 * clock.SECOND
    assert viewer("a").pk in imported["viewer"]


def test_evaluate_without_feedback_says_so(empty_site):
    with pytest.raises(CommandError, match="too little feedback"):
        command("evaluate")
