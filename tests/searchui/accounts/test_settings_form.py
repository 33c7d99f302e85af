"""A settings page that was opened earlier changes only what was changed in it."""

import pytest
from django.contrib.auth.models import Group
from lxml import html

from searchui.loading import collections
from searchui.models import Collection


@pytest.mark.parametrize(
    "path", ["/c/docs/manage/settings/", "/admin/searchui/collection/{}/change/"]
)
def test_an_older_tab_does_not_open_a_collection_again(admin_client, load, path):
    group = Group.objects.create(name="contractors")
    docs = load([{"text": "An otter", "kind": "a"}], groups=[group], stop_words="one\ntwo")
    path = path.format(docs.pk)
    [form] = html.fromstring(admin_client.get(path).text).xpath("//form[.//*[@name='access']]")
    collections.update(docs, access="private", groups=[], stop_words="three")

    form.fields["title"] = "Rivers"
    sent = {}
    for name, value in form.form_values():
        sent.setdefault(name, []).append(value)
    assert admin_client.post(path, sent).status_code == 302
    saved = Collection.objects.get()
    assert (saved.title, saved.access, saved.stop_words) == ("Rivers", "private", "three")
    assert not saved.groups.exists()
