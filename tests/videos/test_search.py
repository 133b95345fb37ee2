from tests.cast import make_video, titles


def found(client, query):
    return titles(client.get("/api/v1/search", {"q": query}))


def test_words_are_found_in_any_script_whatever_their_case_accents_or_width(visitor):
    queries = {
        "家常红烧肉的做法": ["红烧肉", "肉", "做法 家常"],
        "Crème brûlée at the Café": ["creme BRULEE", "café", "cafe\u0301", "ｃａｆｅ"],
        "Straße": ["STRASSE"],
        "iPhone15开箱": ["iphone15", "开箱"],
        "طَبْخ سريع": ["طبخ"],
        "हिन्दी गाना": ["गाना"],
        "ラーメンの作り方": ["ﾗｰﾒﾝ"],
        "Go": ["go"],
    }
    for title in queries:
        make_video(title)
    for title, wordings in queries.items():
        for query in wordings:
            assert found(visitor, query) == [title], query


def test_every_word_must_match(visitor):
    make_video("Red fox", tags=["winter"], description="家常红烧肉")
    assert found(visitor, "winter fox 红烧") == ["Red fox"]
    assert found(visitor, "red panda") == []
    assert found(visitor, "红肉") == []


def test_a_title_counts_for_more_than_a_tag_and_a_tag_than_a_description(visitor):
    make_video("Otter")
    make_video("Described", description="An otter")
    make_video("Tagged", tags=["otter"])
    assert found(visitor, "otter") == ["Otter", "Tagged", "Described"]


def test_an_uploader_cannot_be_found_by_mail_address(owner, visitor):
    owner.user.email = "owner@example.com"
    owner.user.save()
    make_video("Holiday", owner=owner)
    assert found(visitor, "holiday") == ["Holiday"]
    assert found(visitor, "owner@example.com") == []


def test_a_query_without_words_finds_nothing(visitor):
    make_video()
    for query in ["", "  ", "%", "_", "'\"\\", "🍜"]:
        assert found(visitor, query) == []
        assert visitor.get("/search", {"q": query}).status_code == 200
