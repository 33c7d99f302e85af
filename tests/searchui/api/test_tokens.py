from django.test import Client

from searchui.models.tokens import Token
from tests.searchui.api.calls import client_of, refusal, send

LIST = {"documents": []}


def test_a_user_makes_a_token_sees_it_once_and_revokes_it(client, reader):
    client.force_login(reader)
    page = client.post("/tokens/", {"name": "<b>import", "scope": "full"})
    secret = page.context["secret"]
    assert secret in page.text
    assert "no-store" in page["Cache-Control"]
    assert secret[3:] not in str(list(Token.objects.values()))

    later = client.get("/tokens/").text
    assert secret not in later
    assert "&lt;b&gt;import" in later

    program = Client(headers={"Authorization": f"Bearer {secret}"})
    assert send(program, "/api/cluster", LIST).status_code == 200
    client.post(f"/tokens/{Token.objects.get().pk}/revoke/")
    response = send(program, "/api/cluster", LIST)
    assert refusal(response) == (401, "Authorization")
    assert response["WWW-Authenticate"] == "Bearer"


def test_a_carrot2_token_comes_with_a_url_that_works(client, reader, settings):
    settings.LOCAL_ONLY = False
    client.force_login(reader)
    page = client.post("/tokens/", {"name": "old client", "scope": "carrot2"})
    assert Client().get(f"{page.context['base_url']}/service/list").status_code == 200


def test_a_carrot2_token_opens_nothing_else(staff):
    response = send(client_of(staff, "carrot2"), "/api/cluster", LIST)
    assert refusal(response) == (403, "Authorization")


def test_a_token_opens_no_page(as_staff):
    assert as_staff.get("/tokens/").status_code == 302


def test_users_see_and_revoke_only_their_own(client, staff, as_reader):
    client.force_login(staff)
    assert not client.get("/tokens/").context["tokens"]
    assert client.post(f"/tokens/{Token.objects.get().pk}/revoke/").status_code == 404
    assert Token.objects.exists()


def test_a_token_stops_with_its_user(reader, as_reader):
    reader.is_active = False
    reader.save()
    assert refusal(send(as_reader, "/api/cluster", LIST)) == (401, "Authorization")


def test_a_signed_in_browser_needs_its_csrf_token_to_post(reader, settings):
    settings.LOCAL_ONLY = False
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(reader)
    assert refusal(send(browser, "/api/cluster", LIST)) == (403, "X-CSRFToken")
    headers = {"X-CSRFToken": str(browser.get("/api/docs").context["csrf_token"])}
    assert send(browser, "/api/cluster", LIST, headers=headers).status_code == 200
