"""The main job as people do it, in Chromium, on a real site."""

import struct

import pytest
from playwright.sync_api import expect

from tests.media import make_film
from tests.running_site import wait_for

NEIGHBOURS = [f"Video near{number}" for number in range(1, 6)]


def submit(page, url, **fields):
    page.goto(url)
    for name, value in fields.items():
        page.fill(f"main [name={name}]", value)
    page.keyboard.press("Enter")
    page.wait_for_url("/")
    return page


def sign_up(page, name):
    details = {"username": name, "email": f"{name}@example.com", "password1": "plum kettle orbit"}
    return submit(page, "/accounts/signup/", **details)


def upload(page, film, title):
    """The video's id, once it is converted."""
    page.goto("/upload")
    page.set_input_files("[name=file]", film)
    page.get_by_label("Title").fill(title)
    page.get_by_role("button", name="Send for review").click()
    page.wait_for_url("/my-videos")
    item = page.locator("[data-video]", has_text=title)
    expect(item).to_contain_text("Waiting for review")
    return item.get_attribute("data-video")


def statuses_for(page, video):
    urls = ["/watch/{}", "/api/v1/videos/{}", "/media/{}/video.mp4", "/media/{}/cover.jpg"]
    return [page.request.get(url.format(video)).status for url in urls]


def give_neighbours(site, video, path):
    """Fans of `video` like near1 most and near6 least. Far more people watch other videos."""
    likes = [(f"fan{fan}", video) for fan in range(1, 7)]
    likes += [(f"fan{fan}", f"near{near}") for near in range(1, 7) for fan in range(near, 7)]
    rows = [f"{user},{liked},like,1700000000" for user, liked in likes]
    rows += [f"crowd{user},hit{hit},play,1700000000" for user in range(9) for hit in range(6)]
    path.write_text("\n".join(["user,video,action,time", *rows]))
    site.manage("import_events", path, "--create-missing")


def feed_titles(page):
    page.goto("/")
    return page.locator("[data-list] h3").all_inner_texts()


def test_an_upload_is_reviewed_watched_and_liked_and_its_neighbours_lead_the_feed(
    site, open_browser, complaints, tmp_path
):
    site.start()
    film = make_film(tmp_path / "film.mp4", seconds=3)
    creator, viewer = sign_up(open_browser(), "creator"), sign_up(open_browser(), "viewer")
    admin = submit(open_browser(), "/accounts/login/", login="admin", password=site.admin_password)

    kept, refused = upload(creator, film, "Sunrise"), upload(creator, film, "Blurry")
    assert statuses_for(viewer, kept) == [404] * 4

    admin.goto("/review")
    case = admin.locator(f"[data-video={refused!r}]")
    case.get_by_label("Reason").fill("It is out of focus.")
    case.get_by_role("button", name="Reject").click()
    expect(case).to_have_count(0)
    admin.locator("video").evaluate("video => Object.assign(video, {muted: true}).play()")
    admin.get_by_role("button", name="Approve").click()
    expect(admin.locator("main")).to_contain_text("All caught up")

    creator.reload()
    expect(creator.locator("[data-status=rejected]")).to_contain_text("It is out of focus.")
    assert (statuses_for(viewer, kept), statuses_for(viewer, refused)) == ([200] * 4, [404] * 4)

    give_neighbours(site, kept, tmp_path / "likes.csv")
    wait_for(lambda: site.api("GET", f"videos/{kept}/similar").json()["results"], "neighbours")

    viewer.goto("/latest")
    with viewer.expect_response("**/plays"):
        viewer.get_by_role("link", name="Sunrise").click()
    player = viewer.locator(".stage video")
    wait_for(lambda: player.evaluate("video => video.currentTime") > 1, "a second of the film")
    with viewer.expect_response("**/plays/*"):
        player.evaluate("video => video.pause()")
    [(watched, duration)] = site.query(
        "SELECT watched, duration FROM engagement_play WHERE watched IS NOT NULL"
    )
    assert watched > 0
    assert duration == pytest.approx(3, abs=0.1)
    assert feed_titles(viewer)[:5] != NEIGHBOURS

    viewer.goto(f"/watch/{kept}")
    like = viewer.locator("button[name=like]")
    like.click()
    expect(like).to_have_attribute("aria-pressed", "true")
    assert feed_titles(viewer)[:5] == NEIGHBOURS
    assert complaints == []


def test_an_upload_outlives_a_lost_connection_and_a_reload_and_plays_with_its_captions(
    site, open_browser, complaints, tmp_path
):
    site.start()
    film = make_film(tmp_path / "film.mp4", "-r 5", seconds=31, sound=False)
    with film.open("ab") as file:  # a box that players skip, to make it two parts long
        file.write(struct.pack(">I4s", 8 + 9 * 2**20, b"free") + bytes(9 * 2**20))
    (notes := tmp_path / "notes.mp4").write_text("No video")
    (captions := tmp_path / "film.zh-hans.srt").write_text("0:00,0 --> 0:31,0\n你好", "gbk")
    page, offsets, line = sign_up(open_browser(), "creator"), [], {"is up": False}

    def lose_all_but_the_first_part(route):
        offset = route.request.headers.get("upload-offset", "0")
        route.fallback() if offset == "0" or line["is up"] else route.abort()

    page.on("dialog", lambda dialog: dialog.accept())
    page.on(
        "request",
        lambda sent: sent.method == "PATCH" and offsets.append(sent.headers["upload-offset"]),
    )
    page.route("**/uploads/*", lose_all_but_the_first_part)
    page.goto("/upload")
    page.set_input_files("[name=file]", film)
    page.get_by_label("Title").fill("Typed meanwhile")
    expect(page.locator("[data-state]")).to_contain_text("connection is lost")

    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Typed meanwhile")
    page.set_input_files("[name=file]", film)
    expect(page.locator("[data-state]")).to_contain_text("connection is lost")
    line["is up"] = True
    expect(page.locator("[data-state]")).to_have_text("Uploaded")
    assert offsets.count("0") == 1

    page.get_by_role("button", name="Use this frame").click()
    page.set_input_files("[name=captions]", captions)
    page.set_input_files("[name=file]", notes)
    other = page.locator(".draft", has_text="notes.mp4")
    other.get_by_role("button", name="Send for review").click()
    expect(other).to_contain_text("not a video")
    other.get_by_role("button", name="Remove").click()
    complaints.clear()  # of the requests that were meant to fail
    page.get_by_role("button", name="Send for review").click()
    expect(page.locator("[data-status=in_review]:not([data-converting])")).to_be_visible()
    assert site.query("SELECT cover_time FROM videos_revision") == [(0,)]

    page.get_by_role("link", name="Typed meanwhile").click()
    player = page.locator(".stage video")
    page.get_by_role("button", name="0:06").click()
    assert player.evaluate("video => video.currentTime") == pytest.approx(6, abs=0.1)
    player.evaluate("video => Object.assign(video, {muted: true}).play()")
    shown = "video => video.textTracks[0].activeCues?.[0]?.text"
    assert wait_for(lambda: player.evaluate(shown), "a caption") == "你好"
    streams = player.evaluate("video => !!video.canPlayType('application/vnd.apple.mpegurl')")
    assert player.evaluate("video => video.currentSrc").endswith(".m3u8" if streams else ".mp4")
    assert complaints == []

    page.route("**/*.m3u8", lambda route: route.abort())
    player.evaluate("video => { video.load(); video.play().catch(() => {}) }")
    by_mp4 = "video => video.currentSrc.endsWith('.mp4') && video.currentTime > 0"
    wait_for(lambda: player.evaluate(by_mp4), "the MP4 to take over")
