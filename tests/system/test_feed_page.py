from playwright.sync_api import expect


def test_a_visitor_scrolls_on_and_says_not_interested(site, open_browser, complaints, tmp_path):
    plays = [f"fan,clip{number},play,{1700000000 + number}" for number in range(30)]
    (tmp_path / "log.csv").write_text("\n".join(["user,video,action,time", *plays]))
    site.manage("import_events", tmp_path / "log.csv", "--create-missing")
    site.start()

    page = open_browser()
    page.goto("/")
    cards = page.locator(".card:visible")
    cards.last.scroll_into_view_if_needed()
    expect(cards).to_have_count(30)

    def dismiss_the_first():
        cards.first.hover()
        cards.first.locator("summary").click()
        cards.first.get_by_role("button", name="Not interested").click()
        expect(cards).to_have_count(29)

    title = cards.first.locator("h3").inner_text()
    dismiss_the_first()
    page.get_by_role("button", name="Undo").click()
    expect(cards).to_have_count(30)
    dismiss_the_first()
    page.reload()
    cards.last.scroll_into_view_if_needed()
    expect(cards).to_have_count(29)
    assert title not in cards.locator("h3").all_inner_texts()
    assert complaints == []
