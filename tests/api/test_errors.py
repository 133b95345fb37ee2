from engagement.models import Reaction
from tests.cast import make_video


def test_a_body_that_is_not_the_expected_json_is_refused_with_a_reason(stranger):
    url = f"/api/v1/videos/{make_video().public_id}/vote"
    for body in [
        *(b"{", b"\xff\xfe", b"[" * 100_000, b'{"vote": NaN}', b'{"vote": "\\ud800"}'),
        *(b"", b"null", b"[]", b'"like"', b"{}", b'{"vote": true}', b'{"vote": ["like"]}'),
    ]:
        response = stranger.put(url, body, content_type="application/json")
        assert response.status_code == 400, body
        assert response.json()["detail"]
    assert not Reaction.objects.exists()


def test_a_huge_body_is_refused(stranger):
    response = stranger.patch("/api/v1/me", {"bio": "x" * 3_000_000}, format="json")
    assert response.status_code == 413
    assert "at most" in response.json()["detail"]


def test_every_kind_of_refusal_has_a_detail(stranger, visitor):
    replies = {
        400: visitor.get("/api/v1/videos?" + "a=1&" * 2000),
        401: visitor.get("/api/v1/me"),
        403: stranger.get("/api/v1/review"),
        404: stranger.get("/api/v1/videos/nosuchvideo"),
        405: stranger.delete("/api/v1/me"),
        415: stranger.patch("/api/v1/me", "<bio/>", content_type="text/xml"),
    }
    for status, reply in replies.items():
        assert (reply.status_code, list(reply.json())) == (status, ["detail"])
