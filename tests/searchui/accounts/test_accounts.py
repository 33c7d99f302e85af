import io
import re

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

from searchui.accounts import links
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
    from searchui.accounts.access import client_address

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
