import subprocess

import pytest
from redis import Redis, RedisError

from tests.running_site import free_port, wait_for


@pytest.fixture
def log(tmp_path):
    """Twenty viewers, who each like four neighbours on a ring of twenty videos."""
    rows = [
        f"u{user},v{(user + step) % 20},like,{1_700_000_000 + step}"
        for user in range(20)
        for step in range(4)
    ]
    (tmp_path / "log.csv").write_text("\n".join(["user,video,action,time", *rows]))
    return tmp_path / "log.csv"


@pytest.fixture
def outside_redis(tmp_path):
    """The URL of a Redis server that no site owns."""
    port = str(free_port())
    url = f"redis://127.0.0.1:{port}/3"

    def answers():
        try:
            return Redis.from_url(url).ping()
        except RedisError:
            return False

    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(answers, "Redis")
            yield url
        finally:
            server.terminate()


def cached_list(site):
    header, *rows = site.manage("recommend", "--user", "u0", "--source", "cached").splitlines()
    assert header == "user,rank,video"
    return rows


def test_splices_last_from_one_command_to_the_next_and_output_is_the_commands_alone(site, log):
    output = site.manage("import_events", log, "--create-missing", "--live")
    assert (output.startswith("Read 80 events"), output.count("\n")) == (True, 1)
    assert not (site.data_dir / "run" / "redis.sock").exists()

    rows = site.manage("recommend", "--user", "u19", "--source", "cached").splitlines()

    assert rows[0] == "user,rank,video"
    assert rows[1].startswith("u19,1,v")


def test_beat_fires_the_retrain_job_and_a_worker_runs_it_twice_in_a_row(
    database_url, make_site, log
):
    # A short name with a space: the broker's address then holds a quoted path.
    site = make_site("a b", DATABASE_URL=database_url, RETRAIN_EVERY_SECONDS=2)
    site.manage("import_events", log, "--create-missing")
    site.start()

    def finished_runs():
        return site.query(
            "SELECT status, scheduled FROM recommender_trainingrun"
            " WHERE finished_at IS NOT NULL ORDER BY id"
        )

    wait_for(lambda: len(finished_runs()) >= 2, "two scheduled runs")
    assert finished_runs()[:2] == [("published", True)] * 2
    assert site.stop() == 0
    assert "Traceback" not in site.output
    assert len(cached_list(site)) == 10


def test_two_data_folders_on_one_outside_redis_share_nothing(make_site, outside_redis, log):
    trained, other = (make_site(name, REDIS_URL=outside_redis) for name in ("one", "two"))
    for site in (trained, other):
        site.manage("import_events", log, "--create-missing")
    trained.manage("retrain")

    assert Redis.from_url(outside_redis).dbsize() >= 20
    assert not (trained.data_dir / "redis").exists()
    assert len(cached_list(trained)) == 10
    assert cached_list(other) == []


def test_the_demo_refuses_to_fill_a_site_that_has_data(make_site):
    site = make_site()
    site.manage("createsuperuser", "--noinput", "--username=owner", "--email=owner@example.com")

    refusal = site.run("demo")

    assert refusal.returncode == 1
    assert "has data of its own" in refusal.stderr
    assert site.query("SELECT COUNT(*) FROM videos_video") == [(0,)]
