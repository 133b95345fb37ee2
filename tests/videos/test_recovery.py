"""Whatever goes wrong around a conversion ends in another try, or a reason and a button."""

import errno
import shutil
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from tests.media import make_film
from tests.running_site import wait_for
from tests.uploading import (
    PLAYABLE_FILES,
    let_time_pass,
    run_queued_renditions,
    run_queued_transcodes,
    stored_files,
    take_queued_transcodes,
    upload,
    upload_and_convert,
)
from videos import jobs
from videos.media import encode, ffmpeg
from videos.models import Job, Processing, Video
from videos.tasks import sweep_transcodes, transcode


def conversion(video):
    return f"/api/v1/videos/{video['id']}/conversion"


def sweep_and_work():
    let_time_pass()
    sweep_transcodes()
    run_queued_transcodes()


def test_a_creator_sees_the_place_in_the_queue_and_then_the_percentage(owner, stranger, film):
    ahead, mine = upload(stranger, film).json(), upload(owner, film).json()
    owner.force_login(owner.user)
    assert owner.get(conversion(mine)).json()["place"] == 2
    assert "Number 2 in the queue" in owner.get("/my-videos").text
    assert owner.get(conversion(ahead)).status_code == 404

    jobs.claim(Video.objects.get(public_id=ahead["id"]).pk, "playable")
    assert owner.get(conversion(mine)).json()["place"] == 1
    Job.objects.update(state="running", percent=42)
    assert "42%" in owner.get("/my-videos").text


def test_a_task_that_is_delivered_twice_converts_once(owner, film):
    upload_and_convert(owner, film)
    transcode(Video.objects.get().pk)
    assert stored_files() == PLAYABLE_FILES


def test_a_video_deleted_while_it_waits_is_not_converted(owner, film):
    owner.delete(f"/api/v1/videos/{upload(owner, film).json()['id']}")
    run_queued_transcodes()
    assert stored_files() == []


def test_a_worker_that_was_given_up_for_dead_stores_nothing(owner, film, monkeypatch):
    upload(owner, film)
    real = encode.playable

    def slow(*arguments):
        result = real(*arguments)
        Job.objects.update(attempts=2)  # another worker has it now
        return result

    monkeypatch.setattr(encode, "playable", slow)
    run_queued_transcodes()
    assert (Video.objects.get().processing, stored_files()) == ("running", ["original.mp4"])


def test_an_upload_made_while_redis_is_down_is_converted_after_a_sweep(owner, film, redis_down):
    with redis_down():
        assert upload(owner, film).status_code == 201
    assert take_queued_transcodes() == []
    sweep_and_work()
    assert Video.objects.get().processing == Processing.READY


def test_the_sweep_leaves_a_working_worker_alone_and_replaces_a_dead_one(owner, film, settings):
    public_id = upload(owner, film).json()["id"]
    jobs.claim(*take_queued_transcodes(), "playable")
    (scratch := settings.DATA_DIR / "tmp" / f"{public_id}-killed").mkdir()
    (scratch / "half-written.mp4").touch()

    sweep_transcodes()
    assert take_queued_transcodes() == []

    sweep_and_work()
    assert (Video.objects.get().processing, stored_files()) == (Processing.READY, PLAYABLE_FILES)


def test_a_film_that_keeps_killing_its_worker_fails_until_its_owner_retries(owner, stranger, film):
    video = upload(owner, film).json()
    assert owner.post(conversion(video)).status_code == 409
    take_queued_transcodes()
    let_time_pass(state=Processing.RUNNING, attempts=jobs.MOST_ATTEMPTS)

    sweep_transcodes()

    owner.force_login(owner.user)
    page = owner.get("/my-videos").text
    assert "could not finish" in page
    assert "Try again" in page
    assert take_queued_transcodes() == []
    assert stranger.post(conversion(video)).status_code == 404
    assert owner.post(conversion(video)).json()["place"] == 1
    run_queued_transcodes()
    assert Video.objects.values_list("processing", "reason").get() == (Processing.READY, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_tried_again_and_then_named(owner, film, monkeypatch):
    video, real = upload(owner, film).json(), encode.playable

    def onto_a_full_disk(source, folder, report):
        (folder / "96p.mp4").symlink_to("/dev/full")
        return real(source, folder, report)

    with monkeypatch.context() as patched:
        patched.setattr(encode, "playable", onto_a_full_disk)
        run_queued_transcodes()
        assert owner.get(conversion(video)).json()["state"] == "queued"
        Job.objects.update(attempts=jobs.MOST_ATTEMPTS - 1)
        sweep_and_work()

    assert Video.objects.values_list("processing", "reason").get() == (
        *("failed", "The server's disk is full."),
    )
    assert stored_files() == ["original.mp4"]


def test_an_upload_onto_a_full_disk_says_so_and_leaves_nothing(owner, film, monkeypatch):
    real = default_storage._save

    def fills_up(name, content):
        real(name, content)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(default_storage, "_save", fills_up)
    response = upload(owner, film)
    assert (response.status_code, stored_files(), Video.objects.count()) == (507, [], 0)


def test_the_first_rendition_goes_on_playing_when_the_others_fail(owner, film):
    video = upload_and_convert(owner, film)
    original = Path(Video.objects.get().original.path)
    original.write_bytes(b"damaged")

    run_queued_renditions()

    assert owner.get(conversion(video)).json()["state"] == "failed"
    assert owner.get(f"/api/v1/videos/{video['id']}").json() == video
    assert owner.get(video["video_url"]).status_code == 200
    shutil.copy(film, original)
    owner.post(conversion(video))
    run_queued_renditions()
    assert owner.get(conversion(video)).json()["state"] == "done"


@pytest.mark.skipif(not shutil.which("prlimit"), reason="the memory limit needs Linux")
def test_a_film_that_needs_too_much_memory_fails_with_the_reason(owner, tmp_path, settings):
    film = make_film(tmp_path / "big.mp4", "-preset ultrafast", size="1280x720", sound=False)
    video = upload(owner, film).json()
    settings.FFMPEG_MEMORY_BYTES = 110 * 2**20
    run_queued_transcodes()
    assert "more memory" in owner.get(conversion(video)).json()["reason"]
    assert stored_files() == ["original.mp4"]


def test_ffmpeg_reports_its_progress_and_is_stopped_at_its_time_limit():
    written = []
    slow = ["-stats_period", "0.1", "-re", "-f", "lavfi", "-i", "color=d=60", "-f", "null", "-"]
    with pytest.raises(ffmpeg.GaveUp, match="took longer"):
        ffmpeg.run("ffmpeg", slow, seconds=2, watch=written.append)
    assert 0 < written[-1] < 3


def test_a_worker_keeps_its_claim_alive_and_stops_once_the_video_is_gone(owner, film, monkeypatch):
    monkeypatch.setattr(jobs, "TOUCH_SECONDS", 0.02)
    video = upload(owner, film).json()
    claim = jobs.claim(*take_queued_transcodes(), "playable")
    let_time_pass()
    with claim.kept_alive():
        claim.report(0.5)
        wait_for(lambda: owner.get(conversion(video)).json()["percent"] == 50, "the percentage")
        assert jobs.reclaim_stalled() == []
        owner.delete(f"/api/v1/videos/{video['id']}")
        with pytest.raises(jobs.ClaimLost):
            wait_for(lambda: claim.report(0.6), "the worker to notice")
