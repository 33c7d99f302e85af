import datetime
import struct
from email.message import EmailMessage

import compressed_rtf
import pytest

from tests.searchui.ingest.packages import outlook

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


@pytest.mark.parametrize(
    "mark",
    [
        "X-Mozilla-Status: 0009",
        "X-Mozilla-Status2: 00200000",
        "X-Status: AD",
        "X-Evolution: 00000001-0012",
        "X-Gmail-Labels: Opened,Trash",
    ],
)
def test_deleted_mail_is_left_out(outcome, mark):
    mail = "From - Mon Jan 01 10:00:00 2024\n{}\nSubject: {}\n\nWords.\n\n"
    content = mail.format(mark, "Gone") + mail.format("X-Mozilla-Status: 0011", "Kept")
    (record,), (notice,) = outcome("Inbox", content)
    assert (record.title, notice.warning) == ("Kept", True)
    assert "deleted" in notice.reason


def test_a_stub_gives_way_to_the_html_without_its_hidden_preview(records):
    message = EmailMessage()
    message.set_content("View online: https://example.org/a/very/long/address/of/this/letter")
    text = "The ferry leaves from the north pier today."
    message.add_alternative(f'<p style="display:none">Open me</p>{text}', subtype="html")
    assert records("a.eml", message.as_bytes())[0].text == text


def test_an_attached_message_is_not_read(records):
    message, attached = EmailMessage(), EmailMessage()
    message.set_content("See this.")
    attached.set_content("Private.")
    message.add_attachment(attached)
    assert records("a.eml", message.as_bytes())[0].text == "See this."


@pytest.mark.parametrize(
    ("kind", "body", "text"),
    [
        ("format=flowed; delsp=yes", b"Water \nfall  \nhere\n> A \n> B", "Waterfall here\n> AB"),
        ("format=flowed", b"One \ntwo\n From\n-- \nBo", "One two\nFrom\n-- \nBo"),
        ("charset=iso-2022-jp", b'\x1b$B-"@n\x1b(B', "②川"),
        ("charset=gb2312", "镕河".encode("gbk"), "镕河"),
    ],
)
def test_a_plain_part_by_its_parameters(records, kind, body, text):
    mail = f"Content-Type: text/plain; {kind}\n\n".encode() + body
    assert records("a.eml", mail)[0].text == text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_mailbox_saved_as_utf_16(records, encoding):
    assert [r.title for r in records("a.mbox", GMAIL.encode(encoding))] == [
        "Café at noon",
        "Second",
    ]


@pytest.mark.parametrize(
    "body",
    [
        {"__substg1.0_1000001F": "It leaks.".encode("utf-16-le")},
        {"__substg1.0_10130102": b"<p>It <b>leaks</b>."},
        {"__substg1.0_10090102": compressed_rtf.compress(rb"{\rtf1 It leaks.}")},
    ],
)
def test_outlook(records, body):
    strings = {
        "0037": "Pump",
        "0C1A": "Bo Lee",
        "5D01": "bo@example.org",
        "__attach_0/3707": "a.png",
    }
    strings |= {"__recip_0/3003": "ada@example.org", "__recip_1/3003": "blind@example.org"}
    numbers = {
        "__properties_version1.0": struct.pack("<32xHHIQ", 0x40, 0x39, 0, 133512552000000000),
        "__recip_1/__properties_version1.0": struct.pack("<8xHHIQ", 3, 0x0C15, 0, 3),
    }
    (record,) = records("a.msg", outlook(strings, body | numbers))
    assert (record.title, record.text, record.date) == (
        "Pump",
        "It leaks.",
        datetime.date(2024, 2, 1),
    )
    assert record.fields == {
        "from": ["Bo Lee <bo@example.org>"],
        "attachments": ["a.png"],
        "to": ["ada@example.org"],
    }
