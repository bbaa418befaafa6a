from email.message import EmailMessage

import pytest

from corefnn import CorefnnError, CorefnnWarning, Document
from corefnn.formats import from_record, to_record, with_text_format
from tests.formats.samples import heard

HEADERS = "From: Tom Reed <tom@example.org>\nTo: Ida Voss <ida@example.org>\nSubject: RE: Pump\n\n"
NEW, OLD = "I will test it.", "I fixed the pump.\nCan you test it?"
QUOTED = "> " + OLD.replace("\n", "\n> ")
TOM, IDA = ("Tom Reed", "Ida Voss"), ("Ida Voss", "Tom Reed")


def messages(document):
    """Each turn's speaker, its addressee and the words that an engine reads of it."""
    return [
        (
            turn.speaker,
            turn.addressee,
            " ".join(heard(document, a, b) for a, b in document.prose if turn.start <= a < turn.end),
        )
        for turn in document.turns
    ]


def mail(body="Zoë left.", **options):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Zoë Reed <zoe@example.org>", "ida@example.org", "Café"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize(
    "earlier",
    [
        f"On Monday, Ida Voss wrote:\n{QUOTED}",
        f"On Mon, Mar 4, 2024 at 10:15\u202fAM Ida Voss <\nida@example.org> wrote:\n\n{QUOTED}",
        f"On 04/03/2024 10:15, ida@example.org wrote:\n{QUOTED}",
        f"> On Mar 4, 2024, at 10:15 PM, Ida Voss <ida@example.org> wrote:\n>\n{QUOTED}",
        f'On Monday, March 4, 2024 at 10:15:01 AM EST, "Voss, Ida" <ida@example.org> wrote:\n{OLD}',
        f"Ida Voss <ida@example.org> writes:\n\n{QUOTED}",
        QUOTED,
        f"-----Original Message-----\nFrom: Voss, Ida [mailto:ida@example.org]\nSent: Monday\nTo: Reed, Tom\n\n{OLD}",
        f"________________\n*From:* Ida Voss\n*Sent:* Monday\n*To:* tom@example.org\n*Subject:* Pump\n{OLD}",
        f"Begin forwarded message:\n\n> From: Ida Voss\n> Subject: Pump\n> To: Tom Reed\n>\n{QUOTED}",
    ],
    ids=range(10),
)
@pytest.mark.parametrize(("extension", "line_end"), [("eml", "\r\n"), ("txt", "\n")])
def test_an_earlier_message_belongs_to_its_own_writer(load, earlier, extension, line_end):
    text = f"{HEADERS}{NEW}\n\n{earlier}\n".replace("\n", line_end)
    (document,) = load(text, extension)
    assert messages(document) == [(*TOM, f"Pump {NEW}"), (*IDA, OLD)]
    assert (document.text, document.title) == (text, "RE: Pump")
    assert from_record(to_record(document), "1").turns == document.turns


def test_answers_between_quotations_and_quotations_within_them(load):
    body = "On Monday, Ida Voss wrote:\n> Al Wu wrote:\n>> I broke it.\n> I fixed it.\nThanks.\n> Test it.\nI will."
    assert messages(load(HEADERS + body, "eml")[0])[1:] == [
        ("Al Wu", "Ida Voss", "I broke it."),
        (*IDA, "I fixed it."),
        (*TOM, "Thanks."),
        (*IDA, "Test it."),
        (*TOM, "I will."),
    ]


def test_a_pasted_thread_without_its_first_headers():
    document = from_record({"text": f"{NEW}\n\nOn Monday, Ida Voss wrote:\n{QUOTED}"}, "1")
    assert messages(document) == [("Sender", "Ida Voss", NEW), ("Ida Voss", "Sender", OLD)]
    document = from_record({"text": f"{NEW}\n\nFrom: Ida Voss\nSent: Monday\nTo: Tom Reed\n\n{OLD}"}, "1")
    assert messages(document) == [(*TOM, NEW), (*IDA, OLD)]
    assert with_text_format(document, "text") == Document("1", document.text)


@pytest.mark.parametrize("recipients", ["a@example.org,\n b@example.org", "Ida Voss; Al Wu", "Ida Voss, Al Wu"])
def test_you_is_no_one_person_among_several_recipients(load, recipients):
    assert messages(load(f"From: Tom\nTo: {recipients}\n\nCan you?", "eml")[0]) == [("Tom", "", "Can you?")]


@pytest.mark.parametrize(
    "text", ["Keats wrote:\n> Beauty is truth.", "From: Oslo\nTo: Rome\n\nWe flew.", "On Monday, she wrote:\nI left."]
)
def test_other_texts_are_no_mail(text):
    assert from_record({"text": text}, "1").prose is None


@pytest.mark.parametrize("options", [{}, {"cte": "base64"}, {"cte": "quoted-printable", "charset": "cp1252"}])
def test_encoded_mail(load, options):
    (document,) = load(bytes(mail(**options)), "eml")
    assert document.text == "From: Zoë Reed <zoe@example.org>\nTo: ida@example.org\nSubject: Café\n\nZoë left.\n"
    assert messages(document) == [("Zoë Reed", "ida@example.org", "Café Zoë left.")]
    for line_end in (b"\r", b"\r\r\n", b" \n"):
        assert (
            load(bytes(mail("Zoë left. " * 20, **options)).replace(b"\n", line_end).replace(b"\n \n", b"\n\n"), "eml")[
                0
            ].text.count("Zoë left.")
            == 20
        )
    assert to_record(document)["from"] == "Zoë Reed <zoe@example.org>"


def test_one_of_the_alternatives_is_read_and_attachments_are_named(load):
    page = "<style>p {}</style><p>Zo&euml; <b>ran</b>.<div>Al Wu wrote:</div><blockquote><p>I left.<p>Go.</blockquote>"
    for plain, expected in (("Zoë left.", ["Café Zoë left."]), ("", ["Café Zoë ran.", "I left. Go."])):
        message = mail(plain)
        message.add_alternative(page, subtype="html")
        message.add_attachment("Unread", filename="notes.txt")
        with pytest.warns(CorefnnWarning, match=r"attachments aren't read: 'notes\.txt'"):
            assert [words for *_, words in messages(load(bytes(message), "eml")[0])] == expected


def nested(depth):
    opening = "".join(f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(depth))
    return opening + "\nHi\n" + "".join(f"--b{n}x--\n" for n in reversed(range(depth)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Content-Type: application/pkcs7-mime\n\nMIAG", "is encrypted"),
        ("From: a@example.org\r\n\r\n-----BEGIN PGP MESSAGE-----\r\nhQ", "is encrypted"),
        (nested(1)[:-8], "damaged e-mail: it is cut short"),
        ("Content-Transfer-Encoding: base64\n\nWm8hI", "damaged e-mail: its Base64"),
        (b"Content-Type: text/plain; charset=utf-8\n\nZo\xeb", "its text is not in 'utf-8'"),
        (nested(60), "nested more than 50 deep"),
        (nested(1200), "nested more than 50 deep"),
    ],
    ids=range(7),
)
def test_mail_that_cannot_be_read(load, content, message):
    with pytest.raises(CorefnnError, match=f"sample.eml: .*{message}"):
        load(content, "eml")
