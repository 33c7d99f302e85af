import datetime
from email.message import EmailMessage

import pytest

GMAIL = """\
From 1700000000000000001@xxx Thu Feb 01 10:00:00 +0000 2024
X-Gmail-Labels: Inbox,Category Updates
Message-ID: <one@example.org>
Date: Thu, 1 Feb 2024 10:00:00
From: =?utf-8?q?Ren=C3=A9e?= <renee@example.org>
To: "Lee, Bo" <bo@example.org>, ada@example.org
Subject: =?utf-8?b?Q2Fmw6k=?= at
 noon

Hello.
>From the bridge you can see it.

From here on it is easy.

From 1700000000000000002@xxx Fri Feb 02 10:00:00 +0000 2024
Date: some day
Subject: Second

Bye.
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_gmail_mailbox(records, newline):
    first, second = records("All mail.mbox", GMAIL.replace("\n", newline))
    assert (first.id, first.title) == ("one@example.org", "Café at noon")
    assert first.text == "Hello.\nFrom the bridge you can see it.\n\nFrom here on it is easy."
    assert first.date == datetime.date(2024, 2, 1)
    assert first.fields == {
        "labels": ["Inbox", "Category Updates"],
        "from": ["Renée <renee@example.org>"],
        "to": ["Lee, Bo <bo@example.org>", "ada@example.org"],
    }
    assert (second.place, second.id, second.date) == ("line 15", None, None)
    assert second.fields == {"date (as written)": "some day"}


@pytest.mark.parametrize("charset", ["x-unknown", "us-ascii", "utf-8", "base64"])
def test_an_unknown_or_untrue_charset(records, charset):
    text = "Le café de la gare est fermé depuis février, à côté de l’hôtel."
    mail = f"Subject: {text}\nContent-Type: text/plain; charset={charset}\n\n{text}"
    (record,) = records("a.eml", mail.encode("cp1252"))
    assert (record.title, record.text) == (text, text)


def test_only_an_html_part(records):
    mail = "From: a@example.org\nContent-Type: text/html\n\n<style>p {}</style><p>Hi <b>there</b>"
    assert records("1700000000.M1P2", mail)[0].text == "Hi there"


def test_alternatives_count_once_and_attachments_are_named(records):
    message = EmailMessage()
    message.set_content("plain é", cte="base64")
    message.add_alternative("<p>rich</p>", subtype="html")
    message.add_attachment(b"\0\1", "image", "png", filename="plán.png")
    (record,) = records("Notes.eml", message.as_bytes())
    assert (record.title, record.text) == ("Notes", "plain é")
    assert record.fields == {"attachments": ["plán.png"]}


@pytest.mark.parametrize(
    ("written", "sender"),
    [
        ("bo at example.org (Bo Lee)", "Bo Lee <bo@example.org>"),
        ("Lee, Bo <bo@example.org>", "Lee, Bo <bo@example.org>"),
        ("Bo Lee", "Bo Lee"),
    ],
)
def test_senders_that_break_the_rules_in_a_file_with_no_suffix(records, written, sender):
    (record,) = records("12.", f"Message-ID: <1@example.org>\nFrom: {written}\n\nHello.")
    assert (record.text, record.fields["from"]) == ("Hello.", [sender])
