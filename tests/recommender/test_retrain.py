import json
import random
import threading
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from clipwell import clock
from operations.imports.readers import Action
from recommender import artifacts, store, tasks
from recommender.core.descent import Problem
from recommender.core.errors import Diverged
from recommender.lists import cached_list
from recommender.models import Artifact, TrainingRun
from recommender.serving import in_service
from recommender.training.fitting import Fitting
from recommender.training.lock import training_lock
from recommender.training.run import retrain
from tests.cast import make_video
from tests.recommender import worlds
from tests.recommender.worlds import MINUTE, START, event, feed_titles, viewer
from videos.models import Privacy, Video


def command(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output, stderr=StringIO())
    return output.getvalue()


def stored_list(name="u0"):
    videos = store.read(viewer(name).pk)[0]
    return None if videos is None else videos.tolist()


def test_every_viewer_with_history_gets_a_list_of_unseen_listed_videos(videos):
    Video.objects.filter(pk=videos["b0"].pk).update(privacy=Privacy.PRIVATE)
    summary = json.loads(command("retrain", "--json"))
    assert (summary["status"], summary["lists"], summary["ratings"]) == ("published", 80, 800)
    assert summary["holdout"]["lfm"] > 2 * summary["holdout"]["popular"]
    seen = set(viewer("u0").play_set.values_list("video", flat=True))
    assert set(stored_list()) == {video.pk for video in videos.values()} - seen - {videos["b0"].pk}
    assert TrainingRun.objects.get().summary["lists"] == 80


def test_the_summary_names_sizes_scores_and_phases(videos):
    text = command("retrain")
    for part in ("800 ratings by 80 viewers", "for most popular", "80 written", "fit "):
        assert part in text


def test_settings_are_remembered_until_the_data_has_changed_much(videos):
    first, second = retrain(only=["lfm"]), retrain(only=["lfm"])
    assert "tuned" not in second.summary
    assert second.summary["lfm"]["settings"] == first.summary["tuned"]
    worlds.load(worlds.tasteful_events(videos, prefix="v", seed=1))
    assert "tuned" in retrain(only=["lfm"]).summary


@pytest.mark.parametrize(("users", "count"), [(0, 3), (1, 3), (3, 1)])
def test_too_little_data_ends_with_a_plain_message_and_a_working_feed(visitor, users, count):
    names = [make_video(f"v{n}", imported_name=f"v{n}").imported_name for n in range(count)]
    worlds.load(event(f"u{n}", name, Action.LIKE, START) for n in range(users) for name in names)
    assert "nothing to learn yet" in command("retrain")
    assert sorted(feed_titles(visitor)) == names


def test_a_failed_run_is_an_error_and_leaves_the_old_lists(trained, monkeypatch):
    before, model = stored_list(), in_service().run

    def diverge(*_, **__):
        raise Diverged("The loss is no longer a finite number.")

    monkeypatch.setattr(Problem, "fit", diverge)
    with pytest.raises(CommandError, match="the old lists stay"):
        command("retrain")
    assert TrainingRun.objects.latest("pk").status == "failed"
    assert (stored_list(), in_service().run) == (before, model)


def test_without_redis_the_command_says_so(videos, redis_down):
    with redis_down(), pytest.raises(CommandError, match="Redis did not answer"):
        command("retrain")


def test_a_missing_list_is_rebuilt_from_the_stored_model(trained, redis):
    before = stored_list()
    redis.flushall()
    assert cached_list(viewer("u0").pk)[0].tolist()[:10] == before[:10]
    assert sorted(stored_list()) == sorted(before)


def test_a_like_during_a_retrain_stays_at_the_head_of_the_new_list(trained, stranger, monkeypatch):
    stranger.play(trained["a0"])
    fit = Fitting.factors

    def like_meanwhile(self):
        stranger.like(trained["c0"])
        return fit(self)

    monkeypatch.setattr(Fitting, "factors", like_meanwhile)
    retrain()
    videos, (splice,), _ = store.read(stranger.viewer.pk)
    assert len(videos) == 78
    assert videos[:5].tolist() == splice.videos
    assert {title[0] for title in feed_titles(stranger, 5)} == {"c"}


def test_a_scheduled_run_gives_way_and_a_command_waits(videos):
    waiting = threading.Event()
    with training_lock(wait=False, on_wait=lambda: None):
        tasks.retrain()
        second = threading.Thread(target=wait_for_lock, args=[waiting])
        second.start()
        assert waiting.wait(10)
        assert second.is_alive()
    second.join(10)
    assert not second.is_alive()
    assert not TrainingRun.objects.exists()


def wait_for_lock(waiting):
    with training_lock(wait=True, on_wait=waiting.set):
        pass


def everyone_turns_to(names, start=START + 10_000 * MINUTE):
    """The viewers' latest events, which the hold-out takes, all go to a few videos."""
    chance = random.Random(0)
    for user in range(80):
        for step, name in enumerate(chance.sample(names, 2)):
            yield event(f"u{user}", name, Action.LIKE, start + step * MINUTE)


@pytest.fixture
def hits(videos):
    """Videos that one-time visitors made the most popular, but that say nothing of taste."""
    names = [make_video(f"hit{n}", imported_name=f"hit{n}").imported_name for n in range(3)]
    worlds.load(event(f"w{n}", names[n % 3], Action.FAVORITE, START) for n in range(150))
    return names


def test_a_model_clearly_worse_than_most_popular_is_withheld(hits):
    first = retrain()
    before = stored_list()
    worlds.load(everyone_turns_to(hits))
    assert 'clearly worse than "most popular"' in command("retrain")
    assert TrainingRun.objects.latest("pk").status == "withheld"
    assert (stored_list(), in_service().run) == (before, first.pk)

    chosen = json.loads(command("retrain", "--loss", "ranking", "--json"))
    assert (chosen["status"], in_service().run) == ("published", chosen["run"])


def test_the_first_model_is_published_whatever_it_scores(hits):
    worlds.load(everyone_turns_to(hits))
    run = retrain()
    assert run.summary["holdout"]["lfm"] < 0.8 * run.summary["holdout"]["popular"]
    assert run.status == "published"


def test_a_model_clearly_worse_than_the_one_in_service_is_withheld(trained, monkeypatch):
    fit = Problem.fit

    def forget_a_third_of_the_videos(*args, **kwargs):
        result = fit(*args, **kwargs)
        result.model.video_factors[::3] *= -1
        return result

    monkeypatch.setattr(Problem, "fit", forget_a_third_of_the_videos)
    later = START + 10_000 * MINUTE
    worlds.load(worlds.tasteful_events(trained, each=3, start=later, prefix="v", seed=2))
    run = retrain()
    assert (run.status, run.summary["unseen"]["viewers"]) == ("withheld", 80)
    assert "the one in service" in run.message


def test_the_papers_loss_can_be_chosen_in_the_settings(trained, settings):
    settings.LFM_LOSS = "paper"
    run = retrain(only=["lfm"])
    assert (run.status, in_service().models.factors.loss.name) == ("published", "paper")


def test_a_rollback_restores_the_earlier_model_and_its_lists(trained):
    before, first = stored_list(), in_service().run
    with pytest.raises(CommandError, match="no earlier model"):
        command("rollback")
    worlds.load(worlds.tasteful_events(trained, prefix="v", seed=1))
    retrain()
    assert stored_list() != before
    assert f"run {first} is in service" in command("rollback")
    assert (stored_list(), stored_list("v0")) == (before, None)
    assert len(cached_list(viewer("v0").pk)[0]) == 70


def test_only_the_last_few_models_are_kept(videos, settings):
    for _ in range(artifacts.VERSIONS_KEPT + 2):
        retrain(only=["lfm"])
    folders = {f"lfm/{path.name}" for path in (settings.DATA_DIR / "models/lfm").iterdir()}
    assert folders == set(Artifact.objects.filter(kind="lfm").values_list("folder", flat=True))
    assert len(folders) == artifacts.VERSIONS_KEPT


def test_an_unknown_part_is_refused(empty_site):
    with pytest.raises(CommandError, match='not "lmf"'):
        command("retrain", "--only", "lmf")


def test_every_redis_key_expires(trained, stranger, redis, settings):
    make_video("new", published_at=clock.as_datetime(clock.now()))
    stranger.like(trained["a0"])
    feed_titles(stranger)
    keys = redis.keys(settings.REDIS_PREFIX + "{*")
    assert {key.decode().split("}:")[1].split(":")[0] for key in keys} >= {
        *("list", "splices", "pages", "trial")
    }
    assert [key for key in keys if redis.pttl(key) == -1] == []
