from playwright.sync_api import expect

from tests.running_site import wait_for


def test_a_tv_is_paired_and_then_worked_by_its_keys_alone(site, open_browser, complaints, tmp_path):
    likes = [f"fan{fan},{video},like,1700000000" for fan in range(3) for video in "abcd"]
    (tmp_path / "log.csv").write_text("\n".join(["user,video,action,time", *likes]))
    site.manage("import_events", tmp_path / "log.csv", "--create-missing")
    site.start()

    tv, phone = open_browser(), open_browser()
    tv.goto("/tv")
    expect(tv.locator("[data-code]")).to_contain_text("-")
    phone.goto(f"/pair?code={tv.locator('[data-code]').inner_text()}")
    phone.fill("[name=login]", "admin")
    phone.fill("[name=password]", site.admin_password)
    phone.keyboard.press("Enter")
    phone.get_by_role("button", name="Pair", exact=True).click()
    expect(phone.locator("[data-terminal] [name=name]")).to_have_value("Living room")

    tiles = tv.locator(".tile")
    expect(tiles.first).to_be_focused()
    tv.keyboard.press("ArrowRight")
    expect(tiles.nth(1)).to_be_focused()
    title = tiles.nth(1).get_attribute("aria-label")
    tv.keyboard.press("Enter")
    expect(tv.locator("#player h1")).to_have_text(title)
    tv.wait_for_function("() => document.querySelector('video').currentTime > 0")
    for key in ("Enter", "ArrowRight", "Enter"):  # pause, so that it stays this video, and like
        tv.keyboard.press(key)
    expect(tv.locator("[name=like]")).to_have_attribute("aria-pressed", "true")
    liked = tv.locator("#player h1").inner_text()

    tv.keyboard.press("Escape")
    expect(tv.locator("#browse [data-about]")).to_have_text(f"Because you liked “{liked}”")
    expect(tv.locator(".tile:focus")).to_be_visible()
    by_kind = "SELECT kind FROM {} JOIN accounts_viewer ON viewer_id = accounts_viewer.id WHERE {}"
    assert ("terminal",) in site.query(by_kind.format("engagement_reaction", "vote = 1"))
    wait_for(lambda: site.query(by_kind.format("engagement_play", "watched > 0")), "the watch time")
    assert complaints == []

    phone.on("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Unpair").click()
    expect(phone.locator("[data-terminal]")).to_have_count(0)
    tv.reload()
    expect(tv.locator("[data-code]")).to_be_visible()
