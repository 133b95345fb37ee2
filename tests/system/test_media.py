"""Uploads and delivery on a real site: the tus project's client, a killed worker, S3 and nginx."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import boto3
import pytest
import requests
from django.conf import settings as django_settings
from django.test import override_settings
from tusclient.client import TusClient

from clipwell import s3
from tests.media import ffmpeg, make_film
from tests.running_site import free_port, wait_for
from tests.uploading import run_queued_renditions, run_queued_transcodes, tus, upload_and_convert
from videos.models import Video

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
WEED = shutil.which("weed")


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@contextmanager
def serving(command, port, **options):
    def listens():
        assert server.poll() is None, f"{command[0]} stopped"
        with socket.socket() as attempt:
            return attempt.connect_ex(("127.0.0.1", port)) == 0

    server = subprocess.Popen(command, start_new_session=True, **options)
    try:
        wait_for(listens, command[0])
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def descendants(pid):
    """Pairs of a process and its child."""
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, children.read_text().split()):
            yield pid, child
            yield from descendants(child)


def command_line(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/cmdline").read_text()
    return ""


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
def test_a_broken_tus_upload_resumes_and_becomes_ready_once_though_its_worker_is_killed(
    database_url, make_site, tmp_path
):
    site = make_site(DATABASE_URL=database_url, TRANSCODE_PATIENCE_SECONDS=3).start()
    token = site.manage("token", "admin").strip()
    signed = {"Authorization": f"Bearer {token}", "Tus-Resumable": "1.0.0"}
    film = ffmpeg("-f lavfi -i testsrc2=320x240:d=12 -preset ultrafast", tmp_path / "film.mp4")
    content, client = film.read_bytes(), TusClient(f"{site.url}/api/v1/uploads", signed)
    first = client.uploader(str(film), chunk_size=1000, metadata={"filename": "海.mp4"})
    first.upload(stop_at=2000)

    lines = signed | {"Host": "localhost", "Upload-Offset": 2000, "Content-Length": 100_000}
    lines["Content-Type"] = "application/offset+octet-stream"
    head = "".join(f"{name}: {value}\r\n" for name, value in lines.items())
    with socket.create_connection(("127.0.0.1", site.environment["PORT"])) as cut:
        request = f"PATCH {first.url.removeprefix(site.url)} HTTP/1.1\r\n{head}\r\n"
        cut.sendall(request.encode() + content[2000:72_000])
        time.sleep(0.5)
    wait_for(lambda: first.get_offset() > 2000, "what came before the cut")
    client.uploader(str(film), url=first.url, chunk_size=200_000).upload()
    details = {"title": (None, "Parts"), "upload": (None, first.url.rpartition("/")[2])}
    video = site.api("POST", "videos", token, files=details).json()["id"]

    def converting():
        with suppress(FileNotFoundError, ProcessLookupError):
            pairs = descendants(site.process.pid)
            return next((pair for pair in pairs if "libx264" in command_line(pair[1])), None)

    worker, its_ffmpeg = wait_for(converting, "ffmpeg")
    os.kill(its_ffmpeg, signal.SIGSTOP)  # so that it cannot simply finish
    assert site.query("SELECT step, state FROM videos_job") == [("playable", "running")]
    os.kill(worker, signal.SIGKILL)
    wait_for(lambda: not command_line(its_ffmpeg), "ffmpeg to die with its worker")

    wait_for(lambda: site.api("GET", f"videos/{video}", token).json()["hls_url"], "the video")
    assert [card["id"] for card in site.api("GET", "review", token).json()["results"]] == [video]
    assert len(list((site.data_dir / "media").rglob("*-240p.mp4"))) == 1
    wait_for(lambda: not list((site.data_dir / "tmp").iterdir()), "the scratch files to go")
    assert requests.get(f"{site.url}/media/{video}/original", headers=signed).content == content


@pytest.fixture
def bucket(tmp_path):
    """A real SeaweedFS that demands signatures, as the site's storage."""
    keys = {"accessKey": "clipwell", "secretKey": "only-for-this-test"}
    identity = {
        "name": "site",
        "credentials": [keys],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (config := tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    command = [WEED, "server", "-s3", f"-dir={tmp_path}", f"-s3.config={config}"]
    command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.volumeSizeLimitMB=64"]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0"]
    for part in ("master", "volume", "filer", "s3"):
        command += [f"-{part}.port={(port := free_port())}", f"-{part}.port.grpc={free_port()}"]
    with serving(command, port, stderr=subprocess.DEVNULL, cwd=tmp_path) as url:
        client = boto3.client("s3", "us-east-1", None, False, None, url, *keys.values())
        client.create_bucket(Bucket="clips")
        storage = s3.storage(f"{url}/clips", *keys.values(), None)
        with override_settings(STORAGES=django_settings.STORAGES | {"default": storage}):
            yield lambda: client.list_objects_v2(Bucket="clips").get("Contents", [])


@pytest.mark.skipif(not WEED, reason="needs SeaweedFS (weed) on the PATH")
def test_a_video_lives_in_s3_and_its_links_die_soon(bucket, owner, visitor, settings, tmp_path):
    content = make_film(tmp_path / "film.mp4").read_bytes()
    url = tus(owner, "POST", Upload_Length=len(content))["Location"]
    for offset, part in [(0, content[:900]), (900, content[900:])]:
        tus(owner, "PATCH", url, part, Upload_Offset=offset)
    video = owner.post("/api/v1/videos", {"title": "S3", "upload": url.split("/")[-1]}).json()["id"]
    run_queued_transcodes()
    run_queued_renditions()
    assert not Path(settings.MEDIA_ROOT).exists()

    def link(name, person=owner):
        return person.get(f"/media/{video}/{name}")["Location"]

    assert requests.get(link("original")).content == content
    assert "96p.m4s" in owner.get(f"/media/{video}/96p.m3u8").text
    for name in ("video.mp4", "96p.m4s"):
        piece = requests.get(link(name), headers={"Range": "bytes=4-7"})
        assert (piece.status_code, piece.content) == (206, b"ftyp")
        assert piece.headers["Content-Type"] == "video/mp4"
        assert requests.get(link(name).partition("?")[0]).status_code == 403
        assert visitor.get(f"/media/{video}/{name}").status_code == 404

    settings.MEDIA_LINK_SECONDS = 2
    handed_out = link("video.mp4")
    assert requests.get(handed_out).ok
    time.sleep(3)
    assert requests.get(handed_out).status_code == 403
    owner.delete(f"/api/v1/videos/{video}")
    assert bucket() == []


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_nginx_sends_the_bytes_of_what_django_allows(owner, live_server, settings, tmp_path):
    video = upload_and_convert(owner, make_film(tmp_path / "film.mp4"))
    settings.NGINX_MEDIA_LOCATION = "/stored/"
    assert owner.get(video["video_url"]).content == b""
    example = (settings.HOME_DIR / "deploy" / "nginx-media.conf").read_text()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    port = free_port()
    (config := tmp_path / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {"".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)}
          server {{ listen 127.0.0.1:{port};
            location / {{ proxy_pass {live_server.url}; }}
            {example.replace("/var/lib/clipwell", str(settings.DATA_DIR))} }} }}""")

    with serving([NGINX, "-p", tmp_path, "-c", config, "-e", "stderr"], port) as url:
        assert requests.get(url + video["video_url"]).status_code == 404
        Video.objects.update(review="approved")
        piece = requests.get(url + video["video_url"], headers={"Range": "bytes=4-7"})
        assert (piece.status_code, piece.content) == (206, b"ftyp")
        assert piece.headers["X-Content-Type-Options"] == "nosniff"
        assert piece.headers["Cache-Control"] == "private, max-age=60"
        assert requests.get(f"{url}/stored/{Video.objects.get().mp4}").status_code == 404
        Video.objects.update(review="rejected")
        assert requests.get(url + video["video_url"]).status_code == 404
