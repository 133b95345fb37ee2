import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from rest_framework.test import APIClient

from accounts.models import Token, User, Viewer
from accounts.services import create_first_admin
from engagement.models import Play
from tests.cast import make_video

PASSWORD = "plum kettle orbit"


def sign_up(client, username="reader", email="reader@example.com", password=PASSWORD):
    form = {"username": username, "email": email, "password1": password}
    return client.post("/accounts/signup/", form)


def logged_in_as(client):
    return client.get("/api/v1/me").json().get("username")


def log_in(login="reader", password=PASSWORD):
    """The username that a new browser is then known by, or None."""
    client = APIClient()
    client.post("/accounts/login/", {"login": login, "password": password})
    return logged_in_as(client)


def new_token(name):
    output = StringIO()
    call_command("token", name, stdout=output)
    return output.getvalue().strip()


def holding(token):
    return APIClient(headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def reader(visitor):
    """A browser that has just signed up."""
    assert sign_up(visitor).status_code == 302
    return visitor


def test_signing_up_makes_an_ordinary_account_and_logs_in(reader):
    user = User.objects.get()
    assert (user.email, user.can_review, user.is_staff) == ("reader@example.com", False, False)
    assert logged_in_as(reader) == "reader"
    reader.post("/accounts/logout/")
    assert logged_in_as(reader) is None


def test_a_bad_sign_up_is_refused_at_the_field_that_is_wrong(reader):
    for field, mistake in [
        ("username", {"username": "READER"}),
        ("username", {"username": "admin"}),
        ("username", {"username": "rеader"}),  # a Cyrillic letter
        ("username", {"username": "x" * 41}),
        ("email", {"email": "Reader@example.com"}),
        ("email", {"email": "nowhere"}),
        ("password1", {"password": "password"}),
    ]:
        response = sign_up(APIClient(), **{"username": "new", "email": "new@example.com"} | mistake)
        assert list(response.context["form"].errors) == [field], mistake
    assert User.objects.count() == 1


def test_what_a_visitor_watched_stays_theirs_when_they_sign_up(visitor):
    visitor.post(f"/api/v1/videos/{make_video().public_id}/plays")
    sign_up(visitor)
    viewer = Play.objects.get().viewer
    assert (viewer.kind, viewer.user.username) == (Viewer.Kind.ACCOUNT, "reader")


def test_logging_in_takes_a_username_or_mail_address_and_the_right_password(reader):
    assert [log_in(name) for name in ("reader", "Reader", "reader@example.com")] == ["reader"] * 3
    assert log_in(password="something else") is None


def test_repeated_wrong_passwords_lock_the_login_for_a_while(reader):
    for _ in range(5):
        log_in(password="something else")
    assert log_in() is None


def test_people_can_log_in_while_redis_is_down(reader, redis_down):
    with redis_down():
        assert log_in() == "reader"


def test_a_mailed_link_resets_the_password_once_and_ends_old_sessions(reader, settings, tmp_path):
    # The site's default, which Django's test set-up has replaced.
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    settings.EMAIL_FILE_PATH = tmp_path
    browser = APIClient()
    browser.post("/accounts/password/reset/", {"email": "reader@example.com"})
    [mail] = (path.read_text() for path in tmp_path.iterdir())
    link = re.search(r"http\S+/reset/key/\S+", mail)[0]
    browser.post(browser.get(link).url, dict.fromkeys(["password1", "password2"], "a new secret"))

    assert "To: reader@example.com" in mail
    assert (log_in(), log_in(password="a new secret")) == (None, "reader")
    assert logged_in_as(reader) is None
    assert APIClient().get(link, follow=True).context["token_fail"]


def test_asking_for_a_reset_does_not_tell_who_has_an_account(reader):
    known, unknown = (
        APIClient().post("/accounts/password/reset/", {"email": email})
        for email in ("reader@example.com", "nobody@example.com")
    )
    assert (known.status_code, known.url) == (unknown.status_code, unknown.url)


def test_the_profile_page_saves_a_name_and_refuses_one_that_is_too_long(reader):
    reader.post("/accounts/profile/", {"display_name": "读者 📚", "bio": "Hello"})
    refused = reader.post("/accounts/profile/", {"display_name": "x" * 61})
    assert list(refused.context["form"].errors) == ["display_name"]
    assert User.objects.values_list("display_name", "bio").get() == ("读者 📚", "Hello")


def test_the_api_changes_a_profile_but_no_username_or_role(stranger):
    wishes = {"bio": "Hi", "username": "boss", "can_review": True, "is_moderator": True}
    reply = stranger.patch("/api/v1/me", wishes, format="json").json()
    assert reply == {"username": "stranger", "display_name": "", "bio": "Hi", "can_review": False}
    assert User.objects.values_list("bio", "is_moderator").get() == ("Hi", False)


def test_personal_pages_send_a_visitor_to_log_in(visitor):
    for url in ("/accounts/profile/", "/upload", "/my-videos", "/favorites", "/review"):
        assert visitor.get(url).url == f"/accounts/login/?next={url}"


def test_a_session_needs_the_csrf_token_to_write(stranger):
    browser = APIClient(enforce_csrf_checks=True)
    browser.force_login(stranger.user)
    assert browser.patch("/api/v1/me", {"bio": "Forged"}, format="json").status_code == 403
    assert User.objects.get().bio == ""


def test_a_token_works_until_it_is_deleted_and_is_not_stored_as_it_is(reader):
    token = new_token("reader")
    assert logged_in_as(holding(token)) == "reader"
    assert logged_in_as(holding(Token.objects.get().digest)) is None
    Token.objects.all().delete()
    assert holding(token).get("/api/v1/feed").status_code == 401


def test_no_token_is_made_for_an_unknown_name(reader):
    with pytest.raises(CommandError, match='no account named "READER"'):
        new_token("READER")


def test_a_deactivated_account_loses_every_way_in(reader):
    token = new_token("reader")
    User.objects.update(is_active=False)
    assert [logged_in_as(reader), logged_in_as(holding(token)), log_in()] == [None] * 3
    with pytest.raises(CommandError, match="not active"):
        new_token("reader")


def test_the_first_admin_does_not_take_over_an_account_named_admin(empty_site):
    User.objects.create(username="Admin")
    username, password = create_first_admin()
    assert User.objects.get(is_superuser=True).username == log_in(username, password) != "admin"
    assert create_first_admin() is None


def test_an_admin_appoints_a_moderator(stranger, visitor):
    visitor.force_login(User.objects.create_superuser("admin"))
    for page in ("user/", "user/add/", "token/", f"user/{stranger.user.pk}/change/"):
        assert visitor.get(f"/admin/accounts/{page}").status_code == 200
    form = {"username": "stranger", "is_active": "on", "is_moderator": "on"}
    visitor.post(f"/admin/accounts/user/{stranger.user.pk}/change/", form)
    assert stranger.get("/api/v1/review").status_code == 200
