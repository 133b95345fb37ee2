import re
from io import StringIO

import jsonschema
from django.core.management import call_command

from tests.cast import make_video
from tests.media import make_film
from tests.uploading import tus, upload
from videos.models import Job


def as_json_schema(node):
    """OpenAPI 3.0 spells null its own way. Objects are closed, so an undescribed field fails."""
    if isinstance(node, list):
        return [as_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: as_json_schema(value) for key, value in node.items()}
    if "properties" in schema:
        schema["additionalProperties"] = False
    return {"anyOf": [schema, {"type": "null"}]} if schema.pop("nullable", False) else schema


def test_the_schema_is_valid_openapi_and_draws_no_warning():
    output = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=output)
    assert "/api/v1/videos/{id}/vote" in output.getvalue()


def test_the_docs_page_is_open_to_visitors(visitor):
    assert "swagger-ui" in visitor.get("/api/v1/docs").text


def terminal_replies(owner, tv):
    yield (started := tv.post("/api/v1/pairings"))
    pairing, mine = started.json(), "/api/v1/me/terminals"
    yield (paired := owner.post(mine, {"code": pairing["code"], "name": "Den"}, format="json"))
    yield (token := tv.post("/api/v1/pairings/token", pairing, format="json"))
    yield tv.get("/api/v1/tv/rows", HTTP_AUTHORIZATION=f"Bearer {token.json()['token']}")
    yield owner.get(mine)
    yield owner.put(f"{mine}/{paired.json()['id']}", {"name": "Attic"}, format="json")
    yield owner.delete(f"{mine}/{paired.json()['id']}/history")
    yield owner.delete(f"{mine}/{paired.json()['id']}")


def test_the_replies_of_every_operation_match_the_schema(moderator, owner, visitor, tmp_path):
    schema = as_json_schema(visitor.get("/api/v1/schema?format=json").json())
    video, stand_in = make_video(owner=owner, tags=["tag"]), make_video(duration=None)
    waiting, url = make_video(review="pending"), f"/api/v1/videos/{video.public_id}"
    owner.like(video, stand_in)
    play = moderator.play(video)
    decision = {"verdict": "approve", "revision": 1}
    reads = ["feed", "videos", "search?q=video", "me", "me/videos", "me/favorites", "review"]
    creator = "/api/v1/creators/owner"
    switches = [f"{url}/not-interested", f"{creator}/follow", f"{creator}/hidden"]
    Job.objects.create(video=video, step="renditions", state="failed")
    begun = tus(owner, "POST", Upload_Length=1)
    replies = [
        *(owner.get(f"{url}/conversion"), owner.post(f"{url}/conversion"), begun),
        *(tus(owner, m, begun["Location"], b"x", Upload_Offset=0) for m in ("PATCH", "DELETE")),
        *(play, moderator.vote(video, "like"), moderator.vote(video, "love")),
        *(moderator.favorite(video), upload(moderator, make_film(tmp_path / "film.mp4"))),
        *(moderator.get(f"/api/v1/{path}") for path in reads),
        *(moderator.get(url + path) for path in ("", "/similar", "/vote")),
        moderator.put(f"{url}/plays/{play.json()['id']}", {"watched": 3}, format="json"),
        moderator.patch("/api/v1/me", {"bio": "Hello"}, format="json"),
        moderator.patch("/api/v1/me", {"bio": "x" * 501}, format="json"),
        moderator.post(f"/api/v1/review/{waiting.public_id}", decision, format="json"),
        moderator.delete(f"{url}/favorite"),
        *(moderator.put(switch) for switch in switches),
        moderator.get("/api/v1/me/hidden-creators"),
        *(moderator.delete(switch) for switch in switches),
        *terminal_replies(owner, visitor),
        owner.delete(url),
        owner.get(url),
    ]

    operations = {(path, method) for path, methods in schema["paths"].items() for method in methods}
    answered = set()
    for reply in replies:
        request = reply.wsgi_request
        [path] = [
            path
            for path in schema["paths"]
            if re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), request.path)
        ]
        responses = schema["paths"][path][request.method.lower()]["responses"]
        described = responses[str(reply.status_code) if reply.status_code < 400 else "4XX"]
        if reply.content:
            shape = described["content"]["application/json"]["schema"]
            jsonschema.validate(reply.json(), shape | {"components": schema["components"]})
        if reply.status_code < 400:
            answered.add((path, request.method.lower()))
    assert answered == operations


def test_an_unknown_address_gets_the_apis_own_error(visitor):
    reply = visitor.post("/api/v1/nothing")
    assert (reply.status_code, list(reply.json())) == (404, ["detail"])
