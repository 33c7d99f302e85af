import io
import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db.models import F

from searchui.accounts import links, tokens
from searchui.accounts.access import client_address
from searchui.errors import UserError

pytestmark = pytest.mark.django_db
NEW = {"username": "ada", "password1": "an unusual phrase", "password2": "an unusual phrase"}


def sign_in(client, password, username="reader", address="127.0.0.1"):
    form = {"username": username, "password": password}
    return client.post("/sign-in/", form, REMOTE_ADDR=address).status_code


def recovery_link(*arguments):
    output = io.StringIO()
    call_command("recover", *arguments, stdout=output)
    return re.search(r"http://127.0.0.1:8000(\S+)", output.getvalue())[1]


def test_the_setup_link_makes_one_admin_and_is_then_used_up(client):
    link = links.setup_path()
    assert client.post(link, NEW).status_code == 302
    assert User.objects.get().is_superuser
    assert "ada" in client.get("/").text

    assert client.post(link, {**NEW, "username": "eve"}).status_code == 400
    assert client.post(links.setup_path(), {**NEW, "username": "eve"}).status_code == 400
    assert User.objects.count() == 1


def test_a_guessed_setup_link_or_a_weak_password_makes_no_admin(client):
    assert client.post("/setup/null:0:guess/", NEW).status_code == 400
    weak = {**NEW, "password1": "password", "password2": "password"}
    assert "too common" in client.post(links.setup_path(), weak).text
    assert not User.objects.exists()


def test_sign_in_locks_one_name_at_one_address(client, reader, staff):
    for _ in range(5):
        sign_in(client, "wrong")
    assert sign_in(client, "reader password") == 429
    assert sign_in(client, "reader password", address="127.0.0.2") == 302
    assert sign_in(client, "staff password", "staff") == 302


def test_a_forwarded_address_counts_only_behind_a_proxy(rf, settings):
    request = rf.get("/", HTTP_X_FORWARDED_FOR="127.0.0.9, 127.0.0.8")
    assert client_address(request) == "127.0.0.1"
    settings.PROXIES = 1
    assert client_address(request) == "127.0.0.8"


def test_recover_lets_a_locked_out_admin_back_in_once(client):
    User.objects.create_superuser("root", password="forgotten")
    for _ in range(5):
        sign_in(client, "wrong", "root")
    link = recovery_link()
    form = client.get(link).url
    client.post(form, {"new_password1": "an unusual phrase", "new_password2": "an unusual phrase"})
    client.logout()
    assert sign_in(client, "an unusual phrase", "root") == 302
    assert "used up" in client.get(link).text


def test_recover_offers_setup_when_there_is_no_admin_and_names_an_unknown_user():
    assert recovery_link().startswith("/setup/")
    with pytest.raises(UserError, match="no user 'nobody'"):
        recovery_link("nobody")


def test_users_change_their_own_password(client, reader):
    client.force_login(reader)
    new = {"new_password1": "an unusual phrase", "new_password2": "an unusual phrase"}
    client.post("/password/", {"old_password": "reader password", **new})
    reader.refresh_from_db()
    assert reader.check_password("an unusual phrase")


@pytest.mark.parametrize(
    ("hop", "address"),
    [
        ("192.0.2.1:50001", "192.0.2.1"),
        ("[2001:db8::1]:50001", "2001:db8::1"),
        ("[2001:db8::1]", "2001:db8::1"),
        ("2001:db8::1", "2001:db8::1"),
        ("::ffff:192.0.2.1:50001", "::ffff:192.0.2.1"),
    ],
)
def test_a_forwarded_address_loses_its_port(rf, settings, hop, address):
    settings.PROXIES = 1
    assert client_address(rf.get("/", HTTP_X_FORWARDED_FOR=hop)) == address


def test_the_lockout_fires_behind_a_proxy_that_adds_the_port(client, reader, settings):
    settings.PROXIES = 1
    form = {"username": "reader", "password": "wrong"}
    for port in range(5):
        last = client.post("/sign-in/", form, HTTP_X_FORWARDED_FOR=f"192.0.2.1:{port}")
    assert last.status_code == 429


def test_trying_during_a_lockout_does_not_extend_it(client, reader):
    def wait(minutes):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))

    for _ in range(5):
        sign_in(client, "wrong")
    wait(10)
    assert sign_in(client, "reader password") == 429
    wait(6)
    assert sign_in(client, "reader password") == 302


def test_recover_reactivates_only_when_told_and_revives_nothing(client, reader):
    client.force_login(reader)
    secret = tokens.create(reader, "nightly")
    User.objects.update(is_active=False)
    with pytest.raises(UserError, match="--reactivate"):
        recovery_link("reader")
    assert not User.objects.get().is_active
    link = recovery_link("reader", "--reactivate")
    assert (client.get("/tokens/").status_code, tokens.find(secret)) == (302, None)
    assert "new_password1" in client.get(link, follow=True).text


def test_recover_names_the_tokens_that_keep_working(reader):
    tokens.create(reader, "nightly")
    call_command("recover", "reader", stdout=(output := io.StringIO()))
    assert "keep working: 'nightly'" in output.getvalue()


def test_reloading_the_token_page_makes_no_second_token(client, reader):
    client.force_login(reader)
    pages = [client.post("/tokens/", {"name": "nightly", "scope": "full"}) for _ in range(2)]
    assert (reader.tokens.count(), "a token of this name" in pages[1].text) == (1, True)


def test_an_upload_after_the_session_ended_leads_back_to_its_page(client, staff, load):
    load([])
    page = "http://testserver/c/docs/manage/"
    asked = client.post("/c/docs/manage/upload/", HTTP_REFERER=page, follow=True)
    assert "nothing was saved" in asked.text
    form = {"username": "staff", "password": "staff password"}
    back = client.post(asked.redirect_chain[-1][0], form, follow=True)
    assert (back.status_code, back.redirect_chain) == (200, [(page, 302)])
